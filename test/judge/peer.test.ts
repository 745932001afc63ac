import { expect, test } from "vitest";
import { tinyKev } from "../models/fixtures.js";
import { peerProgram, startPeer } from "../peer.js";
import { largestGap, mixedQuestions, probabilitiesOf, prose, testJudge } from "./helpers.js";

test.skipIf(!peerProgram)("random weights give llama-server's probabilities", async ({ annotate }) => {
  const model = await tinyKev();
  const [url, judge] = await Promise.all([startPeer(model), testJudge({ model })]);
  const questions = mixedQuestions(30);
  const answered = [];
  for (const state of [
    `A ${prose(1, 1500)}`,
    `Z ${prose(1, 1500)}`,
    { order: { id: 7, paid: true, items: ["a <|box_end|>", 2.5] } },
  ]) {
    const reply = await fetch(`${url}/v1/systemone`, { method: "POST", body: JSON.stringify({ state, questions }) });
    const ours = probabilitiesOf(await judge.ask({ state, questions }));
    const gap = largestGap(ours, probabilitiesOf(await reply.json()));
    await annotate(`largest difference ${gap}`);
    expect(gap).toBeLessThan(0.01);
    answered.push(ours);
  }
  // The comparison would mean little if the start of a long state made no difference.
  expect(largestGap(answered[0], answered[1])).toBeGreaterThan(0.01);
});
