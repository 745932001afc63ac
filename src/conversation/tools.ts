import { z } from "zod";
import { isRecord, readShape } from "./shape.js";

export type JsonSchema = Record<string, unknown>;

/** The JSON Schema of each tool's arguments, by the tool's name. */
export type ToolSchemas = ReadonlyMap<string, JsonSchema>;

const schema = z.custom<JsonSchema>(isRecord, "expected a JSON Schema").nullish();
const definition = z.preprocess(
  (tool) => (isRecord(tool) && "function" in tool ? tool.function : tool),
  z.object({ name: z.string().min(1), parameters: schema, input_schema: schema, inputSchema: schema }),
);
const definitions = z.array(definition, "expected a list of tool definitions");

/** Reads OpenAI function tools, and the flat definitions of the Responses API, Anthropic and MCP. */
export function readTools(tools: unknown): ToolSchemas {
  return new Map(
    readShape(definitions, tools, "tools").map((tool) => [
      tool.name,
      tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? { properties: {} },
    ]),
  );
}

/** Those of the names that the schema's own list of properties lacks. */
export function undeclaredArguments(names: readonly string[], { properties }: JsonSchema): string[] {
  return isRecord(properties) ? names.filter((name) => !Object.hasOwn(properties, name)) : [];
}
