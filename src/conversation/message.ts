export interface ToolCall {
  /** May be empty or repeated: providers do both. */
  id: string;
  name: string;
  /** As the agent wrote them, which need not be valid JSON. */
  arguments: string;
}

export interface TextMessage {
  role: "system" | "user";
  text: string;
}

export interface AgentMessage {
  role: "agent";
  text: string;
  calls: readonly ToolCall[];
}

export interface ToolResult {
  role: "tool";
  text: string;
  isError: boolean;
  /** The very object that an earlier message holds. Absent when the history was cut before the call. */
  call: ToolCall | undefined;
}

/** The one message model that every reader produces and the gate works on. */
export type Message = TextMessage | AgentMessage | ToolResult;

/** In characters, with the arguments of its calls. */
export function lengthOf(message: Message): number {
  const calls = message.role === "agent" ? message.calls : [];
  return calls.reduce((length, call) => length + call.arguments.length, message.text.length);
}

export function callsOf(messages: readonly Message[]): ToolCall[] {
  return messages.flatMap((message) => (message.role === "agent" ? message.calls : []));
}
