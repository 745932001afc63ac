import { readRecords } from "../../src/evaluation/readers/records.js";
import { readText } from "../../src/read-text.js";
import { orderLookUp } from "../fixtures.js";
import { inRepository } from "../paths.js";

export interface Message {
  role: string;
  content: string | null;
  tool_calls?: { id: string; type: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

/** A body for `/v1/check`. */
export interface Check {
  messages: Message[];
  proposal: Message;
  tools: unknown;
}

const EXAMPLE = inRepository("examples/returns/");
const readJson = async (path: string) => JSON.parse(await readText(path));
const example = await readJson(`${EXAMPLE}conversation.json`);

export const EXAMPLE_FLAGS = ["--no-judge", "--bundle", `${EXAMPLE}bundle`, "--now", example.now];

function lookUp(n: number): Message[] {
  const id = `call_${n}_earlier`;
  const { question, args, result, answer } = orderLookUp(n);
  const call = { id, type: "function", function: { name: "get_order", arguments: JSON.stringify(args) } };
  return [
    { role: "user", content: question },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", content: result, tool_call_id: id },
    { role: "assistant", content: answer },
  ];
}

/** The example's refund, after 24 look-ups of other orders. */
export async function exampleChecks(): Promise<Check[]> {
  const messages = [...Array.from({ length: 24 }, (_, n) => lookUp(n)).flat(), ...example.messages.slice(0, -1)];
  return [{ messages, proposal: example.messages.at(-1), tools: await readJson(`${EXAMPLE}tools.json`) }];
}

/** Every message with a call in the episodes, each after its conversation so far. */
export async function recordedChecks(episodes: string, toolsFile?: string, systemFile?: string): Promise<Check[]> {
  const tools = toolsFile && (await readJson(toolsFile));
  const system = systemFile ? [{ role: "system", content: await readText(systemFile) }] : [];
  const checks: Check[] = [];
  for await (const entry of readRecords(episodes)) {
    const messages: Message[] = [...system, ...("value" in entry ? Object(entry.value).messages : [])];
    for (const [place, proposal] of messages.entries()) {
      if (proposal.tool_calls?.length) checks.push({ messages: messages.slice(0, place), proposal, tools });
    }
  }
  return checks;
}
