import { z } from "zod";
import { describeIssues } from "../../conversation/shape.js";
import { answerOf } from "../format/answers.js";
import type { RenderedQuestion } from "../format/request.js";
import { isJsonObject, stringifyExactJson } from "../json.js";
import type { Answer } from "../judge.js";
import type { Api } from "./api.js";

/** Servers round their probabilities. */
const SUM_TOLERANCE = 0.05;

/** A Map, since an id or an option may be called "constructor" or "__proto__". */
const members = z
  .custom<object>(isJsonObject, "expected an object")
  .transform((value) => new Map(Object.entries(value)));
const probability = z.number().min(0).max(1);
const shares = { probabilities: members.pipe(z.map(z.string(), probability)), confidence: z.number().optional() };
const answerSchemas = {
  noul: z.object({ type: z.literal("noul"), noul: probability }),
  choice: z.object({ type: z.literal("choice"), choice: z.string(), ...shares }),
  score: z.object({ type: z.literal("score"), score: z.number(), ...shares }),
};
const responseSchema = z.object({
  model: z.string().optional().catch(undefined),
  answers: members,
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional().catch(undefined),
});

/** Kev's own route, which llama-server, hosted Jev and kevgate also serve. */
export const systemone: Api = {
  route: (path) => path.replace(/(\/v1(\/systemone)?)?$/, "/v1/systemone"),

  connect: (endpoint, model) => async (request, rendered, signal) => {
    const fields = new Map(request instanceof Map ? request : Object.entries(request));
    const body = {
      state: fields.get("state"),
      questions: fields.get("questions"),
      model: model ?? fields.get("model"),
    };
    const reply = await endpoint.post(stringifyExactJson(body), signal);
    const { data } = responseSchema.safeParse(endpoint.accept(reply));
    if (!data) throw endpoint.failure(`the response has no answers: ${endpoint.excerpt(reply.complaint)}`);
    const answers = rendered.questions.map((question) => {
      const answer = checked(question, data.answers.get(question.id));
      if (typeof answer !== "string") return [question.id, answer];
      throw endpoint.failure(`its answer to the question ${question.id} ${endpoint.excerpt(answer)}`);
    });
    return { ...data, answers: Object.fromEntries(answers) };
  },
};

/** The server's answer with the server's own figures, or what is wrong with it. */
function checked(question: RenderedQuestion, given: unknown): Answer | string {
  if (given === undefined) return "is missing";
  const { data: answer, error } = answerSchemas[question.type].safeParse(given);
  if (!answer) return `is invalid: ${describeIssues(error, "").join("; ")}`;
  if (answer.type === "noul") return answer;
  const names = question.options.map(({ name }) => name);
  const { probabilities } = answer;
  if (probabilities.size !== names.length || !names.every((name) => probabilities.has(name)))
    return "has probabilities for other options than were asked about";
  const p = names.map((name) => probabilities.get(name) as number);
  if (Math.abs(p.reduce((sum, share) => sum + share) - 1) > SUM_TOLERANCE)
    return "has probabilities that do not sum to 1";
  if (answer.type === "choice" && !probabilities.has(answer.choice)) return "chooses an unknown option";
  if (answer.type === "score" && (answer.score < 0 || answer.score > (p.length - 1) * (1 + SUM_TOLERANCE)))
    return "has a score outside its levels";
  // Ours supplies the legend, which llama-server does not give as text.
  return { ...answerOf(question, p), ...answer, probabilities: Object.fromEntries(probabilities) } as Answer;
}
