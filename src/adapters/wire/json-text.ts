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
  if (keys.length !== members.size || !keys.every((key) => members.get(key))) {
    return `{${keys.map((key) => `${JSON.stringify(key)}:${written(key)}`).join(",")}}`;
  }
  // Each edit copies the whole text, so there is none for a member that stays.
  const edits = keys
    .filter((key) => after[key] !== before[key])
    .map((key) => {
      const { offset, length } = members.get(key) as Node;
      return { offset: offset - node.offset, length, content: written(key) };
    });
  return applyEdits(sourceOf(text, node), edits);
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
