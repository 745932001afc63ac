import { readFileSync } from "node:fs";
import type { Gate } from "../../src/index.js";

// The benchmark uses this file and every test/adapters/*-driver.ts, so none of them may import vitest.

export interface Call {
  id: string;
  name: string;
  args: Record<string, unknown>;
}

/** A message in no framework's form. */
export type Turn =
  | { role: "system" | "user"; text: string }
  | { role: "assistant"; text: string; calls: Call[] }
  | { role: "tool"; text: string; callId: string; name?: string };

/** What the scripted model answers. The driver puts it in the framework's form, in this order, and adds `USAGE`. */
export interface Reply {
  /** A thinking block with Anthropic's kind of signature. */
  thinking?: { text: string; signature: string };
  /** Unsigned reasoning. Its text goes wherever the framework carries such text, beside an id and an encrypted copy. */
  reasoning?: { text: string; id: string; encrypted: string };
  text?: string;
  /** A stream stops after the text until this settles. */
  pause?: Promise<unknown>;
  calls?: Call[];
  /** Goes on each call, in a field that only the provider understands, as Gemini's thought signatures do. */
  opaque?: string;
}

/** A request as the model received it, read without the adapter's help. */
export interface SeenRequest {
  /** The system prompt comes first. Several results in one native message are one turn each. */
  turns: Turn[];
  /** The tool definitions, in any form that `toEqual` can compare. */
  tools: unknown;
  /** Whether the tool choice demands a call. */
  forced: boolean;
  /** The native messages, which are searched as JSON. */
  native: unknown;
  signal: AbortSignal | undefined;
}

export interface Tool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  /** When it throws, the driver reports a failed call in the framework's usual way. */
  run(args: Record<string, unknown>): string;
}

export interface Scenario {
  /** Without one, the framework runs bare: the benchmark's baseline. */
  gate: Gate | undefined;
  now: string | (() => string);
  system: string;
  history: Turn[];
  tools: Tool[];
  model(request: SeenRequest): Reply | Promise<Reply>;
  stream: boolean;
  /** Demands a call to this tool, in the first request at least. */
  forceTool?: string;
  /** Turns on thinking with a manual budget: `thinking: {type: "enabled"}`. */
  manualThinking?: boolean;
  signal?: AbortSignal;
  /** The benchmark reads no outcome, so a driver may do without a slow store. */
  timed?: boolean;
  /** Gets streamed text the moment that the client does. */
  onText?(text: string): void;
}

export interface Outcome {
  /** The run's last words to the user. */
  text: string;
  /** All that the framework keeps: history, session, checkpoints. It is searched as JSON. */
  stored: unknown;
  /** All that the caller was handed: results and stream events. It is searched as JSON. */
  client: unknown;
  /** Tokens, as the framework reports them for the whole run. */
  usage: { input: number; output: number };
}

export interface Driver {
  name: string;
  /** Runs the framework's own tool loop until the model answers without a call. Rejects if that fails or is aborted. */
  run(scenario: Scenario): Promise<Outcome>;
  /** Whether the scripted model gives a reply's `reasoning`. */
  carriesReasoning?: boolean;
  /** What the format has no place for, each with the reason. */
  skip?: Partial<Record<"thinking" | "opaque", string>>;
}

/** The tokens of every scripted reply. */
export const USAGE = { input: 100, output: 7 };

const example = (name: string) =>
  JSON.parse(readFileSync(new URL(`../../examples/returns/${name}`, import.meta.url), "utf8"));
const conversation = example("conversation.json");
const [request, , order, offer, consent] = conversation.messages;

export const lookUp = (id: string): Call => ({ id, name: "get_order", args: { order_id: "T-4172" } });
export const refund = (amount: number, id: string): Call => ({
  id,
  name: "refund_order",
  args: { order_id: "T-4172", amount },
});

/** The returns desk of the examples, just after the customer has agreed to a refund of $204. */
export const returnsDesk: Pick<Scenario, "now" | "system" | "history" | "tools"> = {
  now: conversation.now,
  system: "You work at the returns desk.",
  history: [
    { role: "user", text: request.content },
    { role: "assistant", text: "", calls: [lookUp("call_order")] },
    { role: "tool", text: order.content, callId: "call_order", name: "get_order" },
    { role: "assistant", text: offer.content, calls: [] },
    { role: "user", text: consent.content },
  ],
  tools: example("tools.json").map((tool: { function: Omit<Tool, "run"> }) => ({
    ...tool.function,
    run: () => (tool.function.name === "get_order" ? order.content : "Refund sent."),
  })),
};
