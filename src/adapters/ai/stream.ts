import { isSigned } from "../thinking.js";
import type { Content, Generated, Streamed, StreamPart } from "./types.js";

type Block = Extract<Content, { type: "text" | "reasoning" }>;

/** A stream that has been read to its end. */
export interface Recording extends Omit<Streamed, "stream"> {
  parts: StreamPart[];
  content: Content[];
  usage: Generated["usage"];
}

const NO_USAGE: Generated["usage"] = {
  inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
  outputTokens: { total: undefined, text: undefined, reasoning: undefined },
};

/** What `doGenerate` would have returned. */
export function contentOf(parts: readonly StreamPart[]): Content[] {
  const content: Content[] = [];
  const open = new Map<string, Block>();
  for (const part of parts) {
    if (part.type === "tool-call" || part.type === "tool-result" || part.type === "file") content.push(part);
    const [type, event] = part.type.split("-");
    if ((type !== "text" && type !== "reasoning") || !("id" in part)) continue;
    // Text and reasoning are numbered apart, and an id may come again once its block has ended.
    const key = `${type} ${part.id}`;
    const block: Block = open.get(key) ?? { type, text: "" };
    if (!open.has(key)) content.push(block);
    if (event === "end") open.delete(key);
    else open.set(key, block);
    if ("delta" in part) block.text += part.delta;
    if ("providerMetadata" in part) block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
  }
  return content;
}

export async function record({ stream, ...rest }: Streamed): Promise<Recording> {
  const parts: StreamPart[] = [];
  for await (const part of stream) parts.push(part);
  const usage = parts.findLast((part) => part.type === "finish")?.usage ?? NO_USAGE;
  return { ...rest, parts, content: contentOf(parts), usage };
}

export function replay(parts: readonly StreamPart[]): Streamed["stream"] {
  return new ReadableStream({
    start(controller) {
      for (const part of parts) controller.enqueue(part);
      controller.close();
    },
  });
}

/** Passes each part on at once, and all of them to `onEnd` after the last. */
export function tap(stream: Streamed["stream"], onEnd: (parts: StreamPart[]) => void): Streamed["stream"] {
  const parts: StreamPart[] = [];
  return stream.pipeThrough(
    new TransformStream({
      transform(part, controller) {
        controller.enqueue(part);
        parts.push(part);
      },
      flush: () => onEnd(parts),
    }),
  );
}

export function withoutSignedReasoning(parts: readonly StreamPart[]): StreamPart[] {
  const idOf = (part: StreamPart): string | undefined =>
    part.type.startsWith("reasoning-") && "id" in part ? part.id : undefined;
  const signed = new Set(parts.filter((part) => idOf(part) !== undefined && isSigned(part)).map(idOf));
  return parts.filter((part) => !signed.has(idOf(part)));
}
