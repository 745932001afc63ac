import { z } from "zod";
import { INPUT_LIMITS } from "../limits.js";
import { isRecord, listOfAtMost, readShape } from "./shape.js";

export type JsonSchema = Record<string, unknown>;

export interface Tool {
  description?: string;
  /** Of its arguments. */
  schema: JsonSchema;
  /** Only MCP definitions have one. */
  resultSchema?: unknown;
  /** By its MCP annotation, which is only the tool's own word. */
  isReadOnly: boolean;
}

export type Tools = ReadonlyMap<string, Tool>;

const schema = z.custom<JsonSchema>(isRecord, "expected a JSON Schema").nullish();
const fields = z.object({
  name: z.string().min(1),
  description: z.string().optional().catch(undefined),
  outputSchema: z.unknown().optional(),
  parameters: schema,
  input_schema: schema,
  inputSchema: schema,
  annotations: z.unknown().optional(),
});
const definition = z.preprocess((tool) => {
  if (!isRecord(tool) || "name" in tool) return tool;
  // A provider's built-in tool, such as {type: "web_search"}, has no function to call.
  return tool.function ?? (tool.type && tool.type !== "function" ? undefined : tool);
}, fields.optional());
const definitions = listOfAtMost(INPUT_LIMITS.tools, definition, "tool definitions");

/** Reads OpenAI function tools, and the flat definitions of the Responses API, Anthropic and MCP. */
export function readTools(tools: unknown): Tools {
  return new Map(
    readShape(definitions, tools, "tools")
      .filter((tool) => tool !== undefined)
      .map((tool) => [
        tool.name,
        {
          description: tool.description,
          resultSchema: tool.outputSchema,
          schema: tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? { properties: {} },
          isReadOnly: Object(tool.annotations).readOnlyHint === true,
        },
      ]),
  );
}

/** Those of the names that the schema's own list of properties lacks. */
export function undeclaredArguments(names: readonly string[], { properties }: JsonSchema): string[] {
  return isRecord(properties) ? names.filter((name) => !Object.hasOwn(properties, name)) : [];
}
