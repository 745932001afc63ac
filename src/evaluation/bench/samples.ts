import type { Bundle } from "../../bundle/bundle.js";
import type { Policy } from "../../bundle/policy.js";
import { type ChatMessage, readMessages } from "../../conversation/openai.js";
import { readNow } from "../../conversation/time.js";
import { InputError } from "../../errors.js";
import { renderPrefix } from "../../gate/state/render.js";

export interface Shape {
  stateTokens: number;
  /** Of those, how many an ongoing conversation has gained since its last check. */
  newTokens: number;
  questions: number;
}

export interface Conversation {
  messages: readonly ChatMessage[];
  now: string | undefined;
}

/** The conversations to time, and the bundle that checks them. */
export interface Workload {
  name: string;
  bundle: Bundle & { policy: Policy };
  conversations: readonly Conversation[];
}

/** One check, with its measured shape. */
export interface Sample extends Shape, Conversation {
  proposal: ChatMessage;
  /** How many of the messages there were at the last check. */
  earlier: number;
}

export type CountTokens = (text: string) => Promise<number>;

/** The `count` writes nearest to a shape, each from another conversation so that no cache has seen it. */
export async function pickSamples(
  workload: Workload,
  shape: Shape,
  count: number,
  countTokens: CountTokens,
): Promise<Sample[]> {
  const distance = (sample: Shape): number =>
    (["stateTokens", "newTokens", "questions"] as const).reduce(
      (sum, key) => sum + Math.abs(sample[key] / shape[key] - 1),
      0,
    );
  const nearestFirst = (a: Shape, b: Shape): number => distance(a) - distance(b);
  let picked: Sample[] = [];
  for (const conversation of workload.conversations) {
    const [best] = (await samplesOf(conversation, workload.bundle, shape, countTokens)).sort(nearestFirst);
    if (best) picked = [...picked, best].sort(nearestFirst).slice(0, count);
  }
  if (picked.length < count) {
    throw new InputError(
      `this benchmark needs ${count} conversations with a write, and ${workload.name} has ${picked.length}`,
    );
  }
  return picked;
}

async function samplesOf(
  { messages, now }: Conversation,
  { policy, sortHints, writes }: Workload["bundle"],
  shape: Shape,
  countTokens: CountTokens,
): Promise<Sample[]> {
  const history = readMessages(messages);
  const context = { policy, sortHints, now: readNow(now) };
  const lengths: Promise<number>[] = [];
  const tokensBefore = (place: number): Promise<number> => {
    lengths[place] ??= renderPrefix(history.slice(0, place), context).then(({ text }) => countTokens(text));
    return lengths[place];
  };
  const samples: Sample[] = [];
  for (const [place, message] of history.entries()) {
    const [call, ...siblings] = message.role === "agent" ? message.calls : [];
    const questions = call && siblings.length === 0 && writes.get(call.name)?.questions.length;
    if (!questions) continue;
    const stateTokens = await tokensBefore(place);
    const miss = async (earlier: number): Promise<number> =>
      stateTokens - (await tokensBefore(earlier)) - shape.newTokens;
    let earlier = place;
    while (earlier > 0 && (await miss(earlier)) + (await miss(earlier - 1)) < 0) earlier--;
    const newTokens = stateTokens - (await tokensBefore(earlier));
    const proposal = messages[place] as ChatMessage;
    samples.push({ messages: messages.slice(0, place), proposal, now, earlier, stateTokens, newTokens, questions });
  }
  return samples;
}

/** All that a judge reads of a workload. A vocabulary learnt from it takes about as many tokens as Kev's would. */
export async function corpusOf({ bundle, conversations }: Workload): Promise<string> {
  const states: string[] = [];
  for (const { messages, now } of conversations) {
    states.push((await renderPrefix(readMessages(messages), { ...bundle, now: readNow(now) })).text);
  }
  const questions = [...bundle.writes.values()].flatMap((tool) => tool.questions.map(({ text }) => text));
  return [...new Set([...states, ...questions].flatMap((text) => text.split("\n")))].join("\n");
}
