import { z } from "zod";
import { ROLES } from "../../bundle/bundle.js";
import { isTimeZone } from "../../bundle/manifest.js";
import { linesPastEnd } from "../../bundle/policy.js";
import { offsetIn, parseMoment } from "../../conversation/time.js";
import { SURVEY } from "../prompts/survey.js";
import { text } from "./fields.js";
import { ask, type Job } from "./job.js";

const schema = z.object({
  tools: z.array(z.object({ name: text, reason: text, role: z.enum(ROLES) })),
  give_up: z.array(text).min(1),
  now: text.nullable(),
  time_zone: text.nullable(),
  background: z.array(z.int().positive()),
  sort: z.array(z.object({ tool: text, list: text.nullable(), by: text })),
});

export type Survey = z.output<typeof schema>;

function timeProblems({ now, time_zone }: Survey): string[] {
  const moment = now === null ? undefined : parseMoment(now, 0);
  if (now !== null && !moment) return ["now is not an ISO 8601 time."];
  if (time_zone === null) return [];
  if (!isTimeZone(time_zone)) return ["time_zone is not an IANA zone."];
  const agree = !moment || moment.isWallClock || offsetIn(time_zone, moment.ms) === moment.offsetMinutes;
  return agree ? [] : ["On that date, time_zone has another offset than now."];
}

/** Roles, give-up phrases, and what else the manifest holds. */
export function survey(job: Job): Promise<Survey> {
  const problemsOf = (answer: Survey): string[] => {
    const named = answer.tools.map(({ name }) => name);
    const unknown = [...named, ...answer.sort.map(({ tool }) => tool)].filter((name) => !job.tools.has(name));
    const notOnce = [...job.tools.keys()].filter((tool) => named.filter((name) => name === tool).length !== 1);
    return [
      ...unknown.map((name) => `There is no tool named ${name}.`),
      ...notOnce.map((name) => `${name} must be under tools exactly once.`),
      ...linesPastEnd(job.policy, answer.background),
      ...timeProblems(answer),
    ];
  };
  return ask(job, { name: "survey", prompt: SURVEY, schema, problemsOf });
}
