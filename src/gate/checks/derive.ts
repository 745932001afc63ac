import type { Bundle, WriteTool } from "../../bundle/bundle.js";
import type { Message, ToolCall } from "../../conversation/message.js";
import { dateOf, type Moment } from "../../conversation/time.js";
import { KevgateError } from "../../errors.js";
import type { DeriveInput } from "../../sandbox/derive.js";
import type { DeriveOutput } from "../../sandbox/output.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { listedName } from "../roles.js";

/** For the call at `index` among those of one message. */
export function deriveInput(
  calls: readonly ToolCall[],
  index: number,
  history: readonly Message[],
  now: Moment,
  bundle?: Bundle,
): DeriveInput {
  const raw = ({ name, arguments: args }: ToolCall) => ({ name: listedName(name, bundle), arguments: args });
  const results = history
    .filter((message) => message.role === "tool")
    .map(({ call, text, isError }) => ({ ...(call ? raw(call) : { name: "", arguments: "{}" }), text, isError }));
  const pending = calls.map((sibling, place) => ({ ...raw(sibling), isEarlier: place < index })).toSpliced(index, 1);
  const { ms, offsetMinutes } = now;
  const { arguments: args } = calls[index] as ToolCall;
  return { arguments: args, results, pending, now: { ms, offsetMinutes, date: dateOf(now) } };
}

/** Runs a tool's code. A violation that cites no lines gets those of its kind, and one of a disabled kind is left out. */
export async function runDerive(
  sandbox: Sandbox,
  tool: Pick<WriteTool, "code" | "violations">,
  input: DeriveInput,
  signal?: AbortSignal,
): Promise<DeriveOutput> {
  const { facts, violations } = await sandbox.derive(tool.code, input, signal);
  const cited = violations.flatMap((violation) => {
    const kind = tool.violations?.find(({ id }) => id === violation.id);
    if (kind?.disabled) return [];
    if (violation.lines.length > 0) return [violation];
    if (kind) return [{ ...violation, lines: [...kind.lines] }];
    throw new KevgateError(`its violation "${violation.id}" cites no lines, and is not declared under violations`);
  });
  return { facts, violations: cited };
}
