import { z } from "zod";
import { PACKAGE } from "../package.js";
import { components } from "./schemas.js";

const REFUSALS = {
  400: "The body is not UTF-8, or does not decompress",
  401: "The server's key is missing or wrong",
  403: "The request comes from a web page, or names another host",
  413: "The body is too large",
  415: "The body is not declared as JSON",
  422: "The request is not valid",
  429: "Too many checks are waiting",
  500: "The decision could not be recorded",
  503: "The server is loading or stopping",
};

const uri = (id: string): string => `#/components/schemas/${id}`;

function json(description: string, id: string): object {
  return { description, content: { "application/json": { schema: { $ref: uri(id) } } } };
}

function schemas(): object {
  // As `input`, objects stay open to more fields.
  const named = Object.entries(z.toJSONSchema(components, { uri, io: "input" }).schemas);
  // An `$id` may not be a fragment.
  return Object.fromEntries(named.map(([id, { $id, $schema, ...schema }]) => [id, schema]));
}

export function openApiDocument(): object {
  const post = {
    operationId: "check",
    summary: "Check an agent's proposed message against the policy",
    security: [{ key: [] }, {}],
    requestBody: { required: true, ...json("A conversation and a proposal", "CheckRequest") },
    responses: {
      200: json("The verdict, whatever its outcome", "Verdict"),
      ...Object.fromEntries(Object.entries(REFUSALS).map(([status, meaning]) => [status, json(meaning, "Refusal")])),
    },
  };
  return {
    openapi: "3.1.0",
    info: { title: "kevgate", version: PACKAGE.version },
    paths: { "/v1/check": { post } },
    components: { schemas: schemas(), securitySchemes: { key: { type: "http", scheme: "bearer" } } },
  };
}
