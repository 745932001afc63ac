import type { IncomingMessage } from "node:http";
import { PassThrough, type Readable } from "node:stream";
import { HTTPException } from "hono/http-exception";
import { excessOf } from "../conversation/json-size.js";
import { InputError, messageOf, OverloadError } from "../errors.js";
import { inMebibytes } from "../limits.js";
import type { RequestContext } from "./context.js";
import { decoded, ENCODINGS } from "./encoding.js";
import { LIMITS } from "./limits.js";
import { refusal } from "./refusal.js";

const JSON_TYPE = /^application\/json\s*(;|$)/i;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Of all requests in hand: the memory that they share is the process's. */
let heldBytes = 0;

/** A decoder that fails destroys its source, and the request has to outlive that to be answered. */
function contentOf(incoming: IncomingMessage): Readable {
  const encoding = incoming.headers["content-encoding"];
  if (!encoding) return incoming;
  const copy = incoming.pipe(new PassThrough());
  incoming.once("error", (error) => copy.destroy(error));
  const content = decoded(copy, encoding);
  if (!content) throw refusal(415, `the body's Content-Encoding must be one of ${ENCODINGS}`);
  return content;
}

/** The text of a JSON body that is within the limits. Its bytes count as held until the response has ended. */
export async function readJsonText(c: RequestContext, maxBytes: number): Promise<string> {
  const { incoming, outgoing } = c.env;
  const tooLarge = (): Error => refusal(413, `the body is larger than ${inMebibytes(maxBytes)}`);
  if (!JSON_TYPE.test(incoming.headers["content-type"] ?? "")) {
    throw refusal(415, "the body must have the Content-Type application/json");
  }
  if (Number(incoming.headers["content-length"]) > maxBytes) throw tooLarge();

  const content = contentOf(incoming);
  const chunks: Buffer[] = [];
  let bytes = 0;
  outgoing.once("close", () => {
    heldBytes -= bytes;
    bytes = 0;
  });
  let text: string;
  try {
    for await (const chunk of content.iterator({ destroyOnReturn: content !== incoming })) {
      c.var.signal.throwIfAborted();
      bytes += chunk.length;
      heldBytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge();
      if (heldBytes > LIMITS.heldBytes) throw new OverloadError("too many large requests are in hand; try again later");
      chunks.push(chunk);
    }
    text = utf8.decode(Buffer.concat(chunks));
  } catch (error) {
    if (error instanceof HTTPException || error instanceof OverloadError) throw error;
    throw refusal(400, `the body cannot be read: ${messageOf(error)}`);
  }
  const excess = excessOf(text);
  if (excess) throw new InputError(`the body has ${excess}`);
  return text;
}
