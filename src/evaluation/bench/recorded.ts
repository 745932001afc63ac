import { loadBundle } from "../../bundle/load.js";
import type { ChatMessage } from "../../conversation/openai.js";
import { InputError, messageOf } from "../../errors.js";
import { Sandbox } from "../../sandbox/sandbox.js";
import { readEpisode } from "../episode.js";
import { readRecords } from "../records.js";
import type { Conversation, Workload } from "./samples.js";

export interface RecordedOptions {
  episodes: readonly string[];
  bundle: string;
  policy?: string;
  now?: string;
}

/** The user's own episodes. They stay in OpenAI's form, so that reading them is timed too. */
export async function recordedWorkload(options: RecordedOptions): Promise<Workload> {
  const sandbox = await Sandbox.open();
  const loading = loadBundle(options.bundle, { policy: options.policy, verifyCode: (code) => sandbox.verify(code) });
  const { policy, ...bundle } = await loading.finally(() => sandbox.close());
  if (!policy) throw new InputError(`${options.bundle} does not hold its policy: name the file with --policy`);

  const conversations: Conversation[] = [];
  for (const path of options.episodes) {
    for await (const record of readRecords(path)) {
      try {
        if ("problem" in record) throw new Error(record.problem);
        readEpisode(record.value);
        const { messages, now } = (Array.isArray(record.value) ? { messages: record.value } : record.value) as {
          messages: ChatMessage[];
          now?: string;
        };
        conversations.push({ messages, now: options.now ?? now ?? bundle.policyNow });
      } catch (cause) {
        throw new InputError(`${record.place}: ${messageOf(cause)}`, { cause });
      }
    }
  }
  return { name: options.episodes.join(", "), bundle: { ...bundle, policy }, conversations };
}
