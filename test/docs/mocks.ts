import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { onTestFinished } from "vitest";
import { lookUp } from "../adapters/driver.js";
import { repoPath } from "../gate/fixtures.js";
import { listen } from "../models/mock-hub.js";
import { done, right, startProvider, wrong } from "../server/provider.js";
import { read } from "./pages.js";

const ANSWERS = "examples/returns/bundle/answers";
const TASKS = { survey: "survey the policy", tool: "write the checks", repair: "review the code" };

/** The compiler's LLM, a chat judge that says no to everything, or the returns desk's clerk, as the request shows. */
function scriptedLlm({ body, turns }) {
  const task = Object.keys(TASKS).find((name) => body.includes(`# Your task: ${TASKS[name]}`));
  if (task) return { text: read(`${ANSWERS}/${readdirSync(repoPath(ANSWERS)).find((file) => file.startsWith(task))}`) };
  if (body.includes("Yes or No.")) return { text: "No" };
  if (turns.every(({ role }) => role !== "tool")) return { calls: [lookUp("call_order")] };
  const { role, callId, text } = turns.at(-1);
  if (role !== "tool" || callId === "call_order") return wrong;
  // It stands by the right amount, to which a judge with random weights may object.
  return text.includes("Refund sent.") ? done : right;
}

async function freePorts(count) {
  const probes = await Promise.all(Array.from({ length: count }, () => listen(() => {})));
  for (const probe of probes) probe.close();
  return probes.map(({ url }) => new URL(url).port);
}

/** What the examples talk to, on loopback until the test ends. `localise` points an example's text at it. */
export async function startMocks(weights) {
  const provider = await startProvider(scriptedLlm);
  onTestFinished(() => provider.close());
  const hub = await listen((request, response) => {
    const content = readFileSync(weights[basename(request.url)]);
    response.writeHead(200, { "content-length": content.length }).end(content);
  });
  const [first, second, third] = await freePorts(3);
  const ports = { 8787: first, 8788: second, 8080: third };
  const localise = (text) =>
    text
      .replace(/\b(8787|8788|8080)\b/g, (port) => ports[port])
      .replace(/https:\/\/api\.openai\.com|http:\/\/localhost:8000/g, provider.url)
      .replace("--llm-api anthropic", `$& --llm-url ${provider.url}`);
  const env = {
    HF_ENDPOINT: hub.url,
    OPENAI_BASE_URL: `${provider.url}/v1`,
    OPENAI_API_KEY: "sk-example",
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    ANTHROPIC_BASE_URL: provider.url,
    ANTHROPIC_API_KEY: "sk-example",
  };
  return { provider, ports, localise, env };
}
