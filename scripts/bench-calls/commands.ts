import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { utimesSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { compile } from "../../src/compiler/index.js";
import type { JudgeRequest } from "../../src/index.js";
import { judge } from "../fixtures.js";
import { inRepository } from "../paths.js";
import { type Inputs, llm, policy, tools, toolsFile } from "./inputs.js";
import { type Times, time } from "./timing.js";

const ROOT = inRepository();
const BIN = join(ROOT, "bin", "kevgate.js");
const node = (...args: string[]): Promise<unknown> =>
  promisify(execFile)(process.execPath, args, { cwd: ROOT, maxBuffer: 2 ** 30 });

export async function timeImports(times: Times): Promise<void> {
  await time(times, "Node alone", () => node("-e", ""));
  for (const entry of ["", "/ai", "/fetch", "/evaluation", "/compiler", "/judge"]) {
    await time(times, `importing \`kevgate${entry}\``, () => node("-e", `import("kevgate${entry}")`));
  }
}

async function serveAndStop(...args: string[]): Promise<void> {
  const server = spawn(process.execPath, [BIN, "serve", "--port", "0", "--json", ...args], { stdio: "pipe" });
  await once(server.stdout, "data");
  server.kill();
  await once(server, "exit");
}

export async function timeCommands(inputs: Inputs, times: Times): Promise<void> {
  const { folder, bundle, episodes, model } = inputs;
  const server = createServer(async (request, response) => {
    response.end(JSON.stringify(await judge.ask((await json(request)) as JudgeRequest)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const judged = ["--bundle", bundle, "--judge-url", `http://127.0.0.1:${(server.address() as AddressInfo).port}`];
  const codeOnly = ["--bundle", bundle, "--no-judge"];
  const ask = ["ask", inputs.requestFile, "--model", model];
  const answers = join(folder, "answers");
  await compile({ policy, tools, llm, episodes: [episodes], answers, out: join(folder, "compiled") });

  const commands: Record<string, (run: number) => string[]> = {
    "`--help`": () => ["--help"],
    "`init`": (run) => ["init", join(folder, `project-${run}`)],
    "`hash`": () => ["hash", bundle],
    "`check`": () => ["check", inputs.conversationFile, ...codeOnly, "--tools", toolsFile],
    "`test`": () => ["test", inputs.cases, "--bundle", bundle],
    "`replay`": () => ["replay", episodes, ...codeOnly],
    "`replay --report`, with a judge": () => [
      "replay",
      episodes,
      ...judged,
      "--no-answers",
      "--report",
      `${folder}/r.html`,
    ],
    "`calibrate`": () => ["calibrate", episodes, ...judged, "--no-answers", "--dry-run"],
    "`score`": () => ["score", episodes],
    "`compile`, from stored answers": (run) => [
      ...["compile", "--policy", policy, "--tools", toolsFile, "--episodes", episodes],
      ...["--exchange", answers, "--out", join(folder, `bundle-${run}`)],
    ],
    "`models list`": () => ["models", "list"],
    "`models import`": () => ["models", "import", model],
    "`models verify`": () => ["models", "verify", model],
    "`ask`, on a file's first use": () => {
      utimesSync(model, new Date(), new Date());
      return ask;
    },
    "`ask`": () => ask,
  };
  for (const [name, argsOf] of Object.entries(commands)) await time(times, name, (run) => node(BIN, ...argsOf(run)));
  await time(times, "`serve`, until ready, and its stop", () => serveAndStop("--bundle", bundle, "--model", model));
  // Random weights fail its obvious questions, which is status 1.
  const failsItsQuestions = (error: { code: unknown }): unknown => error.code === 1 || Promise.reject(error);
  await time(times, "`doctor`", () => node(BIN, "doctor", "--model", model).catch(failsItsQuestions));
  server.close();
}
