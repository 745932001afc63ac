import { call, exchange, messages, now, propose, refund, scratchFile } from "../gate/fixtures.js";

/**
 * An episode on the example's bundle. `hints` go into the user's last words, from which `hintedJudge` takes its answers.
 * An amount other than 204 breaks the derive code's check.
 */
export function episode(taskId, label, hints = {}, { amount = 204, rejected = false } = {}) {
  const result = { role: "tool", tool_call_id: "w", content: rejected ? "Error: refused" : "done" };
  return {
    taskId,
    now,
    messages: [...messages, hint(hints), propose(refund(amount, "w")), result],
    writeLabels: label ? [{ toolCallId: "w", label }] : [],
  };
}

export function handoffEpisode(taskId, solved, hints, proposal = propose(call("transfer_to_staff", {}, "h"))) {
  return {
    taskId,
    now,
    reward: Number(solved),
    messages: [hint(hints), ...exchange("get_order", { order_id: taskId }, "none"), proposal],
  };
}

const pairs = (hints) => Object.entries(hints).map(([id, probability]) => `${id}~${probability}`);
const hint = (hints) => ({ role: "user", content: `Yes. ${pairs(hints).join(" ")}` });

export const episodeFile = (episodes) =>
  scratchFile(episodes.map((each) => JSON.stringify(each)).join("\n"), "runs.jsonl");

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The answer is P(yes) as hinted in the state, else 0.5. The problem is always a refund. */
export function hintedAnswers({ state, questions }) {
  const hints = Object.fromEntries([...state.matchAll(/([\w.]+)~([\d.]+)/g)].map(([, id, p]) => [id, Number(p)]));
  const answer = (id, { type }) =>
    type === "noul"
      ? { type, noul: hints[id] ?? 0.5 }
      : { type, choice: "refund", confidence: 1, probabilities: { refund: 1, exchange: 0, other: 0 } };
  return { answers: Object.fromEntries(Object.entries(questions).map(([id, question]) => [id, answer(id, question)])) };
}

export function hintedJudge({ sha256 = undefined, delayOf = () => 0, ...info } = {}) {
  const asked = [];
  const ask = async (request, options) => {
    asked.push({ ...request, ...options });
    await new Promise((resolve) => setTimeout(resolve, delayOf(request)));
    return hintedAnswers(request);
  };
  return { info: { model: "hinted", ...info }, asked, ask, ...(sha256 && { sha256: async () => sha256 }) };
}
