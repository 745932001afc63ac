import { isJsonObject, membersOf, parseExactJson } from "../json.js";
import type { JudgeRequest } from "../judge.js";
import { withDateFacts } from "./date-facts.js";

/** A `/v1/systemone` request from its JSON text. The judge checks its shape. */
export function readRequestBody(text: string, dateFacts = false): JudgeRequest {
  const body = parseExactJson(text);
  const request = (isJsonObject(body) ? Object.fromEntries(membersOf(body)) : body) as unknown as JudgeRequest;
  return dateFacts && request?.state !== undefined ? { ...request, state: withDateFacts(request.state) } : request;
}
