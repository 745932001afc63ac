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
