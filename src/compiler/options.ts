import { z } from "zod";
import type { ToolRole } from "../bundle/bundle.js";
import type { GateOptions } from "../gate/options.js";
import { isoTime } from "./cases/case-file.js";
import type { Llm, LlmOptions } from "./llm/llm.js";

export interface CompileOptions {
  /** The policy's file, in Markdown or plain text. */
  policy: string;
  /** OpenAI, Anthropic or MCP definitions. */
  tools: readonly object[];
  /** The bundle's folder. Edits to a bundle that is there are kept. */
  out: string;
  /** Files of recorded episodes, in any format that `replay` reads. Their labels are never shown to the LLM. */
  episodes?: readonly string[];
  /** Their time, as ISO text. By default each one's own, or else the policy's. */
  now?: string;
  /** A server, or your own model. */
  llm?: LlmOptions | Llm;
  /** In place of `llm`: the folder to which prompts are written, and from which their answers are read. */
  exchange?: string;
  /** Where an LLM's answers are stored. By default a folder for that model in the cache. */
  answers?: string;
  /** How many prompts an LLM gets at once. 4 by default. */
  concurrency?: number;
  /** These override what the LLM proposes. */
  roles?: Partial<Record<ToolRole, readonly string[]>>;
  giveUp?: readonly string[];
  /** Whether to make the hand-off checklist. A bundle that has one keeps it. */
  checklist?: boolean;
  /** The judge to calibrate the bundle for, on the episodes. None by default. */
  judge?: GateOptions["judge"];
  /** Leaves the policy's text out of the bundle. A bundle without it stays so. */
  policyBeside?: boolean;
  /** By default, the bundle's present name, or else its folder's. */
  name?: string;
  /** Replaces the files that are there, whoever wrote them. */
  discardEdits?: boolean;
  /** Replaces code that recorded calls have tested, although `episodes` have no call of its tool. */
  allowUntested?: boolean;
  onProgress?(message: string): void;
  signal?: AbortSignal;
}

export const isLlm = (value: unknown): value is Llm => typeof Object(value).complete === "function";

const word = z.string().trim().min(1);
const words = z.array(word);
const llmOptions = z.strictObject({
  api: z.enum(["openai", "anthropic"]).optional(),
  url: z.url({ protocol: /^https?$/ }).optional(),
  model: word,
  apiKey: word.optional(),
});

export const compileOptions = z
  .strictObject({
    policy: z.string().min(1),
    tools: z.array(z.custom<object>(), "expected a list of tool definitions"),
    out: z.string().min(1),
    episodes: z.array(z.string()).default([]),
    now: isoTime.optional(),
    llm: z.union([llmOptions, z.custom<Llm>(isLlm)]).optional(),
    exchange: z.string().min(1).optional(),
    answers: z.string().min(1).optional(),
    concurrency: z.int().positive().default(4),
    roles: z.strictObject({ read: words, write: words, handoff: words }).partial().default({}),
    giveUp: words.min(1).optional(),
    checklist: z.boolean().optional(),
    judge: z.custom<GateOptions["judge"]>().optional(),
    policyBeside: z.boolean().optional(),
    name: word.optional(),
    discardEdits: z.boolean().optional(),
    allowUntested: z.boolean().optional(),
    onProgress: z.custom<(message: string) => void>((value) => typeof value === "function").optional(),
    signal: z.instanceof(AbortSignal).optional(),
  })
  .refine(({ llm, exchange }) => !llm !== !exchange, "give either an LLM (--llm-model) or a folder (--exchange)")
  .refine(({ judge, episodes }) => !judge || episodes.length > 0, "calibrating for a judge needs episodes");

export type Settings = z.output<typeof compileOptions>;
