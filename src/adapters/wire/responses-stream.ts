import { asText, type Fields, fieldsOf, listOf } from "../../conversation/chat-builder.js";
import type { StreamFormat } from "./wire.js";

const LAST_EVENT = /^response\.(completed|incomplete|failed)$/;

/** A stream tells of each call up to four times, and a client may act on any of them. */
function agree(events: readonly Fields[], output: Fields[]): boolean {
  const streamed = new Map<Fields, string>();
  for (const event of events) {
    if (listOf(fieldsOf(event.response).output, "the reply's output").length > 0) return false;
    const type = asText(event.type);
    if (!event.item && !type.startsWith("response.function_call")) continue;
    const final = output[Number(asText(event.output_index))];
    const told = event.item ? fieldsOf(event.item) : { ...final, id: event.item_id, name: event.name ?? final?.name };
    if (!final || ["type", "id", "call_id", "name", "namespace"].some((key) => told[key] !== final[key])) return false;
    if (final.type !== "function_call") continue;
    const args = event.delta ?? event.arguments ?? fieldsOf(event.item).arguments ?? "";
    if (!type.endsWith(".done")) streamed.set(final, `${streamed.get(final) ?? ""}${asText(args)}`);
    else if (args !== final.arguments) return false;
  }
  return [...streamed].every(([call, args]) => args === "" || args === call.arguments);
}

function partEvents(part: Fields, content_index: number): Fields[] {
  const [kind, field] = part.type === "refusal" ? ["refusal", "refusal"] : ["output_text", "text"];
  return [
    { type: "response.content_part.added", part: { ...part, [field]: "" } },
    { type: `response.${kind}.delta`, delta: part[field], logprobs: [] },
    { type: `response.${kind}.done`, [field]: part[field], logprobs: [] },
    { type: "response.content_part.done", part },
  ].map((event) => ({ ...event, content_index }));
}

/** The item as it starts, and the events that complete it. */
function split(item: Fields): [Fields, ...Fields[]] {
  const status = "in_progress";
  if (item.type === "message")
    return [{ ...item, status, content: [] }, ...listOf(item.content, "content").flatMap(partEvents)];
  if (item.type !== "function_call") return [item];
  return [
    { ...item, status, arguments: "" },
    { type: "response.function_call_arguments.delta", delta: item.arguments },
    { type: "response.function_call_arguments.done", name: item.name, arguments: item.arguments },
  ];
}

export const responsesStream: StreamFormat = {
  named: true,

  assemble(events) {
    const end = events.findIndex(({ type }) => LAST_EVENT.test(asText(type)));
    if (end < 0) return undefined;
    const [before, reply] = [events.slice(0, end), fieldsOf(events[end]?.response)];
    const listed = listOf(reply.output, "the reply's output");
    // Some servers do not repeat the items in the last event.
    const finished = before
      .filter(({ type }) => type === "response.output_item.done")
      .map(({ item }) => fieldsOf(item));
    const output = listed.length > 0 ? listed : finished;
    const regular = end === events.length - 1 && listed.length === output.length && agree(before, output);
    return { reply: { ...reply, output }, regular };
  },

  events(response) {
    const items = listOf(response.output, "output").flatMap((item, output_index) => {
      const [start, ...pieces] = split(item);
      return [
        { type: "response.output_item.added", output_index, item: start },
        ...pieces.map((piece) => ({ ...piece, output_index, item_id: item.id })),
        { type: "response.output_item.done", output_index, item },
      ];
    });
    const started = { ...response, status: "in_progress", output: [], output_text: undefined, usage: null };
    const last = `response.${asText(response.status)}`;
    return [
      { type: "response.created", response: started },
      { type: "response.in_progress", response: started },
      ...items,
      { type: LAST_EVENT.test(last) ? last : "response.completed", response },
    ].map((event, sequence_number) => ({ ...event, sequence_number }));
  },

  withUsage(event, usage) {
    return LAST_EVENT.test(asText(event.type)) ? { ...event, response: { ...fieldsOf(event.response), usage } } : event;
  },
};
