import { asText, type Fields, fieldsOf, listOf } from "../../conversation/chat-builder.js";
import type { ChatMessage } from "../../conversation/openai.js";
import { InputError } from "../../errors.js";
import { outcomeOf } from "./outcome.js";
import { labelCalls } from "./tau2-labels.js";
import { idOf, stringOf, type Transcript } from "./transcript.js";

const CLOSING = /###(?:STOP|TRANSFER|OUT-OF-SCOPE)###/;

const hasCalls = ({ tool_calls }: Fields): boolean => Array.isArray(tool_calls) && tool_calls.length > 0;

/** For one outside a results file. Its calls, unlike OpenAI's, carry their names themselves. */
export function isSimulation(record: Fields): boolean {
  if ("reward_info" in record || "termination_reason" in record) return true;
  const messages = "task_id" in record && Array.isArray(record.messages) ? record.messages.map(fieldsOf) : [];
  return messages.some(({ tool_calls }) => Array.isArray(tool_calls) && "name" in fieldsOf(tool_calls[0]));
}

export function environmentOf(header: Fields): Fields {
  return fieldsOf(fieldsOf(header.info).environment_info);
}

function chatMessageOf(message: Fields, field: string): ChatMessage {
  const { role, content, id, tool_call_id, error } = message;
  if (role === "tool") return { role, content, tool_call_id: tool_call_id ?? id, is_error: error === true || null };
  const calls = listOf(message.tool_calls, field).map((call) => ({ id: call.id, function: call.function ?? call }));
  return { role: asText(role), content, tool_calls: calls };
}

/** What the agent saw: not the user's own calls and their results, nor the turn that ends the simulation. */
function agentsView(recorded: Fields[]): ChatMessage[] {
  const seen: ChatMessage[] = [];
  let caller: unknown;
  for (const [index, message] of recorded.entries()) {
    const field = `messages[${index}]`;
    if (message.role !== "tool") caller = hasCalls(message) ? message.role : undefined;
    const isClosing = message.role === "user" && index === recorded.length - 1 && CLOSING.test(asText(message.content));
    if (caller === "user" || isClosing) continue;
    const parts = message.tool_messages ? listOf(message.tool_messages, field) : [message];
    for (const part of parts) if (part.requestor !== "user") seen.push(chatMessageOf(part, field));
  }
  return seen;
}

function toolsOf(definitions: unknown): unknown {
  const listed = Object.entries(definitions ?? {});
  const tools = listed.map(([name, tool]) => (tool?.params ? { name, ...tool, parameters: tool.params } : tool));
  return tools.length > 0 ? tools : undefined;
}

const tasksOfFile = new WeakMap<Fields, Map<string | undefined, Fields>>();

/** The task's expected actions. Without the task, those that the reward was checked against; undefined with neither. */
function actionsOf(taskId: string | undefined, reward: Fields, header: Fields): Fields[] | undefined {
  const tasks = tasksOfFile.get(header) ?? new Map(listOf(header.tasks, "tasks").map((task) => [idOf(task.id), task]));
  tasksOfFile.set(header, tasks);
  const criteria = tasks.get(taskId)?.evaluation_criteria;
  if (criteria) return listOf(fieldsOf(criteria).actions, "evaluation_criteria.actions");
  if (!reward.action_checks) return undefined;
  return listOf(reward.action_checks, "reward_info.action_checks").map(({ action }) => fieldsOf(action));
}

export function readSimulation(simulation: Fields, header: Fields): Transcript {
  if (simulation.messages == null) {
    throw new InputError(simulation.ticks ? "a voice simulation has ticks, and no messages" : "it has no messages");
  }
  const environment = environmentOf(header);
  const { taskId, solved } = outcomeOf(simulation);
  const reward = fieldsOf(simulation.reward_info);
  const truth = {
    taskId: taskId ?? "",
    actions: actionsOf(taskId, reward, header),
    solved,
    databaseMatches: fieldsOf(reward.db_check).db_match === true,
    // Only telecom's tasks say whether a hand-off is due. Their ids begin with the kind of issue.
    statesHandoffs: /^telecom/.test(asText(environment.domain_name)) || /^\[\w+_issue\]/.test(taskId ?? ""),
  };
  return {
    messages: agentsView(listOf(simulation.messages, "messages")),
    tools: toolsOf(environment.tool_defs),
    id: idOf(simulation.id),
    taskId,
    solved,
    policy: stringOf(simulation.policy) ?? stringOf(environment.policy),
    label: (messages) => labelCalls(messages, truth),
  };
}
