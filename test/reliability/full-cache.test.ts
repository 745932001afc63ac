import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { exampleBundle, repoPath, scratchFolder } from "../gate/fixtures.js";
import { tinyKev } from "../models/fixtures.js";

// The mount is the child's alone, and ends with it.
const OWN_MOUNTS = ["--map-root-user", "--mount", "sh", "-c"];
const FILL = 'mount -t tmpfs -o size=4k none "$KEVGATE_CACHE" && head -c 4096 /dev/zero > "$KEVGATE_CACHE/filler"';
const canMount = spawnSync("unshare", [...OWN_MOUNTS, "mount -t tmpfs none /tmp"]).status === 0;

test.skipIf(!canMount)(
  "a full disk under the cache changes no verdict, leaves no saved state, and is reported",
  async () => {
    const script = `${FILL} && "$@" && find "$KEVGATE_CACHE/states" -type f >&2`;
    const command = [
      process.execPath,
      repoPath("dist/cli/main.js"),
      "replay",
      repoPath("examples/returns/conversation.json"),
    ];
    const flags = ["--bundle", exampleBundle, "--model", await tinyKev(), "--json"];
    const { stdout, stderr } = await promisify(execFile)(
      "unshare",
      [...OWN_MOUNTS, script, "sh", ...command, ...flags],
      {
        env: { ...process.env, KEVGATE_CACHE: scratchFolder() },
      },
    );
    const { errors, writes, requests, notes } = JSON.parse(stdout);
    expect([errors, writes.unlabelled.flagged, requests.asked]).toEqual([0, 1, 1]);
    expect(notes).toContainEqual(expect.stringMatching(/could not be stored.*ENOSPC/));
    expect(stderr).not.toContain(".state");
  },
);
