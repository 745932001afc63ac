import { applyEdits, format } from "jsonc-parser";
import { useState } from "preact/hooks";
import { shorten } from "../../../text.js";
import type { Row, Turn } from "../data.js";

const SHORT = 160;
/** Laying out takes time with the square of the length. */
const MAX_LAID_OUT = 50_000;

/** Indents JSON without parsing it, so that no digit, repeated key or escape changes. */
function laidOut(text: string): string {
  if (text.length > MAX_LAID_OUT || text.length < 80) return text;
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return applyEdits(text, format(text, undefined, { insertSpaces: true, tabSize: 2 }));
}

/** A long record or prompt shows its start, and the rest on request. */
function Folded({ text }: { text: string }) {
  const [isOpen, setIsOpen] = useState(false);
  if (text.length <= SHORT) return <pre>{text}</pre>;
  return (
    <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary class="cut">{isOpen ? "Fold" : shorten(text, SHORT)}</summary>
      {isOpen && <pre>{laidOut(text)}</pre>}
    </details>
  );
}

function speakerOf(turn: Turn): string {
  if (turn.role === "tool") return turn.isError ? "Error" : "Result";
  return { system: "System", user: "User", agent: "Agent" }[turn.role];
}

/** `proposed` is the index of the call under decision, or "reply" for the message's text. */
function Message({ turn, proposed }: { turn: Turn; proposed?: number | "reply" }) {
  const isRecord = turn.role === "tool" || turn.role === "system";
  return (
    <li class={`turn ${turn.role}`}>
      <span class="speaker">{speakerOf(turn)}</span>
      <div>
        {turn.role === "tool" && turn.tool && <small>from {turn.tool}</small>}
        {isRecord && <Folded text={turn.text} />}
        {!isRecord && turn.text && (
          <p class={proposed === "reply" ? "said proposed" : "said"} dir="auto">
            {turn.text}
          </p>
        )}
        {turn.role === "agent" &&
          turn.calls.map(({ name, arguments: args }, index) => (
            <div key={index} class={index === proposed ? "call proposed" : "call"}>
              <small>
                {index === proposed ? "proposes" : "calls"} <code>{name}</code>
              </small>
              {index === proposed ? <pre>{laidOut(args)}</pre> : <Folded text={args} />}
            </div>
          ))}
      </div>
    </li>
  );
}

function Turns({ turns }: { turns: Turn[] }) {
  return (
    <ol class="turns">
      {turns.map((turn, index) => (
        <Message key={index} turn={turn} />
      ))}
    </ol>
  );
}

export function Conversation({ row: { message, index }, turns }: { row: Row; turns: Turn[] }) {
  const [showsLater, setShowsLater] = useState(false);
  if (message === undefined)
    return <p class="muted">This is a record of the decision log, which keeps no conversation.</p>;
  const later = turns.slice(message + 1);
  return (
    <>
      <Turns turns={turns.slice(0, message)} />
      <ol class="turns">
        <Message turn={turns[message] as Turn} proposed={index ?? "reply"} />
      </ol>
      {later.length > 0 && (
        <details class="later" onToggle={({ currentTarget }) => setShowsLater(currentTarget.open)}>
          <summary>What came next in the recording, which the gate did not see</summary>
          {showsLater && <Turns turns={later} />}
        </details>
      )}
    </>
  );
}
