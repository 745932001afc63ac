import { loadBundle } from "../bundle/load.js";
import { readShape } from "../conversation/shape.js";
import { readTools } from "../conversation/tools.js";
import { InputError } from "../errors.js";
import type { Judge } from "../judge/judge.js";
import { Sandbox } from "../sandbox/sandbox.js";
import { calibratedFor, identify } from "./calibration.js";
import { validatorFor } from "./checks/arguments.js";
import { prepareLog } from "./decision-log.js";
import { DecisionGate, type Gate } from "./gate.js";
import { type JudgeOptions, openJudge } from "./open-judge.js";
import { type GateOptions, gateOptions, isBlind, isJudge } from "./options.js";
import { requireConsistentNames, roleOf } from "./roles.js";
import { stepOfRequest } from "./step.js";

/**
 * Loads everything else before the model, so that a mistake in a file costs no wait. `wrap` gives what is asked in place
 * of the caller's own judge.
 */
export async function openGate(
  options: GateOptions,
  open: (options: JudgeOptions) => Promise<Judge>,
  wrap: (judge: Judge) => Judge | Promise<Judge> = (judge) => judge,
): Promise<DecisionGate> {
  const {
    bundle: path,
    bundleSha256,
    policy,
    judge: choice = {},
    tools: given,
    ...settings
  } = readShape(gateOptions, options, "options");
  const { control, log } = settings;
  const tools = given && readTools(given);
  const usesJudge = choice !== false && control !== "code-only" && !isBlind(control);
  if (control === "judge-only" && !usesJudge) throw new InputError("options.control: judge-only needs a judge");
  if (log) prepareLog(log);
  const sandbox = path === undefined ? undefined : await Sandbox.open();
  let opened: Judge | undefined;
  try {
    const bundle =
      path && sandbox
        ? await loadBundle(path, { policy, tools, bundleSha256, verifyCode: (code) => sandbox.verify(code) })
        : undefined;
    const checkers = { ...settings, bundle, sandbox, tools };
    requireConsistentNames(checkers);
    // A schema that does not compile is found now, and not at the tool's first call.
    const step = stepOfRequest({ messages: [] }, checkers);
    for (const [name, { schema }] of tools ?? [])
      if (roleOf(name, step, checkers) === "write") validatorFor(name, schema);
    if (usesJudge && bundle && !bundle.policy) {
      throw new InputError(`the judge needs the policy's text, which ${path} does not hold: name its file (--policy)`);
    }
    opened = usesJudge && !isJudge(choice) ? await open(choice) : undefined;
    const judge = usesJudge && isJudge(choice) ? await wrap(choice) : opened;
    const identity = judge && (await identify(judge, bundle, checkers));
    const applied = calibratedFor(bundle, settings.calibration === false ? undefined : identity);
    return new DecisionGate(
      { ...checkers, bundle: applied, judge, isCallersJudge: isJudge(choice) },
      { ownsJudge: opened !== undefined, identity, uncalibrated: bundle },
    );
  } catch (error) {
    await Promise.all([sandbox?.close(), opened?.close?.()]);
    throw error;
  }
}

export function createGate(options: GateOptions = {}): Promise<Gate> {
  return openGate(options, openJudge);
}
