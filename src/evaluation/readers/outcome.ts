import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { InputError } from "../../errors.js";
import { idOf } from "./transcript.js";

/** tau2's own. */
const TOLERANCE = 1e-6;

export interface Outcome {
  taskId: string | undefined;
  /** Undefined when there is no reward, or the trial never ran. */
  solved: boolean | undefined;
  /** It stopped on a failure of the infrastructure, which says nothing about the agent. */
  neverRan: boolean;
}

/** The task and the reward of a tau2 simulation or of an episode. */
export function outcomeOf(record: Fields): Outcome {
  const reward = fieldsOf(record.reward_info).reward ?? record.reward ?? undefined;
  if (reward !== undefined && (typeof reward === "object" || reward === "" || Number.isNaN(Number(reward)))) {
    throw new InputError(`reward: expected a number, and got ${JSON.stringify(reward).slice(0, 40)}`);
  }
  const neverRan = record.termination_reason === "infrastructure_error";
  const isFull = Number(reward) >= 1 - TOLERANCE && Number(reward) <= 1 + TOLERANCE;
  const solved = neverRan || reward === undefined ? undefined : isFull;
  return { taskId: idOf(record.taskId ?? record.task_id), solved, neverRan };
}
