import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { readGgufFileInfo } from "node-llama-cpp";
import { beforeAll, describe, expect, test } from "vitest";
import { answerOf, answersText, softmax } from "../../src/judge/format/answers.js";
import { renderRequest } from "../../src/judge/format/request.js";
import { parseExactJson } from "../../src/judge/json.js";
import { specialTokensOf } from "../../src/judge/llama/model-kind.js";
import { llamaRuntime } from "../../src/judge/llama/runtime.js";
import { KEV_WORD_SPLIT, kevReadout } from "../../src/judge/readout/kev.js";
import { concat } from "../../src/judge/tokens.js";
import { pullModel } from "../../src/models/hub/pull.js";
import { locateModel } from "../../src/models/store.js";
import { goldenVocabulary, tinyKev } from "../models/fixtures.js";
import { hasShared, sharedPath } from "../shared.js";
import { largestGap, testJudge } from "./helpers.js";

function casesOf(model) {
  if (!hasShared) return [];
  const text = readFileSync(sharedPath(`kev-goldens/${model}.json`), "utf8");
  const exact = parseExactJson(text).get("cases");
  return JSON.parse(text).cases.map((golden, i) => ({ ...golden, request: exact[i] }));
}

const small = casesOf("kev-0.8b");
const large = casesOf("kev-4b");

describe.skipIf(!hasShared)("Kev's reference cases", () => {
  let model;
  let readout;
  beforeAll(async () => {
    const { addon } = await llamaRuntime();
    model = await addon.loadModel({ path: await goldenVocabulary(), wordSplit: KEV_WORD_SPLIT, vocabularyOnly: true });
    const specialTokens = specialTokensOf(await readGgufFileInfo(await goldenVocabulary()));
    readout = await kevReadout(model, { temperatures: { noul: 1, choice: 1, score: 1 }, specialTokens });
    return () => model.close();
  });

  test("there are 11", () => expect(small.length + large.length).toBe(11));

  test.each([...small, ...large])("$id: text, token ids and output rows", async (golden) => {
    const { state, questions } = renderRequest(golden.request);
    expect(state).toBe(golden.rendered.state);
    expect(questions.map(({ instructions, options }) => [instructions, options.map(({ text }) => text)])).toEqual(
      golden.rendered.questions.map(({ instr, options }) => [instr, options]),
    );
    const ids = [...(await readout.encodeState(state))];
    const outputs = (await readout.encodeQuestions(questions)).map((branch) => {
      const start = ids.push(...readout.afterState);
      ids.push(...branch.tokens);
      return branch.outputs.map((at) => start + at);
    });
    expect(ids).toEqual(golden.ids);
    expect(outputs).toEqual(golden.opt_idx.map((options, i) => [...options, golden.decide_idx[i]]));
  });

  test.each(small)("$id: logits to response", async (golden) => {
    const { questions } = renderRequest(golden.request);
    const answers = Object.fromEntries(questions.map((q, i) => [q.id, answerOf(q, softmax(golden.logits[i]))]));
    expect(answers).toEqual(golden.response.answers);
    expect(await readout.countTokens(answersText(answers))).toBe(golden.response.usage.output_tokens);
  });

  test("a whole judge counts the input tokens as Kev does", async () => {
    const judge = await testJudge({ model: await tinyKev({ vocabulary: await goldenVocabulary() }) });
    for (const { request, response } of small) {
      const { usage, model } = await judge.ask(request);
      expect([model, usage.input_tokens]).toEqual([response.model, response.usage.input_tokens]);
    }
  });

  test("tokenizing line by line gives the tokens of the whole text", async () => {
    const piece = fc.constantFrom(
      "\n",
      "\n\n",
      "\r\n",
      " ",
      "  ",
      "\t",
      "a",
      "Word",
      "'s",
      "'",
      "7",
      ".",
      "- ",
      "é",
      "ก",
      "<think>",
      "</tool_call>",
      "<b>",
      "<",
      "😀",
    );
    const samples = await fc.sample(fc.array(piece, { maxLength: 30 }), { seed: 5, numRuns: 2000 });
    const texts = samples.map((pieces) => pieces.join(""));
    for (const text of texts) {
      expect([...(await readout.encodeState(text))].slice(1), JSON.stringify(text)).toEqual([
        ...concat(await model.tokenize([text], true)),
      ]);
    }
  });
});

describe.skipIf(!hasShared)("real Kev weights", () => {
  // The 4B's reference probabilities are raw, and Q8_0 is known to move a probability by up to 0.05.
  test.for([
    { id: "kev-0.8b", cases: small, temperature: 1, obtain: (id) => pullModel(id) },
    { id: "kev-4b", cases: large, temperature: 2.406050072164233, obtain: locateModel },
  ])(
    "$id gives the reference probabilities",
    { timeout: 1_800_000 },
    async ({ id, cases, temperature, obtain }, { skip }) => {
      await obtain(id).catch((error) => {
        // A download with the wrong hash is a failure.
        skip(
          /cannot be reached|answered 4|models pull/.test(error.message),
          `the weights cannot be had: ${error.message}`,
        );
        throw error;
      });
      const judge = await testJudge({ model: id });
      for (const { request, probs } of cases) {
        const { answers } = await judge.ask(request);
        const got = renderRequest(request).questions.flatMap(({ id, options }) => {
          const { noul, probabilities } = answers[id];
          return probabilities ? options.map(({ name }) => probabilities[name]) : [1 - noul, noul];
        });
        const expected = probs.flatMap((p) => softmax(p.map((share) => Math.log(share) / temperature)));
        expect(largestGap(got, expected)).toBeLessThan(0.05);
      }
    },
  );
});
