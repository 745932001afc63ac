import { createParser } from "eventsource-parser";
import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import type { JsonText } from "./json-text.js";

const DONE = "[DONE]";
/** Neither empty, a comment nor a valid field. Clients differ on such a line, as on one with a byte order mark. */
const ODD_LINE = /(?:^|[\r\n])(?![\r\n]|$|(?:data|event|id)?:|retry: ?\d+(?![^\r\n]))/;

export interface EventStream {
  events: JsonText[];
  done: boolean;
  /** Whether every client finds these events in the text, and no others. */
  regular: boolean;
}

/** Undefined if an event is not a JSON object, as when the stream was cut in the middle of one. */
export function readEvents(text: string, named: boolean): EventStream | undefined {
  const stream: EventStream = { events: [], done: false, regular: !ODD_LINE.test(text) };
  let ended = false;
  let broken = false;
  const parser = createParser({
    onEvent({ event, data }) {
      if (!data) return;
      if (stream.done) stream.regular = false;
      else if (data.startsWith(DONE)) stream.done = true;
      else {
        const value = jsonOrUndefined(data);
        if (!isRecord(value)) broken = true;
        else {
          stream.events.push({ text: data, value });
          if (ended || (named && event !== value.type)) stream.regular = false;
        }
      }
    },
  });
  parser.feed(text);
  // Some servers leave out the last empty line, and clients differ on whether that event counts.
  ended = true;
  parser.feed("\n\n");
  return broken ? undefined : stream;
}

export function writeEvent(json: string, name?: unknown): string {
  return `${name ? `event: ${name}\n` : ""}data: ${json.replace(/\r\n?|\n/g, "\ndata: ")}\n\n`;
}

export function writeEvents(events: readonly JsonText[], named: boolean): string {
  const written = events.map(({ text, value }) => writeEvent(text, named && value.type)).join("");
  return named ? written : written + writeEvent(DONE);
}
