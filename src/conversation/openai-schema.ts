import { z } from "zod";
import { INPUT_LIMITS } from "../limits.js";
import { sum } from "../sum.js";
import { excessOf } from "./json-size.js";
import { isRecord, jsonOrUndefined, jsonTextOf, listOfAtMost } from "./shape.js";

const TEXT_ROLES = ["system", "developer", "user"] as const;
const RESULT_ROLES = ["tool", "function"] as const;
const TEXT_PARTS = ["text", "input_text", "output_text", "refusal"];
const MEDIA_PARTS = ["image_url", "input_audio", "file"];
const REASONING_PARTS = ["thinking", "redacted_thinking", "reasoning"];

/** Where other formats keep their calls. Read as chat messages, they would seem to call nothing and pass. */
const FOREIGN_CALLS = /tool_?(?:calls?|invocations|uses?)$|function_?calls?$|^parts$/i;

const part = z
  .object({
    type: z.enum([...TEXT_PARTS, ...MEDIA_PARTS, ...REASONING_PARTS], {
      error: ({ input }) =>
        input === undefined
          ? 'expected a type, such as "text"'
          : `a ${JSON.stringify(input)} part does not belong to OpenAI's chat format`,
    }),
    text: z.string().nullish(),
    refusal: z.string().nullish(),
  })
  .transform(({ type, text, refusal }) => {
    if (REASONING_PARTS.includes(type)) return [];
    return [MEDIA_PARTS.includes(type) ? `[${type}]` : (text ?? refusal ?? "")];
  });

const content = z
  .preprocess(
    (value) => (typeof value === "string" ? [{ type: "text", text: value }] : (value ?? [])),
    z.array(part, "expected text or a list of parts"),
  )
  .transform((parts) => parts.flat().join("\n"));

/** Loggers often store a tool's result as the value that it returned. */
const resultContent = z.preprocess((value) => {
  if (typeof value === "string" || value == null) return value;
  // A true part keeps its payload under its type's name, which a record that merely has a `type` does not.
  const isParts = Array.isArray(value) && value.length > 0 && value.every((item) => item?.type in Object(item));
  return isParts ? value : jsonTextOf(value, "a tool's result");
}, content);

const functionCall = z.object(
  {
    name: z.string().min(1),
    arguments: z
      .unknown()
      .optional()
      .transform(
        (value) => (typeof value === "string" ? value : jsonTextOf(value ?? {}, "a call's arguments")).trim() || "{}",
      ),
  },
  "expected {name, arguments}: only function calls can be checked",
);

const id = z.string().nullish();

const agent = z.object({
  role: z.literal("assistant"),
  content,
  refusal: z.string().nullish(),
  tool_calls: listOfAtMost(INPUT_LIMITS.callsPerMessage, z.object({ id, function: functionCall }), "calls").nullish(),
  function_call: functionCall.nullish(),
});

const result = z.object({
  role: z.enum(RESULT_ROLES),
  content: resultContent,
  tool_call_id: id,
  name: z.string().nullish(),
  is_error: z.boolean().nullish(),
});

const MAX_HIDING_DEPTH = 3;

const OF_A_CALL = /^name$|function|tool/i;

/** Calls have many shapes, so any object may be one, unless it holds only counts. A part says so in a key or its type. */
function mayBeCall(item: unknown, key: string): boolean {
  if (!isRecord(item)) return false;
  const keys = Object.keys(item).filter((inner) => item[inner] != null && typeof item[inner] !== "number");
  if (!/^parts$/i.test(key)) return keys.length > 0;
  return [...keys, item.type].some((word) => typeof word === "string" && OF_A_CALL.test(word));
}

/** How many calls a field may hold, as objects or as JSON text. */
function callsIn(key: string, value: unknown): number {
  // Such as a web search, which the provider has run already.
  if (/^server_/.test(key)) return 0;
  const items = [typeof value === "string" && !excessOf(value) ? jsonOrUndefined(value) : value].flat();
  return items.filter((item) => mayBeCall(item, key)).length;
}

/** Where a field has more calls within it than were read. As many are only a raw copy, like LangChain's `additional_kwargs`. */
function pathToUnread(value: unknown, read: number, depth = 1): string[] | undefined {
  for (const [key, inner] of isRecord(value) && depth <= MAX_HIDING_DEPTH ? Object.entries(value) : []) {
    const path = FOREIGN_CALLS.test(key) && callsIn(key, inner) > read ? [] : pathToUnread(inner, read, depth + 1);
    if (path) return [key, ...path];
  }
  return undefined;
}

function refuseForeignCalls(message: Record<string, unknown>, context: z.RefinementCtx): void {
  const cannotCall = [...TEXT_ROLES, ...RESULT_ROLES].some((role) => role === message.role);
  const known = cannotCall ? [] : ["tool_calls", "function_call"];
  for (const [key, value] of Object.entries(message)) {
    if (known.includes(key) || value == null || (Array.isArray(value) && value.length === 0)) continue;
    const mayHide = !cannotCall && isRecord(value);
    const path = FOREIGN_CALLS.test(key)
      ? []
      : mayHide && pathToUnread(value, sum(known.map((field) => callsIn(field, message[field]))));
    if (path)
      context.addIssue({
        code: "custom",
        path: [key, ...path],
        message: "calls are read only from an assistant's tool_calls",
      });
  }
}

export const chatMessage = z
  .looseObject({})
  .superRefine(refuseForeignCalls)
  .pipe(
    z.discriminatedUnion(
      "role",
      [z.object({ role: z.enum(TEXT_ROLES), content }), agent, result],
      "expected system, developer, user, assistant or tool",
    ),
  );
