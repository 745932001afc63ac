import { asText, type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { jsonOrUndefined } from "../../conversation/shape.js";

interface Call extends Fields {
  id: unknown;
  function: { name: string; arguments: string };
}

function isWhole(args: string): boolean {
  return args.trimEnd().endsWith("}") && jsonOrUndefined(args) !== undefined;
}

/** Whether a named piece starts another call, although it is numbered like `call`. */
function startsAnother(call: Call, id: unknown, name: string, args: string): boolean {
  if (id && call.id) return id !== call.id;
  return (name !== call.function.name || args.trimStart().startsWith("{")) && isWhole(call.function.arguments);
}

/**
 * Joins the pieces of streamed calls. OpenAI numbers calls from 0 and names each once. Other servers give no number or
 * the same to all, start at 1, repeat or split the name, or send the arguments as an object.
 */
export class StreamedCalls {
  readonly calls: Call[] = [];
  /** Whether the pieces came as OpenAI sends them. */
  regular = true;
  readonly #byIndex = new Map<unknown, Call>();

  add({ index, id, type, function: fn, ...rest }: Fields): void {
    const { name: givenName, arguments: given } = fieldsOf(fn);
    const name = asText(givenName ?? "");
    const args = typeof given === "string" ? given : given == null ? "" : JSON.stringify(given);
    const earlier = this.#find(index, id);
    const call = earlier && !(name && startsAnother(earlier, id, name, args)) ? earlier : this.#open(id);
    this.#byIndex.set(index, call);

    const isPlain = call === earlier ? !name && (!id || id === call.id) : Boolean(name && type);
    this.regular &&= isPlain && typeof index === "number" && this.calls[index] === call && args === (given ?? "");

    Object.assign(call, rest, type ? { type } : {});
    call.id ||= id;
    if (name !== call.function.name) call.function.name += name;
    call.function.arguments += args;
  }

  #find(index: unknown, id: unknown): Call | undefined {
    if (index != null) return this.#byIndex.get(index);
    return (id ? this.calls.findLast((call) => call.id === id) : undefined) ?? this.calls.at(-1);
  }

  #open(id: unknown): Call {
    const call = { id, type: "function", function: { name: "", arguments: "" } };
    this.calls.push(call);
    return call;
  }
}
