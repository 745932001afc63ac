import { z } from "zod";
import { loadBundle } from "../bundle/load.js";
import { readShape } from "../conversation/shape.js";
import { readTools } from "../conversation/tools.js";
import { InputError } from "../errors.js";
import type { Judge } from "../judge/judge.js";
import { type NativeJudgeOptions, nativeJudgeOptions } from "../judge/options.js";
import { Sandbox } from "../sandbox/sandbox.js";
import { validatorFor } from "./arguments.js";
import type { Preset } from "./decide.js";
import { type Gate, WriteGate } from "./gate.js";
import { openModel } from "./open-model.js";

export interface GateOptions {
  /** The bundle's folder. */
  bundle: string;
  /** The policy file, when the bundle does not hold it. */
  policy?: string | undefined;
  /** A catalogue id or GGUF path, your own judge, or `false` for code only. The default is the default model. */
  judge?: NativeJudgeOptions | Judge | false | undefined;
  /** The agent's tool definitions, against which the bundle and every write's arguments are checked. */
  tools?: readonly object[] | undefined;
  preset?: Preset | undefined;
  /** Spares the judge a call that code has flagged. The agent then hears of the judge's objections one try later. */
  skipJudgeWhenFlagged?: boolean | undefined;
  /** How long the judge may take over one call, waiting included, before the outcome is `error`. */
  judgeTimeoutMs?: number | undefined;
}

type OpenJudge = (options: NativeJudgeOptions) => Promise<Judge>;

const isJudge = (value: unknown): value is Judge => typeof Object(value).ask === "function";

const gateOptions = z.strictObject({
  bundle: z.string("expected the path of a bundle's folder").min(1),
  policy: z.string().optional(),
  judge: z
    .union([z.literal(false), z.custom<Judge>(isJudge), nativeJudgeOptions], "expected {model}, a Judge or false")
    .prefault({}),
  tools: z.unknown().optional(),
  preset: z.literal("paper").optional(),
  skipJudgeWhenFlagged: z.boolean().optional(),
  judgeTimeoutMs: z.int32().positive().optional(),
});

/** Loads everything else before the model, so that a mistake in a file costs no wait. */
export async function openGate(options: GateOptions, openJudge: OpenJudge): Promise<WriteGate> {
  const { bundle: path, policy, judge: choice, tools: given, ...settings } = readShape(gateOptions, options, "options");
  const tools = given == null ? undefined : readTools(given);
  const sandbox = await Sandbox.open();
  try {
    const bundle = await loadBundle(path, { policy, tools, verifyCode: (code) => sandbox.verify(code) });
    for (const [name, schema] of tools ?? []) if (bundle.writes.has(name)) validatorFor(name, schema);
    if (choice === false) return new WriteGate({ bundle, sandbox, judge: undefined, ...settings }, tools, false);
    if (!bundle.policy) {
      throw new InputError(`the judge needs the policy's text, which ${path} does not hold: name its file (--policy)`);
    }
    const judge = isJudge(choice) ? choice : await openJudge(choice);
    return new WriteGate({ bundle, sandbox, judge, ...settings }, tools, judge !== choice);
  } catch (error) {
    await sandbox.close();
    throw error;
  }
}

export function createGate(options: GateOptions): Promise<Gate> {
  return openGate(options, openModel);
}
