import { readJsonOrLines } from "../conversation/shape.js";
import { readTools } from "../conversation/tools.js";
import { InputError } from "../errors.js";
import { openGate } from "../gate/create.js";
import type { DecisionGate } from "../gate/gate.js";
import type { GateOptions } from "../gate/options.js";
import { readText } from "../read-text.js";
import type { GateFlags } from "./gate-flags.js";
import { openJudge } from "./judge.js";
import { judgeOptionsOf } from "./judge-flags.js";
import { requireNoInput } from "./output-file.js";
import type { ReplayFlags } from "./replay-command.js";

/** Reads a JSON or JSON Lines file through `read`, and puts the file's name before any complaint. */
export async function readJsonFile<T>(path: string, read: (value: unknown) => T): Promise<T> {
  const text = await readText(path);
  try {
    return read(readJsonOrLines(text));
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(`${path}: ${cause.message}`, { cause }) : cause;
  }
}

/** The list itself, or what holds it: a request's body, or an MCP server's answer to `tools/list`. */
function validTools(file: unknown): object[] {
  const value = Object(file).tools ?? Object(file).result?.tools ?? file;
  readTools(value);
  return value as object[];
}

export const filesNamedIn = (
  flags: GateFlags & Pick<ReplayFlags, "againstBundle" | "againstPolicy" | "againstModel">,
): (string | undefined)[] => [
  ...[flags.bundle, flags.policy, flags.tools, flags.roles, flags.model],
  ...[flags.againstBundle, flags.againstPolicy, flags.againstModel],
];

/** `files` are those that the command reads besides. */
export async function gateOptionsOf(flags: GateFlags, files: readonly string[] = []): Promise<GateOptions> {
  const { bundle, bundleSha256, policy, preset, skipJudgeWhenFlagged, disable, control, log, threshold } = flags;
  if (log) await requireNoInput(log, [...files, ...filesNamedIn(flags)]);
  const tools = flags.tools === undefined ? undefined : await readJsonFile(flags.tools, validTools);
  const roles =
    flags.roles === undefined ? undefined : await readJsonFile(flags.roles, (value) => value as GateOptions["roles"]);
  const calibration = flags.calibration === false ? false : undefined;
  const judge = flags.judge && judgeOptionsOf(flags);
  return {
    bundle,
    bundleSha256,
    policy,
    preset,
    tools,
    roles,
    skipJudgeWhenFlagged,
    disable,
    control,
    log,
    threshold,
    judgeTimeoutMs: flags.judgeTimeoutMs,
    calibration,
    judge,
  };
}

/** Runs `work` with the gate that the options describe, and closes it. */
export async function withGate<T>(options: GateOptions, work: (gate: DecisionGate) => Promise<T>): Promise<T> {
  const gate = await openGate(options, openJudge);
  return work(gate).finally(() => gate.close());
}
