import type { AgentMessage } from "../conversation/message.js";
import { callsOf } from "../conversation/message.js";
import { readNow } from "../conversation/time.js";
import { InputError } from "../errors.js";
import { type Episode, readEpisode } from "../evaluation/episode.js";
import { isMessage } from "../evaluation/readers/message-log.js";
import { formatVerdict } from "../gate/format.js";
import { EXIT } from "./exit-status.js";
import type { GateFlags } from "./gate-flags.js";
import { gateOptionsOf, readJsonFile, withGate } from "./open-gate.js";
import { printResult, tell } from "./output.js";

const STATUS = { pass: EXIT.done, flag: EXIT.flagged, error: EXIT.couldNotCheck };

function readConversation(value: unknown): { episode: Episode; proposal: AgentMessage } {
  if (Array.isArray(value) && Object(value[0]).messages) {
    throw new InputError("this is a list of conversations, and `check` takes one: use `kevgate replay`");
  }
  // JSON Lines with one line are no list.
  const episode = readEpisode(isMessage(value) ? [value] : value);
  const proposal = episode.messages.at(-1);
  if (proposal?.role !== "agent") throw new InputError("the last message must be the assistant's proposal");
  // Some loggers split a reply into its calls and its text. Checking the text alone would pass the calls.
  const reply = episode.messages.slice(
    episode.messages.findLastIndex(({ role }) => role === "user" || role === "tool") + 1,
  );
  const [skipped] = callsOf(reply.slice(0, -1));
  if (skipped) {
    throw new InputError(
      `the call of ${skipped.name} has no result, and only the last message is checked: put the whole reply in that one`,
    );
  }
  return { episode, proposal };
}

export async function runCheck(file: string, flags: GateFlags): Promise<number> {
  const { episode, proposal } = await readJsonFile(file, readConversation);
  // What the options say comes before what the file says of itself.
  const setting = {
    history: episode.messages.slice(0, -1),
    now: flags.now === undefined ? (episode.now ?? readNow()) : readNow(flags.now),
    tools: flags.tools === undefined ? episode.tools : undefined,
  };
  const verdict = await withGate(await gateOptionsOf(flags, [file]), (gate) => gate.checkRead(proposal, setting));
  printResult(flags, verdict, () => formatVerdict(verdict));
  if (verdict.calls.length === 0)
    tell("Nothing in the last message needs a check. `kevgate replay` checks the earlier ones.");
  return STATUS[verdict.outcome];
}
