import { createRequire } from "node:module";
import { OpenAPIRegistry, OpenApiGeneratorV31 } from "@asteasolutions/zod-to-openapi";
import type { z } from "zod";
import { checkRequest, refused, verdict } from "./schemas.js";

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

const json = (description: string, schema: z.ZodType) => ({ description, content: { "application/json": { schema } } });

export function openApiDocument(): object {
  const { version } = createRequire(import.meta.url)("../../package.json");
  const registry = new OpenAPIRegistry();
  registry.registerComponent("securitySchemes", "key", { type: "http", scheme: "bearer" });
  registry.registerPath({
    method: "post",
    path: "/v1/check",
    operationId: "check",
    summary: "Check an agent's proposed message against the policy",
    security: [{ key: [] }, {}],
    request: { body: { required: true, ...json("A conversation and a proposal", checkRequest) } },
    responses: {
      200: json("The verdict, whatever its outcome", verdict),
      ...Object.fromEntries(Object.entries(REFUSALS).map(([status, meaning]) => [status, json(meaning, refused)])),
    },
  });
  const head = { openapi: "3.1.0", info: { title: "kevgate", version } };
  return new OpenApiGeneratorV31(registry.definitions).generateDocument(head);
}
