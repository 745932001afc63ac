import type { ErrorObject, Options, ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import { LRUCache } from "lru-cache";
import { excessOf } from "../../conversation/json-size.js";
import type { ToolCall } from "../../conversation/message.js";
import { isRecord, jsonOrUndefined, jsonTextOf } from "../../conversation/shape.js";
import type { JsonSchema, Tools } from "../../conversation/tools.js";
import { InputError, messageOf } from "../../errors.js";
import { INPUT_LIMITS } from "../../limits.js";
import { shorten } from "../../text.js";
import { quote, word } from "../quote.js";
import { standardSchema } from "./schema-dialects.js";

export interface ArgumentProblem {
  id: "malformed_arguments" | "invalid_arguments" | "unknown_tool";
  text: string;
}

const MAX_LISTED_ERRORS = 8;

/** Patterns written for Python, such as `\-`, are errors in a Unicode RegExp. */
function compilePattern(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

// Tool schemas come from many generators, with keywords and formats of their own.
const OPTIONS: Options = {
  allErrors: true,
  strict: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  multipleOfPrecision: 9,
  ownProperties: true,
  code: { regExp: Object.assign(compilePattern, { code: "compilePattern" }) },
};

/** Keyed by the schema's text, since callers build their tool lists anew for each request. */
const validators = new LRUCache<string, ValidateFunction>({ max: 500 });

export function validatorFor(tool: string, schema: JsonSchema): ValidateFunction {
  const text = jsonTextOf(schema, `tools: the schema of ${tool}`);
  const cached = validators.get(text);
  if (cached) return cached;
  const excess = excessOf(text);
  if (excess) throw new InputError(`tools: the schema of ${tool} has ${excess}`);
  // The drafts differ, for tools, only in how they write tuples.
  const ajv = text.includes('"prefixItems"') ? new Ajv2020(OPTIONS) : new Ajv2019(OPTIONS);
  const namesArguments = ["properties", "$ref", "allOf", "anyOf", "oneOf"].some((keyword) => keyword in schema);
  try {
    const validate = ajv.compile({ unevaluatedProperties: !namesArguments, ...standardSchema(schema), $async: false });
    validators.set(text, validate);
    return validate;
  } catch (cause) {
    throw new InputError(`tools: the schema of ${tool} is not valid: ${messageOf(cause)}`, { cause });
  }
}

function describeError({ instancePath, message, params }: ErrorObject): string {
  const place = instancePath ? `${word(shorten(instancePath.slice(1), 80))} ` : "";
  const unknown = params.unevaluatedProperty ?? params.additionalProperty;
  if (unknown !== undefined) return `${quote(shorten(unknown, 80))} is unknown${place && ` in ${place.trim()}`}`;
  const allowed = params.allowedValues ? ` ${shorten(JSON.stringify(params.allowedValues), 200)}` : "";
  return `${place || "the call "}${message}${allowed}`;
}

/** Why the tool cannot take this call, if it cannot. Without `tools`, any JSON object will do. */
export function checkArguments(call: ToolCall, tools: Tools | undefined): ArgumentProblem | undefined {
  const most = INPUT_LIMITS.argumentCharacters;
  const excess = call.arguments.length > most ? `more than ${most} characters` : excessOf(call.arguments);
  if (excess) return { id: "malformed_arguments", text: `The arguments have ${excess}.` };
  const args = jsonOrUndefined(call.arguments);
  if (args === undefined) return { id: "malformed_arguments", text: "The arguments are not valid JSON." };
  if (!isRecord(args)) return { id: "malformed_arguments", text: "The arguments are not a JSON object." };
  if (!tools) return undefined;
  const schema = tools.get(call.name)?.schema;
  if (!schema) return { id: "unknown_tool", text: `There is no tool named ${quote(shorten(call.name, 80))}.` };
  const validate = validatorFor(call.name, schema);
  if (validate(args)) return undefined;
  const errors = new Set(validate.errors?.slice(0, MAX_LISTED_ERRORS).map(describeError));
  return { id: "invalid_arguments", text: `The arguments do not fit the tool: ${[...errors].join("; ")}.` };
}
