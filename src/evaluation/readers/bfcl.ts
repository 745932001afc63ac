import { asText, ChatBuilder, type Fields, fieldsOf, listOf, textOf } from "../../conversation/chat-builder.js";
import { isRecord } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import { readPythonCalls } from "./python-call.js";
import { idOf, type Transcript } from "./transcript.js";

/** A line of a result file, or a failure in a score file. */
export function isBfclEntry(record: Fields): boolean {
  const isResult = "result" in record || "inference_log" in record;
  return "id" in record && !("messages" in record) && (isResult || typeof record.valid === "boolean");
}

/** In function-calling mode a reply is `[{name: arguments}]`; in prompt mode, a list of Python calls as text. */
function callsIn(reply: unknown): { name: string; arguments: unknown }[] {
  if (typeof reply === "string") return readPythonCalls(reply);
  if (Array.isArray(reply)) return reply.flatMap(callsIn);
  return Object.entries(fieldsOf(reply)).map(([name, args]) => ({ name, arguments: args }));
}

function addStep(chat: ChatBuilder, step: Fields[], field: string): void {
  const reply = step.find(({ role }) => role === "assistant")?.content;
  const results = step.filter(({ role }) => role === "tool");
  if (results.length === 0) {
    chat.say(asText(reply ?? ""));
    return;
  }
  // Every model has its own way to write a call. BFCL logs what it made of the reply, and that is what ran.
  const calls = callsIn(step.find((entry) => entry.model_response_decoded)?.model_response_decoded ?? reply);
  if (calls.length !== results.length) {
    throw new InputError(`${field}: ${calls.length} calls have ${results.length} results`);
  }
  for (const call of calls) chat.call("", call.name, call.arguments);
  for (const { content = "" } of results) chat.result("", asText(content));
}

export function readBfclEntry(entry: Fields, solved: boolean | undefined): Transcript {
  // The lists between the turns show the simulated state, which the agent never saw.
  const turns = Array.isArray(entry.inference_log) ? entry.inference_log.filter(isRecord) : [];
  if (!turns.some((turn) => "begin_of_turn_query" in turn)) {
    throw new InputError("this BFCL entry has no multi-turn inference_log, and so no user turns or tool results");
  }
  const chat = new ChatBuilder();
  for (const [index, turn] of turns.entries()) {
    const field = `turn ${index}`;
    for (const said of listOf(turn.begin_of_turn_query, field))
      chat.hear(said.role, textOf(said.content, field), field);
    for (let step = 0; `step_${step}` in turn; step++) addStep(chat, listOf(turn[`step_${step}`], field), field);
  }
  const id = idOf(entry.id);
  return { messages: chat.messages, id, taskId: id, solved: typeof entry.valid === "boolean" ? entry.valid : solved };
}
