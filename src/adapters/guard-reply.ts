import type { ChatMessage } from "../conversation/openai.js";
import { messageOf } from "../errors.js";
import type { CheckRequest, Gate } from "../gate/gate.js";
import type { GuardRequest, Retry } from "../gate/guard-types.js";

type Now = Date | string;

export interface AdapterOptions {
  /** A Date or ISO text, or a function that gives one for each request. The default is the clock. */
  now?: Now | (() => Now) | undefined;
}

/** One request to the agent's LLM, whose replies have a type of the framework's own. */
export interface Exchange<Reply> extends Omit<GuardRequest, "now"> {
  /** Sends the framework's request, on a retry with the discarded reply and the feedback at its end. */
  ask(retry: Retry<Reply> | undefined): PromiseLike<Reply>;
  toProposal(reply: Reply): ChatMessage;
}

export interface Guarded<Reply> {
  /** Every reply, in order. All but the last were discarded. */
  replies: [Reply, ...Reply[]];
  last: Reply;
  /** Set when the last was discarded too: what the user is told in its place. */
  heldText: string | undefined;
}

const readClock = ({ now }: AdapterOptions): Now | undefined => (typeof now === "function" ? now() : now);

/** `gate.guard` for replies that are not chat messages. */
export async function guardReply<Reply>(
  gate: Gate,
  options: AdapterOptions,
  { ask, toProposal, ...request }: Exchange<Reply>,
): Promise<Guarded<Reply>> {
  const replies: Reply[] = [];
  const last = (): Reply => replies.at(-1) as Reply;
  const { status, message } = await gate.guard({ ...request, now: readClock(options) }, async (_, { retry }) => {
    replies.push(await ask(retry && { ...retry, proposal: last() }));
    return toProposal(last());
  });
  const heldText = status === "held" ? message.content : undefined;
  return { replies: replies as [Reply, ...Reply[]], last: last(), heldText };
}

const warned = new WeakSet<Gate>();

/** Shows a finished reply to a gate in shadow mode. Nothing that goes wrong here may reach the agent. */
export function watchReply(gate: Gate, options: AdapterOptions, translate: () => Omit<CheckRequest, "now">): void {
  const check = async (): Promise<unknown> => gate.check({ ...translate(), now: readClock(options) });
  check().catch((error) => {
    if (!warned.has(gate)) process.emitWarning(`Replies go unchecked: ${messageOf(error)}`, "KevgateWarning");
    warned.add(gate);
  });
}

const NOT_RUN = "This call did not run, because the message that held it was discarded. Send it again if need be.";

/** The result for each call of a discarded reply. A provider wants one even for a call that the gate was not shown. */
export function resultsFor<Call>(
  { results }: Retry<unknown>,
  calls: readonly Call[],
  shown: readonly Call[] = calls,
): [call: Call, text: string][] {
  return calls.map((call) => [call, results[shown.indexOf(call)] ?? NOT_RUN]);
}
