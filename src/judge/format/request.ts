import { z } from "zod";
import { readShape } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import { isJsonObject, type Json, type JsonObject, membersOf } from "../json.js";
import type { Question } from "../judge.js";
import { flatten } from "./flatten.js";

export const MAX_OPTIONS = 255;
export const MAX_CHARACTERS_PER_TOKEN = 32;
const MAX_QUESTIONS = 1024;

export interface RenderedQuestion {
  id: string;
  type: Question["type"];
  instructions: string;
  /** `name` is the key of the option's probability, and `text` is what the model reads. */
  options: { name: string; text: string }[];
}

/** A request as the texts that a model reads. */
export interface RenderedRequest {
  model: string;
  state: string;
  questions: RenderedQuestion[];
}

const json = z.custom<Json>((value) => value !== undefined, "required");
const object = z.custom<JsonObject>(isJsonObject, "expected an object");
const fields = object.transform((value): unknown => Object.fromEntries(membersOf(value)));
const members = (what: string, most: number) =>
  object
    .transform(membersOf)
    .refine((list) => list.length >= 1 && list.length <= most, `expected 1 to ${most} ${what}`);

const instructions = json.optional();
const questionSchema = fields.pipe(
  z.discriminatedUnion("type", [
    z.object({
      type: z.literal("noul"),
      instructions,
      criteria: fields.pipe(z.object({ false: json.optional(), true: json.optional() })).nullish(),
    }),
    z.object({ type: z.literal("choice"), instructions, criteria: members("options", MAX_OPTIONS) }),
    z.object({ type: z.literal("score"), instructions, criteria: z.array(json).min(1).max(MAX_OPTIONS) }),
  ]),
);
const requestSchema = fields.pipe(
  z.object({ state: json, model: z.string().default("kev-latest"), questions: members("questions", MAX_QUESTIONS) }),
);

/** Checks a `/v1/systemone` request and flattens its values. */
export function renderRequest(request: unknown): RenderedRequest {
  const { state, model, questions } = readShape(requestSchema, request, "request");
  return {
    model,
    state: flatten(state),
    questions: questions.map(([id, given]) => {
      const question = readShape(questionSchema, given, `request.questions.${id}`);
      return { id, type: question.type, instructions: flatten(question.instructions), options: optionsOf(question) };
    }),
  };
}

export function textsOf(questions: readonly RenderedQuestion[]): string[] {
  return questions.flatMap(({ instructions, options }) => [instructions, ...options.map(({ text }) => text)]);
}

/** The characters of a request's texts. Throws where there are too many to be worth tokenizing. */
export function measureRequest({ state, questions }: Omit<RenderedRequest, "model">, contextTokens: number): number {
  const characters = textsOf(questions).reduce((sum, text) => sum + text.length, state.length);
  const most = MAX_CHARACTERS_PER_TOKEN * contextTokens;
  if (characters > most) throw new InputError(`the request has ${characters} characters of text; the limit is ${most}`);
  return characters;
}

function optionsOf(question: z.output<typeof questionSchema>): RenderedQuestion["options"] {
  switch (question.type) {
    case "noul":
      return [
        { name: "false", text: described("no", question.criteria?.false) },
        { name: "true", text: described("yes", question.criteria?.true) },
      ];
    case "choice":
      return question.criteria.map(([name, description]) => ({ name, text: described(name, description) }));
    case "score":
      return question.criteria.map((level, index) => ({ name: String(index), text: flatten(level) }));
  }
}

function described(name: string, description: Json | undefined): string {
  return (description ?? "") === "" ? name : `${name}: ${flatten(description)}`;
}
