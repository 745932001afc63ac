import { setImmediate } from "node:timers/promises";
import { requireModestInput, type Task } from "./derive.js";
import { Guest } from "./guest.js";
import { encodeInput } from "./harness.js";

const MAX_OUTPUT_LENGTH = 64_000;

let spare: Promise<Guest> | undefined;

/**
 * A guest that failed is dropped, and not disposed of: a stack overflow leaves its stack pointer, which is not in its
 * memory, astray.
 */
export default async function run({ sources, input }: Task): Promise<string> {
  const text = input ? encodeInput(input) : "";
  requireModestInput(Buffer.byteLength(text));
  const guest = await (spare ?? Guest.create());
  let output: string | undefined;
  try {
    output = guest.run(sources, text, input?.now.ms ?? 0);
  } finally {
    // Once the reply has gone, so that no check waits for it.
    spare = setImmediate().then(() => (output !== undefined && guest.wipe() ? guest : Guest.create()));
  }
  if (output.length > MAX_OUTPUT_LENGTH) throw new Error(`its output exceeds ${MAX_OUTPUT_LENGTH} characters`);
  return output;
}
