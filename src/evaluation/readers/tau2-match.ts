import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { isRecord } from "../../conversation/shape.js";

/** Items may come in any order, and numbers as text. Fields that are not expected are ignored, as tau2's tools do. */
function agrees(expected: unknown, given: unknown): boolean {
  if (isRecord(expected)) return Object.entries(expected).every(([key, item]) => agrees(item, fieldsOf(given)[key]));
  if (typeof expected === "number" && typeof given === "string") return given !== "" && Number(given) === expected;
  if (!Array.isArray(expected)) return (expected ?? null) === (given ?? null);
  if (!Array.isArray(given) || given.length !== expected.length) return false;
  const left = [...given];
  return expected.every((item) => {
    const index = left.findIndex((other) => agrees(item, other));
    return index >= 0 && left.splice(index, 1);
  });
}

/** Which item replaces which is no matter of order. */
function paired(args: Fields): Fields {
  const { item_ids, new_item_ids } = args;
  if (!Array.isArray(item_ids) || !Array.isArray(new_item_ids)) return args;
  return { ...args, item_ids: item_ids.map((id, index) => ({ id, replacement: new_item_ids[index] })) };
}

/** Whether a call is one of a task's expected actions. */
export function isAction(action: Fields, name: string, args: Fields): boolean {
  const { compare_args: only } = action;
  const compared = Object.entries(fieldsOf(action.arguments)).filter(
    ([key]) => !Array.isArray(only) || only.includes(key),
  );
  return action.name === name && agrees(paired(Object.fromEntries(compared)), paired(args));
}

/** Whether two calls' arguments name the same reservation, order, line or, failing those, user. */
export function isSameRecord(first: unknown, second: unknown): boolean {
  const key = ["reservation_id", "order_id", "line_id", "user_id"].find((field) => field in fieldsOf(first));
  return key !== undefined && fieldsOf(first)[key] === fieldsOf(second)[key];
}
