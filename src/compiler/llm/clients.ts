import { InputError, KevgateError, messageOf } from "../../errors.js";
import { credentialsOf } from "../../judge/remote/credentials.js";
import type { Llm, LlmOptions } from "./llm.js";
import { type Transport, transportFor } from "./transport.js";

const ANTHROPIC_URL = "https://api.anthropic.com";
const ANTHROPIC_MAX_TOKENS = 32_000;
const CUT_SHORT = "its answer was cut at the token limit, so it needs a longer context";
/** Servers differ in which of these they refuse, such as `\w` in a pattern. The prompt states them, and they are checked. */
const UNPORTABLE = new Set(["$schema", "pattern", "minLength", "exclusiveMinimum", "maximum", "minItems", "maxItems"]);

const shapeOf = (schema: object): Record<string, unknown> =>
  JSON.parse(JSON.stringify(schema, (key, value) => (UNPORTABLE.has(key) ? undefined : value)));

// Answers take minutes, so both are streamed.
async function openAi(model: string, transport: Transport): Promise<Llm["complete"]> {
  const { OpenAI } = await import("openai");
  const client = new OpenAI(transport);
  return async ({ prompt, schema, signal }) => {
    const json_schema = { name: "answer", strict: true, schema: shapeOf(schema) };
    const stream = await client.chat.completions.create(
      {
        model,
        messages: [{ role: "user", content: prompt }],
        response_format: { type: "json_schema", json_schema },
        stream: true,
        stream_options: { include_usage: true },
      },
      { signal },
    );
    const answer = { text: "", inputTokens: 0, outputTokens: 0 };
    let ending: string | null | undefined;
    for await (const { choices, usage } of stream) {
      answer.text += choices?.[0]?.delta?.content ?? "";
      ending ||= choices?.[0]?.finish_reason;
      if (usage) Object.assign(answer, { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens });
    }
    if (ending === "length") throw new Error(CUT_SHORT);
    if (!ending) throw new Error("its answer broke off");
    return answer;
  };
}

async function anthropic(model: string, transport: Transport): Promise<Llm["complete"]> {
  const { Anthropic } = await import("@anthropic-ai/sdk");
  const { jsonSchemaOutputFormat } = await import("@anthropic-ai/sdk/helpers/json-schema");
  const client = new Anthropic(transport);
  return async ({ prompt, schema, signal }) => {
    // A wrong answer is to be shown to the model, not thrown.
    const { parse: _, ...format } = jsonSchemaOutputFormat({ ...schema, type: "object" });
    const messages = [{ role: "user", content: prompt } as const];
    const { content, usage, stop_reason } = await client.messages
      .stream({ model, messages, max_tokens: ANTHROPIC_MAX_TOKENS, output_config: { format } }, { signal })
      .finalMessage();
    if (stop_reason === "max_tokens" || stop_reason === "model_context_window_exceeded") throw new Error(CUT_SHORT);
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    return { text, inputTokens: usage.input_tokens, outputTokens: usage.output_tokens };
  };
}

/** The SDKs say "Connection error.", and keep why in the causes. */
const reasonsOf = (error: unknown): string[] => (error ? [messageOf(error), ...reasonsOf(Object(error).cause)] : []);

export async function openLlm({ api = "openai", model, apiKey, ...given }: LlmOptions): Promise<Llm> {
  const url = given.url ?? (api === "anthropic" ? ANTHROPIC_URL : undefined);
  if (url === undefined) throw new InputError("an OpenAI-compatible LLM needs its URL (--llm-url)");
  const { authorization, hide } = credentialsOf(new URL(url), apiKey);
  const credentials: Record<string, string> = {};
  if (api === "anthropic" && apiKey) credentials["x-api-key"] = apiKey;
  else if (authorization) credentials.authorization = authorization;
  const complete = await { openai: openAi, anthropic }[api](model, transportFor(url, credentials));
  return {
    model,
    complete: (request) =>
      complete(request).catch((error) => {
        request.signal?.throwIfAborted();
        throw new KevgateError(
          `the LLM ${model} at ${new URL(url).origin} failed: ${hide(reasonsOf(error).join(" "))}`,
        );
      }),
  };
}
