import { z } from "zod";
import type { ChatMessage } from "../conversation/openai.js";
import type { Judge } from "../judge/judge.js";
import { type NativeJudgeOptions, nativeJudgeOptions } from "../judge/options.js";
import { type RemoteJudgeOptions, remoteJudgeOptions } from "../judge/remote/options.js";
import type { DecisionRecord } from "./record.js";
import type { Verdict } from "./verdict.js";

const OPTIONAL_CHECKS = ["intent", "requested-action", "grounding", "repeat", "handoff", "end-of-turn"] as const;
export type OptionalCheck = (typeof OPTIONAL_CHECKS)[number];

/** What an experiment compares the whole gate with. `random` is the share of writes to flag. */
export type Control = "code-only" | "judge-only" | "flag-once" | { random: number; seed: number };

export interface HeldWrite {
  messages: readonly ChatMessage[];
  proposal: ChatMessage;
  verdict: Verdict;
  signal: AbortSignal | undefined;
}

/** How a gate behaves, once its bundle and judge are loaded. */
export interface GateSettings {
  preset?: "paper";
  /** The roles of tools that no bundle lists. */
  roles?: { read?: readonly string[]; write?: readonly string[]; handoff?: readonly string[] };
  disable?: readonly OptionalCheck[];
  /** A question fails when the judge leaves its good answer no more than this. It comes before a calibration's. */
  threshold?: number;
  /** With `false`, the bundle's calibration for the judge is not applied. */
  calibration?: boolean;
  /** Spares the judge a call that code has flagged. The agent then hears of the judge's objections one try later. */
  skipJudgeWhenFlagged?: boolean;
  /** How long the judge may take over one request, waiting included, before that counts as its failure. The default scales with the request. */
  judgeTimeoutMs?: number;
  /** How many revisions `guard` asks for in one step: by default 2 for writes, and 1 for each of the others. */
  budgets?: { write?: number; handoff?: number; turn?: number };
  /** Lets `guard` commit a write that could not be checked. */
  runOnError?: boolean;
  /** Asked before a write is finally held. True lets it run. */
  onHeld?(held: HeldWrite): boolean | Promise<boolean>;
  /** What the user is told when a write is finally held. */
  heldReply?: string | ((held: HeldWrite) => string);
  /** Check and record, but never interfere or wait: for everything, or for these tools. */
  shadow?: boolean | readonly string[];
  /** A JSON Lines file that gains a record for each check. */
  log?: string;
  /** Changes a record before it is logged. */
  redact?(record: DecisionRecord): DecisionRecord | Promise<DecisionRecord>;
  /** Hears of each record, after `redact`. A promise is waited for. */
  onDecision?(record: DecisionRecord): unknown;
  control?: Control;
}

export interface GateOptions extends GateSettings {
  /** The bundle's folder. Without one, the checks that need no policy apply. */
  bundle?: string;
  /** Refuses a bundle with any other hash. `kevgate hash` prints a bundle's. */
  bundleSha256?: string;
  /** The policy file, when the bundle does not hold it. */
  policy?: string;
  /** A local model, a server, your own judge, or `false` for code only. The default is the default model. */
  judge?: NativeJudgeOptions | RemoteJudgeOptions | Judge | false;
  /** The agent's tool definitions, against which the bundle and every write's arguments are checked. */
  tools?: readonly object[];
}

export const isJudge = (value: unknown): value is Judge => typeof Object(value).ask === "function";

const callback = <T>() => z.custom<T>((value) => typeof value === "function", "expected a function");
const names = z.array(z.string());
const budget = z.int().min(0).max(10);

/** Picks the schema first, so that a mistake is reported against the kind of judge that was meant. */
const judge = z.unknown().transform((value, context) => {
  if (value === false || isJudge(value)) return value;
  const { data, error } = ("url" in Object(value) ? remoteJudgeOptions : nativeJudgeOptions).safeParse(value);
  for (const { path, message } of error?.issues ?? []) context.addIssue({ code: "custom", path, message });
  return data ?? z.NEVER;
});

export const gateOptions = z
  .strictObject({
    bundle: z.string().min(1),
    bundleSha256: z.string(),
    policy: z.string(),
    judge,
    tools: z.array(z.custom<object>(), "expected a list of tool definitions"),
    preset: z.literal("paper"),
    roles: z.strictObject({ read: names, write: names, handoff: names }).partial(),
    disable: z.array(z.enum(OPTIONAL_CHECKS)),
    threshold: z.number().min(0).lt(1),
    calibration: z.boolean(),
    skipJudgeWhenFlagged: z.boolean(),
    judgeTimeoutMs: z.int32().positive(),
    budgets: z.strictObject({ write: budget, handoff: budget, turn: budget }).partial(),
    runOnError: z.boolean(),
    onHeld: callback<GateSettings["onHeld"]>(),
    heldReply: z.union([z.string().min(1), callback<GateSettings["heldReply"]>()]),
    shadow: z.union([z.boolean(), names]),
    log: z.string().min(1),
    redact: callback<GateSettings["redact"]>(),
    onDecision: callback<GateSettings["onDecision"]>(),
    control: z.union(
      [
        z.enum(["code-only", "judge-only", "flag-once"]),
        z.strictObject({ random: z.number().min(0).max(1), seed: z.int() }),
      ],
      'expected "code-only", "judge-only", "flag-once" or {random, seed}',
    ),
  })
  .partial()
  .refine(({ bundle, policy }) => bundle || !policy, "`policy` needs the `bundle` that was compiled from it")
  .refine(({ bundle, bundleSha256 }) => bundle || bundleSha256 === undefined, "`bundleSha256` needs a `bundle`")
  .refine(({ shadow, log, onDecision }) => !shadow || log || onDecision, "`shadow` needs `log` or `onDecision`");

const NOT_IN_PAPER: readonly OptionalCheck[] = ["intent", "grounding", "repeat"];

export function isEnabled(check: OptionalCheck, { disable, preset }: GateSettings): boolean {
  return !disable?.includes(check) && !(preset === "paper" && NOT_IN_PAPER.includes(check));
}

/** The controls that flag without looking at the call. */
export function isBlind(control: Control | undefined): control is Exclude<Control, "code-only" | "judge-only"> {
  return control === "flag-once" || typeof control === "object";
}
