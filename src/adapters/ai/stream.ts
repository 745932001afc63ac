import { isSigned, withoutReasoning } from "../thinking.js";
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

const WHOLE_PARTS = new Set(["tool-call", "tool-result", "file", "reasoning-file", "custom"]);

const comesWhole = (part: StreamPart): part is StreamPart & Content => WHOLE_PARTS.has(part.type);

/** It may show the feedback, and has no text that could be emptied. */
export const isReasoningFile = ({ type }: Content | StreamPart): boolean => type === "reasoning-file";

/** What `doGenerate` would have returned. */
export function contentOf(parts: readonly StreamPart[]): Content[] {
  const content: Content[] = [];
  const open = new Map<string, Block>();
  for (const part of parts) {
    if (comesWhole(part)) content.push(part);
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
  const parts = await Array.fromAsync(stream);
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

/** The parts of all signed reasoning blocks. Only one part of a block bears the signature. */
function signedParts(parts: readonly StreamPart[]): Set<StreamPart> {
  const blocks: StreamPart[][] = [];
  const open = new Map<string, StreamPart[]>();
  for (const part of parts) {
    if (part.type !== "reasoning-start" && part.type !== "reasoning-delta" && part.type !== "reasoning-end") continue;
    const block = open.get(part.id) ?? [];
    if (block.length === 0) blocks.push(block);
    block.push(part);
    if (part.type === "reasoning-end") open.delete(part.id);
    else open.set(part.id, block);
  }
  return new Set(blocks.filter((block) => block.some(isSigned)).flat());
}

/** `withoutReasoning` for a stream. Raw chunks go too: they repeat the reasoning in the provider's own form. */
export function revisedParts(parts: readonly StreamPart[], unsign: boolean): StreamPart[] {
  const signed = signedParts(parts);
  return parts.flatMap((part) => {
    if (signed.has(part)) return unsign ? [] : [part];
    if (part.type === "raw" || isReasoningFile(part)) return [];
    return [part.type === "error" ? part : withoutReasoning(part, unsign)];
  });
}
