import { access, constants, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { placeFor, writeFailure } from "../write-file.js";

type Inputs = readonly (string | undefined)[];

/** Under whatever name or link. */
export async function requireNoInput(path: string, inputs: Inputs): Promise<void> {
  const [target, ...read] = await Promise.all([path, ...inputs].map((file) => stat(file ?? "").catch(() => undefined)));
  if (target?.isFile() && read.some((input) => input?.ino === target.ino && input.dev === target.dev))
    throw writeFailure(path, "it is one of the input files");
}

/** Finds out before the work, which can take hours, that its result could not be written or would replace an input. */
export async function prepareOutput(path: string, inputs: Inputs): Promise<void> {
  await requireNoInput(path, inputs);
  try {
    await access(dirname(await placeFor(path)), constants.W_OK);
  } catch (cause) {
    throw writeFailure(path, cause);
  }
}
