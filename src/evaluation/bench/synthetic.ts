// A made-up equipment rental desk, with the proportions of a real support conversation: a third policy, and most of
// the rest records from tools. Only its size matters.
import type { WriteTool } from "../../bundle/bundle.js";
import { parsePolicy } from "../../bundle/policy.js";
import { type ChatMessage, readMessages } from "../../conversation/openai.js";
import { readNow } from "../../conversation/time.js";
import { renderPrefix } from "../../gate/state/render.js";
import type { Conversation, CountTokens, Shape, Workload } from "./samples.js";

const NOW = "2030-06-10T09:00:00Z";
const MAX_POLICY_TOKENS = 1600;
const ITEMS = ["ladder", "generator", "trailer", "projector", "canoe", "pressure washer", "tent", "floor sander"];
const DEPOTS = ["harbour", "north", "airport", "market", "riverside"];
const TOPICS = ["the new return date", "the extra charge", "the depot", "the deposit", "the payment card"];
const ASKS = [
  "Did the user agree to TOPIC?",
  "Did the agent state TOPIC for rental {rental_id} before the user said yes?",
  "Does TOPIC in the call match what the user asked for in the conversation?",
];
const DERIVE = `function derive(args, { results }) {
  const rentals = results.map((result) => result.json).filter((record) => record?.rental_id);
  const total = rentals.reduce((sum, rental) => sum + rental.daily_rate, 0);
  return { facts: ["The user has " + rentals.length + " rentals, which cost " + total + " a day."], violations: [] };
}`;

const cycle = <T>(list: readonly T[], index: number): T => list[index % list.length] as T;
const rentalId = (seed: number): string => `R${(seed * 7919) % 99_991}`;
const clause = (n: number): string =>
  `- A ${cycle(ITEMS, n)} from the ${cycle(DEPOTS, n)} depot may be kept for ${3 + (n % 11)} days. Before extending it, the agent must confirm ${cycle(TOPICS, n + 2)} with the user.`;
const question = (n: number): string => cycle(ASKS, n).replace("TOPIC", cycle(TOPICS, n));
const toolCall = (id: string, name: string, args: object): ChatMessage => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
});

function exchange(seed: number): ChatMessage[] {
  const [item, depot, id] = [cycle(ITEMS, seed), cycle(DEPOTS, seed), rentalId(seed)];
  const day = (offset: number): string => `2030-06-${10 + ((seed + offset) % 19)}`;
  const record = {
    rental_id: id,
    item,
    depot,
    status: "active",
    due: day(0),
    daily_rate: 12 + (seed % 40),
    payments: [1, 2].map((n) => ({
      card: `card_${(seed * n * 31) % 9973}`,
      amount: 40 * n + (seed % 9),
      settled: n === 1,
    })),
  };
  return [
    { role: "user", content: `Could you look at rental ${id} as well? I may need that ${item} for a few days longer.` },
    toolCall(id, "get_rental", { rental_id: id }),
    { role: "tool", tool_call_id: id, content: JSON.stringify(record) },
    { role: "assistant", content: `Your ${item} is due back at the ${depot} depot on ${day(0)}. Shall I extend it?` },
  ];
}

/** `firstSeed` keeps these conversations apart from any that a peer has cached. */
export async function syntheticWorkload(
  shape: Shape,
  count: number,
  firstSeed: number,
  countTokens: CountTokens,
): Promise<Workload> {
  const clauses = Math.ceil(Math.min(shape.stateTokens / 3, MAX_POLICY_TOKENS) / (await countTokens(clause(0))));
  const policy = parsePolicy(Array.from({ length: clauses }, (_, n) => clause(n)).join("\n"));
  const questions = Array.from({ length: shape.questions }, (_, n) => ({
    id: `q${n}`,
    text: question(n),
    badIf: "no" as const,
    lines: [1],
  }));
  const tool: WriteTool = {
    arguments: ["rental_id"],
    questions,
    rule: { operator: "and", operands: questions.map(({ id }) => id) },
    code: [{ file: "extend_rental.js", code: DERIVE }],
  };
  const bundle = {
    name: "rentals",
    hash: policy.sha256,
    policy,
    policyNow: NOW,
    timeZone: undefined,
    roles: new Map([
      ["get_rental", "read"],
      ["extend_rental", "write"],
    ] as const),
    writes: new Map([["extend_rental", tool]]),
    sortHints: new Map(),
  };

  const context = { policy, sortHints: bundle.sortHints, now: readNow(NOW) };
  const tokensOf = async (messages: ChatMessage[]): Promise<number> =>
    countTokens((await renderPrefix(readMessages(messages), context)).text);
  const exchanges = (seed: number, length: number): ChatMessage[] =>
    Array.from({ length }, (_, n) => exchange(seed + n)).flat();
  const empty = await tokensOf([]);
  const length = Math.max(
    1,
    Math.round((shape.stateTokens - empty) / (((await tokensOf(exchanges(0, 20))) - empty) / 20)),
  );
  const conversations = Array.from({ length: count }, (_, n): Conversation => {
    const seed = firstSeed + n * (length + 1);
    const write = {
      rental_id: rentalId(seed + length - 1),
      due: "2030-06-29",
      depot: cycle(DEPOTS, n),
      card: `card_${n}`,
      extra_charge: 84,
    };
    return {
      messages: [
        ...exchanges(seed, length),
        { role: "user", content: "Yes, please." },
        toolCall("w", "extend_rental", write),
      ],
      now: NOW,
    };
  });
  return { name: "synthetic conversations", bundle, conversations };
}
