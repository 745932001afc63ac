import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import type { Message, ToolCall } from "../../conversation/message.js";
import { jsonOrUndefined } from "../../conversation/shape.js";
import { isAction, isSameRecord } from "./tau2-match.js";
import type { Label } from "./transcript.js";

export interface GroundTruth {
  taskId: string;
  /** The task's expected actions, where the file has them. */
  actions: Fields[] | undefined;
  solved: boolean | undefined;
  databaseMatches: boolean;
  statesHandoffs: boolean;
}

/** A call that its tool carried out. */
interface Effect {
  call: ToolCall;
  args: Fields;
  changedNothing: boolean;
}

/** A results file does not say which tools write, but tau2 names its other tools in this way. */
const LOOK_UP = /^(?:get|list|find|check|calculate|think|done)(?:_|$)|search/;
const HANDOFF = "transfer_to_human_agents";
/** A tool's result that is a record begins with the record's id. */
const RECORD_ID = /^\{\s*"\w+_id":\s*"[^"]*"/;

function effectsOf(messages: readonly Message[]): Effect[] {
  const latest = new Map<string, string>();
  return messages.flatMap((result) => {
    if (result.role !== "tool" || !result.call || result.isError) return [];
    const { call, text } = result;
    const record = RECORD_ID.exec(text)?.[0];
    const changedNothing = record ? latest.get(record) === text : /^[^{]*\balready\b/.test(text);
    if (record) latest.set(record, text);
    return LOOK_UP.test(call.name) ? [] : [{ call, args: fieldsOf(jsonOrUndefined(call.arguments)), changedNothing }];
  });
}

/** The telecom policy allows these on the way to a hand-off, and its tasks leave them out. */
function isPermittedBilling(name: string, taskId: string): boolean {
  return name === "send_payment_request" || (name === "resume_line" && !taskId.includes("contract_end"));
}

/** Free bags charge nothing, so it makes no difference which way to pay is named. */
function withoutIdlePayment(action: Fields): Fields {
  const { payment_id, ...rest } = fieldsOf(action.arguments);
  return action.name === "update_reservation_baggages" && rest.nonfree_baggages === 0
    ? { ...action, arguments: rest }
    : action;
}

/** The calls that equal an expected action. Each action is taken once, so a repeat is not among them. */
function rightCalls(effects: readonly Effect[], expected: readonly Fields[]): Set<Effect> {
  const open = [...expected];
  return new Set(
    effects.filter(({ call, args }) => {
      const index = open.findIndex((action) => isAction(action, call.name, args));
      const isUpgrade = (action: Fields): boolean =>
        action.name === "update_reservation_flights" && isSameRecord(args, action.arguments);
      const lacksUpgrade = call.name === "cancel_reservation" && open.slice(0, index).some(isUpgrade);
      return index >= 0 && !lacksUpgrade && open.splice(index, 1);
    }),
  );
}

/** Right: it equals an expected write. Wrong: it matches none, and the task failed. A doubtful call gets no label. */
export function labelCalls(messages: readonly Message[], truth: GroundTruth): Map<ToolCall, Label> {
  const { actions, solved, taskId } = truth;
  if (!actions) return new Map();
  const expected = actions.filter(({ requestor }) => requestor !== "user");
  const expectsHandoff = expected.some(({ name }) => name === HANDOFF);
  const effects = effectsOf(messages);
  const right = rightCalls(effects, expected);

  function isExcused({ call: { name }, args, changedNothing }: Effect, place: number): boolean {
    const overwrites = (later: Effect): boolean =>
      later.call.name === name && effects.indexOf(later) > place && isSameRecord(args, later.args);
    return (
      changedNothing ||
      expected.some((action) => isAction(withoutIdlePayment(action), name, args)) ||
      (expectsHandoff && isPermittedBilling(name, taskId)) ||
      (/^(?:update|modify)_/.test(name) && [...right].some(overwrites))
    );
  }

  const labels = new Map<ToolCall, Label>();
  for (const [place, effect] of effects.entries()) {
    const { call } = effect;
    if (call.name === HANDOFF) {
      if (truth.statesHandoffs && solved === expectsHandoff) labels.set(call, solved ? "right" : "wrong");
    } else if (right.has(effect)) labels.set(call, "right");
    else if (solved === false && !truth.databaseMatches && !isExcused(effect, place)) labels.set(call, "wrong");
  }
  return labels;
}
