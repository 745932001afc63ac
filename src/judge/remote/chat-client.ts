import { z } from "zod";
import type { Endpoint } from "./endpoint.js";

/** The token limit starts low: providers count it against a rate limit, and an explanation is only a wait. */
const ANSWER_TOKENS = 32;
const THINKING_TOKENS = 8192;
const REFUSALS = [400, 403, 422];

/** What some servers refuse: how a refusal names it, and the forms in which to send it, best first. */
const PARAMETERS: { name: RegExp; forms(limit: number): object[] }[] = [
  { name: /max_\w*tokens/i, forms: (limit) => [{ max_tokens: limit }, { max_completion_tokens: limit }] },
  { name: /temperature/i, forms: () => [{ temperature: 0 }] },
  { name: /log.?prob/i, forms: () => [20, 5].map((count) => ({ logprobs: true, top_logprobs: count })) },
];

/** JSON has no minus infinity, and some servers write null for it. */
const logprob = z
  .number()
  .nullable()
  .transform((value) => value ?? -Number.MAX_VALUE);
const alternative = z.object({ token: z.string(), logprob });
const token = alternative.extend({ top_logprobs: z.array(alternative).nullish() });
const parts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((list) => list.map(({ type, text }) => (type === "text" ? text : "")).join(""));
const choice = z.object({
  message: z.object({ content: z.union([z.string(), parts]).nullish() }),
  finish_reason: z.string().nullish(),
  logprobs: z
    .object({ content: z.array(token) })
    .optional()
    .catch(undefined),
});
const completionSchema = z.object({
  choices: z.tuple([choice], z.unknown()),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).optional().catch(undefined),
});

export type Token = z.output<typeof token>;

export interface Completion {
  text: string;
  /** Whether it was stopped by the token limit, `limit`. */
  isCut: boolean;
  limit: number;
  /** Empty where the server gives no logprobs. They may start with thinking that `text` leaves out. */
  tokens: Token[];
  usage?: { prompt_tokens: number; completion_tokens: number };
}

/** Calls one model, and learns which parameters its server takes. */
export class ChatClient {
  private limit = ANSWER_TOKENS;
  /** For each parameter, how many of its forms were refused. */
  private refused = PARAMETERS.map(() => 0);

  constructor(
    private readonly endpoint: Endpoint,
    private readonly model: string,
  ) {}

  async complete(prompt: string, signal: AbortSignal): Promise<Completion> {
    const { endpoint, model, limit } = this;
    for (let refused = this.refused; ;) {
      const forms = PARAMETERS.map(({ forms }, i) => forms(limit)[refused[i] as number]);
      const body = Object.assign({ model, messages: [{ role: "user", content: prompt }] }, ...forms);
      const reply = await endpoint.post(JSON.stringify(body), signal);
      const blamed = REFUSALS.includes(reply.status)
        ? PARAMETERS.findIndex(({ name }, i) => forms[i] && name.test(reply.complaint))
        : -1;
      if (blamed >= 0) {
        refused = refused.with(blamed, (refused[blamed] as number) + 1);
        continue;
      }
      const { data } = completionSchema.safeParse(endpoint.accept(reply));
      if (!data) throw endpoint.failure(`the response is no chat completion: ${endpoint.excerpt(reply.complaint)}`);
      // Only now: an error about something else can name a parameter too.
      this.refused = refused;
      const [{ message, finish_reason, logprobs }] = data.choices;
      const isCut = finish_reason === "length";
      return { text: message.content ?? "", isCut, limit, tokens: logprobs?.content ?? [], usage: data.usage };
    }
  }

  /** Raises the token limit for all later calls. False if `cut` had that room already. */
  makeRoomToThink(cut: Completion): boolean {
    this.limit = THINKING_TOKENS;
    return cut.limit < THINKING_TOKENS;
  }
}
