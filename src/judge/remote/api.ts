import type { RenderedRequest } from "../format/request.js";
import type { JudgeRequest, JudgeResponse } from "../judge.js";
import type { Endpoint } from "./endpoint.js";

/** `signal` aborts as soon as nobody waits for the response. */
export type Ask = (request: JudgeRequest, rendered: RenderedRequest, signal: AbortSignal) => Promise<JudgeResponse>;

/** A way of putting questions to a server. */
export interface Api {
  /** The route's path, from the one that the user gave, less any slash at its end. */
  route(path: string): string;
  connect(endpoint: Endpoint, model: string | undefined): Ask;
}
