import { loadBundle } from "../../bundle/load.js";
import { readMessages } from "../../conversation/openai.js";
import { InputError } from "../../errors.js";
import { Sandbox } from "../../sandbox/sandbox.js";
import { readPlaced } from "../placed.js";
import { readTranscripts } from "../readers/transcripts.js";
import type { Conversation, Workload } from "./samples.js";

export interface RecordedOptions {
  episodes: readonly string[];
  bundle: string;
  bundleSha256?: string;
  policy?: string;
  now?: string;
}

/** The user's own episodes. They stay in OpenAI's form, so that reading them is timed too. */
export async function recordedWorkload(options: RecordedOptions): Promise<Workload> {
  const sandbox = await Sandbox.open();
  const loading = loadBundle(options.bundle, { ...options, verifyCode: (code) => sandbox.verify(code) });
  const { policy, ...bundle } = await loading.finally(() => sandbox.close());
  if (!policy) throw new InputError(`${options.bundle} does not hold its policy: name the file with --policy`);

  const conversations: Conversation[] = [];
  for await (const entry of readTranscripts(options.episodes)) {
    const record = readPlaced(entry, ({ messages, now, logged }) => {
      if (logged) throw new InputError("a decision log has no conversations to time");
      readMessages(messages);
      return { messages, now: options.now ?? now ?? bundle.policyNow };
    });
    if ("problem" in record) throw new InputError(`${record.place}: ${record.problem}`);
    conversations.push(record.value);
  }
  return { name: options.episodes.join(", "), bundle: { ...bundle, policy }, conversations };
}
