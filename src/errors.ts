/** A failure that kevgate expects, with a message written for the user. */
export class KevgateError extends Error {
  override name = "KevgateError";
}

/** The caller's file, option or request is at fault: trying again will not help. */
export class InputError extends KevgateError {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Too much is waiting already: the same request can succeed later. */
export class OverloadError extends KevgateError {
  override name = "OverloadError";
}
