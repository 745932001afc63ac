import { isRecord } from "../conversation/shape.js";

type Test = (record: Record<string, unknown>) => boolean;

/** Frameworks nest a provider's fields under its name, each in a different place. */
function holds(value: unknown, test: Test, depth = 4): boolean {
  if (typeof value !== "object" || value === null || depth === 0) return false;
  return test(value as Record<string, unknown>) || Object.values(value).some((inner) => holds(inner, test, depth - 1));
}

/** Whether a reasoning part bears Anthropic's kind of signature, which covers all that came before it. */
export function isSigned(reasoning: unknown): boolean {
  return holds(
    reasoning,
    ({ signature, redactedData, type }) => Boolean(signature || redactedData) || type === "redacted_thinking",
  );
}

/**
 * Whether a revised reply must lose its signed thinking. That was signed over the feedback, which the next request
 * lacks. Models with a manual thinking budget do not mind, and they refuse a tool turn without the block.
 */
export function dropsThinking(settings: unknown, hasCalls: boolean): boolean {
  const isManual: Test = ({ thinking, reasoningConfig }) => Object(thinking ?? reasoningConfig).type === "enabled";
  return !(hasCalls && holds(settings, isManual));
}

/** The type of a part, or the name of a field, that holds reasoning. */
const REASONING = /reasoning|thinking/i;
/** Fields that are readable reasoning wherever they stand. */
const REASONING_TEXT = /^(reasoning(_?content|_?text)?|thinking)$/i;
/** Fields that are readable within reasoning. The rest are ids and opaque data, which the provider needs back. */
const TEXT = /^(text|delta|summary|content)$/;
/** The user's own data, in which a field named `reasoning` is an argument or an answer. */
const PAYLOAD = /^(args|arguments|input|parsed|result)$/;

function isReasoning(part: unknown): boolean {
  if (!isRecord(part)) return false;
  if (part.type === "non_standard") return isReasoning(part.value);
  return part.thought === true || (typeof part.type === "string" && REASONING.test(part.type));
}

/**
 * A copy of a revised reply's parts or metadata, without the reasoning that may quote the feedback. Unsigned reasoning
 * loses its text. Signed reasoning cannot be edited, so it is removed if `unsign`, and otherwise stays whole.
 */
export function withoutReasoning<Value>(value: Value, unsign: boolean): Value {
  const isSignedReasoning = (part: unknown): boolean => isReasoning(part) && isSigned(part);
  function copy(inner: unknown, field: string, inReasoning: boolean): unknown {
    if (typeof inner === "string") return REASONING_TEXT.test(field) || (inReasoning && TEXT.test(field)) ? "" : inner;
    if (PAYLOAD.test(field) || (!unsign && isSignedReasoning(inner))) return inner;
    if (Array.isArray(inner)) {
      return inner.filter((part) => !(unsign && isSignedReasoning(part))).map((part) => copy(part, field, inReasoning));
    }
    // Bytes, dates and errors are no parts.
    if (!isRecord(inner) || Object.prototype.toString.call(inner) !== "[object Object]") return inner;
    const within = inReasoning || REASONING.test(field) || isReasoning(inner);
    return Object.fromEntries(Object.entries(inner).map(([name, held]) => [name, copy(held, name, within)]));
  }
  return copy(value, "", false) as Value;
}
