// What reads a model's replies, the requests to a judge, and the files that remember either.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { objectIn } from "../../src/compiler/llm/asker.js";

import { Lock } from "../../src/compiler/output/lock.js";
import { AnswerStore } from "../../src/evaluation/replay/answer-store.js";
import { YES_NO } from "../../src/judge/format/question-text.js";
import { renderRequest } from "../../src/judge/format/request.js";
import { labelProbabilities } from "../../src/judge/remote/label-probabilities.js";
import { statedAnswer } from "../../src/judge/remote/stated-answer.js";
import { sum } from "../../src/sum.js";
import { type Target, target } from "./mutator.js";

const scratch = mkdtempSync(join(tmpdir(), "kevgate-fuzz-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const STORE = join(scratch, "answers.jsonl");
const STATES = Array.from({ length: 100 }, (_, index) => `state ${index}`);

const ANSWERS = [{ code: "f() {\n```\n}", lines: [1] }];
const PROSE = ["Here it is:", "", "That is all."];
const LOCKS = [
  {
    format: 1,
    policy: "a",
    background: "1",
    items: { f: "b" },
    outlines: { f: { prompt: "c", shown: [], made: ["d"] } },
  },
];
const REQUESTS = [
  { state: { a: [1.5, "b"] }, questions: { q: { type: "noul", instructions: "Is it?", criteria: { true: "x" } } } },
  { state: "a", questions: { q: { type: "choice", criteria: { a: null } }, r: { type: "score", criteria: ["low"] } } },
];

export const replyTargets: Record<string, Target> = {
  "compiler-answers": target(
    (m) => {
      const value = m.value(ANSWERS);
      const prose = (): string => m.text(PROSE, ["{", "}", "{a}", "\n", "`"]);
      const text = `${m.pick(["", "<think>{a}</think>"])}${prose()}\n\`\`\`json\n${JSON.stringify(value, null, m.below(2))}\n\`\`\`\n${prose()}`;
      return m.random() < 0.5 ? { text, value } : { text: m.text([text], ["```", "{", "}", "</think>"]) };
    },
    ({ text, value }) => {
      let found: unknown;
      try {
        found = objectIn(text);
      } catch (error) {
        // The model is told this one, and asked again.
        if (!(error instanceof SyntaxError)) throw error;
      }
      if (value && text.match(/(?:^|>) *```/gm)?.length === 2) assert.deepEqual(found, value);
      return found !== undefined;
    },
  ),

  "compile-records": target(
    (m) => JSON.stringify(m.value(LOCKS)),
    (text) => new Lock(text, []).outlineFor("f", "a prompt"),
  ),

  "judge-requests": target((m) => m.value(REQUESTS), renderRequest),

  "judge-replies": target(
    (m) =>
      m.text(
        ["Yes", "**No**, as it is late.", "<think>No</think>\nThe answer is: yes."],
        ["Yes", "No", "\n", ". ", "<think>"],
      ),
    (text) => {
      const answer = statedAnswer({ text, isCut: false }, YES_NO);
      if (!answer) return false;
      assert.ok(answer.tail.toLowerCase().startsWith(answer.label.toLowerCase()));
      const tokens = text
        .split(/\b/)
        .map((token) => ({ token, logprob: -0.1, top_logprobs: [{ token: "No", logprob: -3 }] }));
      assert.ok(Math.abs(sum(labelProbabilities(answer, YES_NO, tokens)) - 1) < 1e-9);
    },
  ),

  "stored-answers": {
    batch: STATES.length,
    ...target(
      (m) =>
        STATES.map((state) => {
          const entry = { version: 1, state, answers: { q: [0.5] }, ms: 1, atOnce: 1 };
          return m.random() < 0.5 ? JSON.stringify(m.value([entry])) : m.text([JSON.stringify(entry)]);
        }),
      async (lines) => {
        writeFileSync(STORE, [...lines, '{"version":1,"text":"last","tokens":7}'].join("\n"));
        const store = await AnswerStore.open(STORE);
        const answers = STATES.map((state) => store.answer(state, "q")).filter((answer) => answer !== undefined);
        assert.equal(store.tokens("last"), 7);
        assert.ok(answers.flat().every((probability) => probability >= 0 && probability <= 1));
        return answers.length;
      },
    ),
  },
};
