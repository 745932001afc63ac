import { existsSync } from "node:fs";
import { access, constants, realpath, stat } from "node:fs/promises";
import { dirname, resolve, sep } from "node:path";
import { placeFor, writeFailure } from "../write-file.js";

/** A folder stands for the files of the bundle in it. */
type Inputs = readonly (string | undefined)[];

const OF_A_BUNDLE = /\.(?:ya?ml|js|md|txt)$|compiled\.json$/;

const realPathOf = (path: string): Promise<string> => realpath(path).catch(() => resolve(path));

/** The same for all names of a file, hard links too. */
const identityOf = (path: string): Promise<string> =>
  stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev} ${ino}`,
    () => resolve(path),
  );

export async function requireNoInput(path: string, inputs: Inputs): Promise<void> {
  // Such as /dev/stdout, which is the same terminal as /dev/stdin.
  if ((await stat(path).catch(() => undefined))?.isFile() === false) return;
  const [target, identity] = [await realPathOf(path), await identityOf(path)];
  const mayBeOfBundle = OF_A_BUNDLE.test(target) && existsSync(target);
  for (const input of inputs.filter((input) => input !== undefined)) {
    if (identity === (await identityOf(input)) || (mayBeOfBundle && target.startsWith((await realPathOf(input)) + sep)))
      throw writeFailure(path, "it is one of the command's other files");
  }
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
