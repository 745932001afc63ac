import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { chat } from "../adapters/fetch-chat-driver.js";
import { repoPath } from "../gate/fixtures.js";
import { done, formats, right, startProvider } from "./provider.js";
import { requestOf, serve } from "./setup.js";

const python = process.env.KEVGATE_TEST_PYTHON ?? "python3";
const FINDS_CLIENTS = "from importlib.util import find_spec; assert find_spec('openai') and find_spec('anthropic')";
const hasClients = spawnSync(python, ["-c", FINDS_CLIENTS]).status === 0;

test.skipIf(!hasClients)("Python's openai and anthropic run a tool loop, streamed and not", async () => {
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  const { url } = await serve({ upstream: `${provider.url}/v1`, apiKey: "own-key" });
  const requests = formats.map((format) => requestOf(format));
  // OpenAI's stream helper takes only strict tools.
  for (const tool of requests[formats.indexOf(chat)].tools) tool.function.strict = true;
  const args = [repoPath("test/server/tool_loops.py"), `${url}/key/own-key`, JSON.stringify(requests)];
  const { stdout } = await promisify(execFile)(python, args);
  expect(JSON.parse(stdout)).toEqual(Array(6).fill({ ran: [right.calls[0].args], said: [right.text, done.text] }));
  const credentials = provider.seen.map(({ headers }) => headers.authorization ?? headers["x-api-key"]);
  expect(credentials).toEqual(Array(18).fill(expect.stringMatching(/sk-provider$/)));
});
