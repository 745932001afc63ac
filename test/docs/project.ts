import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { jsonLines } from "../evaluation/reader-fixtures.js";
import { repoPath } from "../gate/fixtures.js";
import { withoutNetworkSettings } from "../models/mock-hub.js";
import { recordsIn } from "../server/setup.js";
import { startMocks } from "./mocks.js";

/** A wrong refund and a right one, in enough tasks to calibrate on. The judge is asked about each only once. */
function manyEpisodes() {
  const episodes = recordsIn(repoPath("examples/returns/episodes.jsonl")).slice(0, 2);
  const copy = (n) => episodes.map((each) => ({ ...each, id: `${each.id}-${n}`, taskId: `${each.taskId}-${n}` }));
  return jsonLines([...Array(80).keys()].flatMap(copy));
}

/** A reader's folder for one test: the returns example, under the names that the manual gives to a reader's files. */
export async function openProject(copy) {
  const folder = mkdtempSync(join(copy.home, "project-"));
  const path = (name) => join(folder, name);
  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), typeof content === "string" ? content : JSON.stringify(content));
  }
  cpSync(repoPath("examples/returns"), folder, { recursive: true });
  cpSync(repoPath("scripts"), path("scripts"), { recursive: true });
  for (const name of ["examples", "bundles", "src"]) symlinkSync(repoPath(name), path(name));
  symlinkSync("bundle", path("my-bundle"));
  symlinkSync("episodes.jsonl", path("logs.jsonl"));
  write("runs.jsonl", manyEpisodes());
  write("package.json", { type: "module" });
  mkdirSync(path("cache/models"), { recursive: true });
  for (const [name, file] of Object.entries(copy.weights)) symlinkSync(file, path(`cache/models/${name}`));

  const { env, localise, ...mocks } = await startMocks(copy.weights);
  withoutNetworkSettings();
  for (const [name, value] of Object.entries({ ...env, KEVGATE_CACHE: path("cache") })) vi.stubEnv(name, value);
  for (const name of ["KEVGATE_API_KEY", "KEVGATE_LLM_KEY", "KEVGATE_JUDGE_KEY"]) vi.stubEnv(name, undefined);
  onTestFinished(() => void vi.unstubAllEnvs());

  return {
    ...mocks,
    copy,
    path,
    write,
    read: (name) => readFileSync(path(name), "utf8"),
    has: (name) => existsSync(path(name)),
    remove: (name) => rmSync(path(name), { recursive: true }),
    /** The text with the mocks' addresses. One that names any other is not run. */
    localise(text) {
      const local = localise(text);
      const own = [...Object.values(mocks.ports), new URL(mocks.provider.url).port].map((port) => `127.0.0.1:${port}`);
      const hosts = [...local.matchAll(/https?:\/\/([\w.:-]+)/g)].map(([, host]) => host);
      expect(hosts.filter((host) => !own.includes(host))).toEqual([]);
      return local;
    },
  };
}
