import type { Bundle } from "../bundle/bundle.js";
import type { Message } from "../conversation/message.js";
import { type ChatMessage, readMessages } from "../conversation/openai.js";
import { inZone, type Moment, readNow } from "../conversation/time.js";
import { readTools, type Tools } from "../conversation/tools.js";
import { InputError } from "../errors.js";
import type { Judge } from "../judge/judge.js";
import { once } from "../once.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import type { GuardRequest } from "./guard-types.js";
import type { GateSettings } from "./options.js";
import { type FittedPrefix, fitPrefix } from "./state/fit.js";

/** All that a gate checks with. */
export interface Checkers extends GateSettings {
  /** The sandbox runs the bundle's code, so one comes with the other. */
  bundle?: Bundle;
  sandbox?: Sandbox;
  judge?: Judge;
  /** The native and remote judges keep deadlines of their own. This one gets the gate's. */
  isCallersJudge?: boolean;
  tools?: Tools;
}

/** The setting of a proposal. Its parts are read on first use, because most proposals trigger no check. */
export interface Step {
  history(): readonly Message[];
  /** The messages since the user last spoke. */
  turn(): readonly Message[];
  tools(): Tools | undefined;
  now(): Moment;
  /** What the judge reads before any proposal. Only for a gate with a judge. */
  prefix(): Promise<FittedPrefix>;
  /** Has the judge read that, once. Never rejects: whatever is wrong, a check will meet it too, and report it. */
  readAhead(): Promise<void>;
  signal: AbortSignal | undefined;
}

/** A setting that is in the neutral message model already. */
export interface ReadSetting {
  history: readonly Message[];
  tools: Tools | undefined;
  now: Moment;
}

function sinceUser<T extends { role: string }>(messages: readonly T[]): T[] {
  return messages.slice(messages.findLastIndex((message) => message?.role === "user") + 1);
}

function stepOf(parts: Omit<Step, "prefix" | "readAhead">, { bundle, judge }: Checkers): Step {
  const prefix = once(() =>
    fitPrefix(
      parts.history(),
      { policy: bundle?.policy, sortHints: bundle?.sortHints, now: parts.now() },
      judge as Judge,
    ),
  );
  const prefetch = async (): Promise<void> => {
    if (!judge?.prefetch) return;
    const { text, boundaries } = await prefix();
    await judge.prefetch(text, { boundaries, signal: parts.signal });
  };
  return { ...parts, prefix, readAhead: once(() => prefetch().catch(() => {})) };
}

export function stepOfRequest(
  { messages: given, tools, now = new Date(), signal }: GuardRequest,
  checkers: Checkers,
): Step {
  if (!Array.isArray(given)) throw new InputError("messages: expected a list of chat messages");
  // The caller may add to its list before we have read it.
  const messages: ChatMessage[] = [...given];
  return stepOf(
    {
      history: once(() => readMessages(messages)),
      turn: once(() => readMessages(sinceUser(messages))),
      tools: once(() => (tools == null ? checkers.tools : readTools(tools))),
      now: once(() => inZone(readNow(now), checkers.bundle?.timeZone)),
      signal,
    },
    checkers,
  );
}

export function stepOfSetting({ history, tools, now }: ReadSetting, checkers: Checkers): Step {
  return stepOf(
    {
      history: () => history,
      turn: () => sinceUser(history),
      tools: () => tools ?? checkers.tools,
      now: once(() => inZone(now, checkers.bundle?.timeZone)),
      signal: undefined,
    },
    checkers,
  );
}
