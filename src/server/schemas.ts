import { z } from "zod";
import type { Finding, Verdict } from "../gate/verdict.js";

/** The schemas that the OpenAPI document names. */
export const components = z.registry<{ id: string }>();

/** The gate reads the rest of a message, and refuses one that could hide a call. */
const message = z
  .looseObject({ role: z.string() })
  .describe("An OpenAI chat message, with `content`, `tool_calls` or `tool_call_id`")
  .register(components, { id: "Message" });

export const checkRequest = z
  .object({
    messages: z.array(message).describe("The conversation so far"),
    proposal: message.describe("The assistant message that the agent wants to send. It is not among `messages`."),
    tools: z.array(z.looseObject({})).nullish().describe("Tool definitions, in OpenAI's, Anthropic's or MCP's form"),
    now: z.string().nullish().describe("An ISO time. The default is the server's clock."),
  })
  .register(components, { id: "CheckRequest" });

const outcome = z.enum(["pass", "flag", "error"]).describe("Run the proposal's calls only on `pass`");
const probability = z.number().min(0).max(1);
const ofCall = { tool: z.string().optional(), toolCallId: z.string().optional() };

const finding = z
  .object({
    source: z.enum(["arguments", "code", "heuristic", "judge", "error", "control"]),
    id: z.string(),
    text: z.string(),
    ...ofCall,
    probability: probability.optional(),
    policyLines: z.array(z.object({ line: z.int(), text: z.string().optional() })),
  })
  .register(components, { id: "Finding" }) satisfies z.ZodType<Finding>;

const question = z
  .object({ id: z.string(), text: z.string(), badIf: z.enum(["yes", "no"]), probability, failed: z.boolean() })
  .register(components, { id: "Question" });

const call = z
  .object({
    check: z.enum(["write", "handoff", "turn"]),
    index: z.int().optional().describe("Its place in `tool_calls`"),
    ...ofCall,
    outcome,
    findings: z.array(finding),
    facts: z.array(z.string()),
    questions: z.array(question),
    state: z
      .object({ tokens: z.int(), leftOut: z.int(), repeated: z.int(), isPastValidatedLength: z.boolean() })
      .optional()
      .describe("What the judge was shown"),
  })
  .register(components, { id: "CallVerdict" });

export const verdict = z
  .object({
    id: z.string().describe("Of its record in the decision log"),
    outcome,
    findings: z.array(finding),
    feedback: z.string().describe("What to tell the agent. Empty on a pass."),
    calls: z.array(call),
    notes: z.array(z.string()).describe("What limits this verdict"),
    bundleHash: z.string().optional(),
    timings: z.object({ totalMs: z.number(), deriveMs: z.number(), judgeMs: z.number() }),
  })
  .register(components, { id: "Verdict" }) satisfies z.ZodType<Verdict>;

z.object({ detail: z.string() }).register(components, { id: "Refusal" });
