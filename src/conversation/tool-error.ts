import { excessOf } from "./json-size.js";
import { isRecord, jsonOrUndefined } from "./shape.js";

// The word alone is not enough: "Error rate: 0.2%" is a successful result.
const ERROR_OPENING =
  /^\s*"?(?:\w{0,40}(?:error|exception) ?:|error (?:calling|during|executing|invoking|while)\b|an error occurred|traceback \()/i;

/** Whether a tool's result reports a failure. The chat format has no field for that, so tools say it in the text. */
export function looksLikeError(text: string): boolean {
  if (ERROR_OPENING.test(text)) return true;
  const json = text.includes('rror"') && !excessOf(text) ? jsonOrUndefined(text) : undefined;
  return isRecord(json) && Boolean(json.error || json.isError || json.is_error);
}
