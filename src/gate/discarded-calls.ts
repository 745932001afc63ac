import { randomUUID } from "node:crypto";
import { isRecord, jsonOrUndefined } from "../conversation/shape.js";

/** Gives each discarded call an id of its own to be answered by. Nine letters and digits suit every provider. */
export function distinctIds(): (id: unknown) => unknown {
  const taken = new Set<unknown>();
  return (id) => {
    const distinct = id && !taken.has(id) ? id : `k${randomUUID().slice(0, 8)}`;
    taken.add(distinct);
    return distinct;
  };
}

/** Servers that parse the arguments of earlier calls refuse a request in which they are no JSON object. */
export function parsableArguments(args: unknown): string {
  const text = typeof args === "string" ? args : JSON.stringify(args ?? {});
  return isRecord(jsonOrUndefined(text)) ? text : "{}";
}
