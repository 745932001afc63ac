import { randomBytes } from "node:crypto";
import { type Fields, fieldsOf, listOf } from "../../conversation/chat-builder.js";
import { fromResponses, isProviderItem, itemsOf, responsesProposal } from "../../conversation/responses.js";
import { InputError } from "../../errors.js";
import { distinctIds, parsableArguments } from "../../gate/discarded-calls.js";
import { chatWire } from "./chat.js";
import { responsesStream } from "./responses-stream.js";
import { type Feedback, REMOTE_MCP, type Wire } from "./wire.js";

const STORED = "the gate cannot read what the provider stores; send the whole conversation as input";
const REFUSED_OPTIONS = {
  previous_response_id: STORED,
  conversation: STORED,
  prompt: "the gate cannot read a stored prompt's messages and tools; send them in the request",
  background: "the reply would be fetched later, unchecked",
};
/** Tools that the caller runs, or that call the caller's, in a form other than a function call. */
const UNCHECKABLE_TOOL = /^(custom|computer\w*|(local_)?shell|apply_patch|programmatic_tool_calling)$/;

const outputOf = (reply: Fields): Fields[] => listOf(reply.output, "the reply's output");
const isReasoning = (item: Fields): boolean => item.type === "reasoning";
const newId = (prefix: string): string => `${prefix}_${randomBytes(24).toString("hex")}`;

function functionsIn(tools: unknown): Fields[] {
  return listOf(tools, "tools").flatMap((tool) => {
    if (UNCHECKABLE_TOOL.test(String(tool.type)) || tool.execution === "client") {
      throw new InputError(`tools: the calls of a ${tool.type} tool cannot be checked; offer it as a function`);
    }
    if (tool.type === "mcp") throw new InputError(`tools: ${REMOTE_MCP}`);
    if (tool.type === "namespace") return functionsIn(tool.tools);
    return tool.type === "function" ? [tool] : [];
  });
}

/** The provider knows by an item's id which reasoning led to it, and refuses the one without the other. */
function withoutReasoning(reply: Fields): Fields {
  const items = outputOf(reply);
  if (!items.some(isReasoning)) return reply;
  const output = items.flatMap((item, index) => {
    if (isProviderItem(item)) return [item];
    if (!isReasoning(item)) return [{ ...item, id: newId(item.type === "message" ? "msg" : "fc") }];
    // An item of the provider's own has to keep its id, and so its reasoning, if not the readable part.
    const next = items.slice(index).find((later) => !isReasoning(later));
    return isProviderItem(next) ? [{ ...item, summary: [], content: undefined }] : [];
  });
  return { ...reply, output };
}

function answered(output: Fields[], { results, userMessage }: Feedback): Fields[] {
  const idFor = distinctIds();
  const items = output.map((item) =>
    item.type === "function_call"
      ? { ...item, call_id: idFor(item.call_id), arguments: parsableArguments(item.arguments) }
      : item,
  );
  const answers = items
    .filter((item) => item.type === "function_call")
    .map(({ call_id }, index) => ({ type: "function_call_output", call_id, output: results[index] }));
  return [...items, ...(userMessage ? [{ role: "user", content: userMessage }] : answers)];
}

function relaxed(choice: unknown): unknown {
  if (fieldsOf(choice).type === "allowed_tools") return { ...fieldsOf(choice), mode: "auto" };
  return choice == null || choice === "none" ? choice : "auto";
}

export const responsesWire: Wire = {
  stream: responsesStream,
  withoutReasoning,
  error: chatWire.error,

  conversation(request) {
    for (const [option, why] of Object.entries(REFUSED_OPTIONS)) {
      if (request[option]) throw new InputError(`${option}: ${why}`);
    }
    if (fieldsOf(request.multi_agent).enabled) throw new InputError("multi_agent: the gate cannot read the subagents");
    if (listOf(request.context_management, "context_management").length > 0) {
      throw new InputError("context_management: the gate cannot read a compacted conversation");
    }
    const loaded = itemsOf(request.input).filter(
      ({ type }) => type === "additional_tools" || type === "tool_search_output",
    );
    const tools = [request, ...loaded].flatMap((holder) => functionsIn(holder.tools));
    return { messages: fromResponses(request), tools: tools.length > 0 ? tools : undefined };
  },

  retry(request, discarded, feedback) {
    const isLost = (item: Fields): boolean => isReasoning(item) && request.store === false && !item.encrypted_content;
    const output = outputOf(outputOf(discarded).some(isLost) ? withoutReasoning(discarded) : discarded);
    const kept = output.filter((item, index) => !isLost(item) && !(isReasoning(item) && index === output.length - 1));
    return {
      ...request,
      input: [...itemsOf(request.input), ...answered(kept, feedback)],
      tool_choice: relaxed(request.tool_choice),
    };
  },

  proposal(reply) {
    if (!Array.isArray(reply.output)) throw new InputError("the reply has no list of output, and cannot be checked");
    return responsesProposal(reply.output);
  },

  plain(reply, text) {
    const content = [{ type: "output_text", text, annotations: [], logprobs: [] }];
    return {
      ...reply,
      status: "completed",
      error: null,
      incomplete_details: null,
      output: [{ id: newId("msg"), type: "message", role: "assistant", status: "completed", content }],
      output_text: reply.output_text === undefined ? undefined : text,
    };
  },
};
