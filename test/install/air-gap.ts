import { randomUUID } from "node:crypto";
import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { hashFile } from "../../src/models/file-hash.js";
import { once } from "../../src/once.js";
import { tinyKev } from "../models/fixtures.js";
import { attempt, inRepo, newProject, pathWithOnly, run } from "./fixtures.js";

const SITE_PROGRAMS = [
  "node",
  "npm",
  "sh",
  "tar",
  "cat",
  "dirname",
  "ln",
  "mkdir",
  "sha256sum",
  "ip",
  "strace",
  "unshare",
];
const LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const EXAMPLE = "site/kevgate/examples/returns";
const GATE = ["--bundle", "site/bundles/bundle", "--model", "tiny.gguf", "--json"];

export function airGapSuite({ scratch, clone, tarball }) {
  const home = () => scratch("air-gap");
  const programs = once(async () => pathWithOnly(scratch("site-programs"), SITE_PROGRAMS));
  const site = async () => ({
    PATH: `${home()}/.local/bin:${await programs()}`,
    HOME: home(),
    KEVGATE_CACHE: `${home()}/cache`,
  });

  /** Runs with loopback only, an empty home and no compiler. `contacts` has every address that a process tried. */
  async function offline(command, cwd = home()) {
    const trace = scratch(`${randomUUID()}.trace`);
    // strace stops a thread at every call until its first traced one, and each thread starts with set_robust_list.
    const calls = "trace=connect,sendto,sendmsg,sendmmsg,set_robust_list";
    const strace = ["strace", "-f", "--seccomp-bpf", "-e", calls, "-o", trace];
    const result = await attempt(cwd, [...LOOPBACK_ONLY, ...strace, ...command], await site());
    if (!existsSync(trace)) throw new Error(result.stderr);
    const contacts = readFileSync(trace, "utf8").match(/(?<=sa_family=)AF_INET6?, [^}]*/g) ?? [];
    return { ...result, contacts };
  }

  async function silently(command, status = 0, cwd = home()) {
    const result = await offline(command, cwd);
    expect({ status: result.status, contacts: result.contacts }, result.stderr).toEqual({ status, contacts: [] });
    return result.stdout;
  }

  const installed = once(async () => {
    // Packing has installed the clone's tools.
    await tarball();
    mkdirSync(home());
    const model = scratch("tiny.gguf");
    cpSync(await tinyKev(), model);
    const contents = ["--model", model, "--bundle", "examples/returns/bundle"];
    await run(await clone(), ["node_modules/.bin/tsx", "scripts/air-gap.ts", join(home(), "site.tar"), ...contents]);
    await silently(["sh", "-c", "sha256sum --check site.tar.sha256 && tar xf site.tar && site/install.sh"]);
    const conversation = readFileSync(join(home(), EXAMPLE, "conversation.json"), "utf8");
    writeFileSync(join(home(), "corrected.json"), conversation.replace(/(amount\W+)240/, "$1204"));
  });

  describe.skipIf(process.platform !== "linux")("at an air-gapped site", () => {
    test("check asks the native judge", async () => {
      await installed();
      const wrong = JSON.parse(await silently(["kevgate", "check", `${EXAMPLE}/conversation.json`, ...GATE], 1));
      expect(wrong.findings[0].id).toBe("wrong_amount");
      const { stdout, contacts } = await offline(["kevgate", "check", "corrected.json", ...GATE]);
      expect(JSON.parse(stdout).calls[0].questions[0].probability).toBeGreaterThan(0);
      expect(contacts).toEqual([]);
    });

    test("replay writes its report", async () => {
      await installed();
      const command = ["kevgate", "replay", `${EXAMPLE}/episodes.jsonl`, ...GATE, "--report", "report.html"];
      expect(JSON.parse(await silently(command)).writes.wrong.flagged).toBeGreaterThan(0);
      expect(readFileSync(join(home(), "report.html"), "utf8")).toContain("<script");
    });

    test("serve answers, and the only contact is its client's", async () => {
      await installed();
      const server = ["kevgate", "serve", "--port", "0", ...GATE];
      const { stdout, contacts } = await offline([
        "node",
        inRepo("test/install/user/serve.mjs"),
        "corrected.json",
        ...server,
      ]);
      const { port, verdict } = JSON.parse(stdout);
      expect(verdict.calls[0].questions[0].probability).toBeGreaterThan(0);
      // It also shows that the trace sees a contact when there is one.
      expect(contacts).toEqual([`AF_INET, sin_port=htons(${port}), sin_addr=inet_addr("127.0.0.1")`]);
    });

    test("compile --exchange writes prompts, and makes the bundle from their answers", async () => {
      await installed();
      const inputs = [
        "--policy",
        `${EXAMPLE}/policy.md`,
        "--tools",
        `${EXAMPLE}/tools.json`,
        "--episodes",
        `${EXAMPLE}/episodes.jsonl`,
      ];
      const command = [
        "kevgate",
        "compile",
        ...inputs,
        "--name",
        "returns",
        "--out",
        "compiled",
        "--exchange",
        "exchange",
      ];
      await silently(command, 3);
      expect(readdirSync(join(home(), "exchange"))).toContainEqual(expect.stringMatching(/^survey-.*\.prompt\.md$/));
      cpSync(join(home(), EXAMPLE, "bundle/answers"), join(home(), "exchange"), { recursive: true });
      await silently(command);
      await silently(["kevgate", "test", "--bundle", "compiled"]);
    });

    test("a missing model is an error and no download, and the other commands contact nothing", async () => {
      await installed();
      await silently(["kevgate", "check", "corrected.json", "--bundle", "site/bundles/bundle"], 2);
      await silently(["kevgate", "models", "list"]);
      await silently(["kevgate", "models", "verify"]);
      await silently(["kevgate", "init", "started"]);
      expect((await offline(["kevgate", "doctor", "--model", "tiny.gguf", "--json"])).contacts).toEqual([]);
    });

    test("npm installs it into a project as a library", async () => {
      await installed();
      const project = newProject(scratch("air-gapped-project"));
      await run(project, ["tar", "cf", "kevgate.tar", "-C", join(home(), "site"), "kevgate"]);
      await run(project, [...LOOPBACK_ONLY, "npm", "install", "--offline", "./kevgate.tar"], await site());
      await run(project, [...LOOPBACK_ONLY, "npm", "ci", "--offline"], await site());
      expect(await silently(["node", "check.mjs", "tiny.gguf"], 0, project)).toMatch(/^checked/);
    });

    test("the SBOM and the licences name every package, llama.cpp and the model", async () => {
      await installed();
      const inArchive = (path) => readFileSync(join(home(), "site", path), "utf8");
      const { bomFormat, components } = JSON.parse(inArchive("sbom.cdx.json"));
      const packages = inArchive("SHA256SUMS").match(/(?<= {2}).*node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/gm);
      const present = packages
        .map((path) => JSON.parse(inArchive(path)))
        .map(({ name, version }) => `${name} ${version}`);
      const listed = components
        .filter(({ purl }) => purl?.startsWith("pkg:npm"))
        .map(({ name, version }) => `${name} ${version}`);
      expect(bomFormat).toBe("CycloneDX");
      expect(new Set(listed)).toEqual(new Set(present));
      expect(present.filter((name) => /^(typescript|vitest|ai) |cuda/.test(name))).toEqual([]);
      expect(components.at(-1).hashes[0].content).toBe(await hashFile(await tinyKev()));
      const licences = inArchive("LICENCES.txt");
      expect([...present, "llama.cpp"].filter((name) => !licences.includes(`==== ${name} `))).toEqual([]);
      expect(licences).toContain("The ggml authors");
    });

    test("a damaged copy installs nothing", async () => {
      await installed();
      const copy = scratch("damaged");
      mkdirSync(copy);
      await run(copy, ["tar", "xf", join(home(), "site.tar")]);
      const file = "bundles/bundle/tools/refund_order.js";
      appendFileSync(join(copy, "site", file), " ");
      const result = await offline(["site/install.sh", "bin"], copy);
      expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining(basename(file)) });
      expect(readdirSync(copy)).toEqual(["site"]);
    });
  });
}
