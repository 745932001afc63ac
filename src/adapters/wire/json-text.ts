import { applyEdits, type Node, parseTree } from "jsonc-parser";
import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { isRecord } from "../../conversation/shape.js";

/** JSON as it came, and what it means. */
export interface JsonText {
  text: string;
  value: Fields;
}

function sourceOf(text: string, { offset, length }: Node): string {
  return text.slice(offset, offset + length);
}

function writeList(text: string, node: Node, before: unknown[], after: unknown[]): string {
  const sources = new Map(node.children?.map((child, index) => [before[index], sourceOf(text, child)]));
  return `[${after.map((item) => sources.get(item) ?? JSON.stringify(item)).join(",")}]`;
}

function writeObject(text: string, node: Node, before: Fields, after: Fields): string {
  const members = new Map(node.children?.map(({ children = [] }) => [String(children[0]?.value), children[1]]));
  const keys = Object.keys(after).filter((key) => after[key] !== undefined);
  const written = (key: string): string => write(text, members.get(key), before[key], after[key]);
  const edits = keys.flatMap((key) => {
    const member = members.get(key);
    return member ? [{ offset: member.offset - node.offset, length: member.length, key }] : [];
  });
  if (edits.length !== keys.length || keys.length !== members.size) {
    return `{${keys.map((key) => `${JSON.stringify(key)}:${written(key)}`).join(",")}}`;
  }
  return applyEdits(
    sourceOf(text, node),
    edits.map(({ key, ...place }) => ({ ...place, content: written(key) })),
  );
}

function write(text: string, node: Node | undefined, before: unknown, after: unknown): string {
  if (node && after === before) return sourceOf(text, node);
  if (node && Array.isArray(before) && Array.isArray(after)) return writeList(text, node, before, after);
  if (node?.type === "object" && isRecord(after)) return writeObject(text, node, fieldsOf(before), after);
  return JSON.stringify(after);
}

/**
 * Writes `changed`, copying every part that it shares with the original. `JSON.stringify` would round long numbers
 * and reorder numeric keys, which alters arguments and misses prompt caches.
 */
export function rewrite({ text, value }: JsonText, changed: Fields): string {
  return changed === value ? text : write(text, parseTree(text), value, changed);
}
