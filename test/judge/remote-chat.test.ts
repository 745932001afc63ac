import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DownloadError, standInModel } from "../../scripts/stand-in.js";
import { LETTERS, YES_NO } from "../../src/judge/format/question-text.js";
import { openingOf } from "../../src/judge/remote/chat.js";
import { statedAnswer } from "../../src/judge/remote/stated-answer.js";
import { peerProgram, startPeer } from "../peer.js";
import { largestGap, mixedQuestions, probabilitiesOf, testJudge } from "./helpers.js";
import { CHAT, chatModel, completion, mockJudge, testRemoteJudge, tokenOf, YES_OR_NO } from "./remote-mocks.js";

const model = chatModel({ logprobs: true });
const yesOf = async (judge) => (await judge.ask(YES_OR_NO)).answers.q.noul;
const replying = async (content, options?) => (await mockJudge(() => completion(content, options), CHAT)).judge;

describe("reading a reply", () => {
  const read = (text, labels, isCut = false) => statedAnswer({ text, isCut }, labels)?.label;

  test.each([
    ["Yes", "Yes"],
    [" no.\r\n", "No"],
    ["**YES**", "Yes"],
    ["No, the user never asked. No refund is due.", "No"],
    ["Yes - it is broken", "Yes"],
    ["**Answer:** No", "No"],
    ["It arrived broken.\n\nYes", "Yes"],
    ["No one asked. Therefore, the answer is **No**.", "No"],
    ["<think>Yes. Wait.</think>\n\nNo", "No"],
    ["Yes, maybe.\n</think>No", "No"],
    ["<|channel|>analysis<|message|>No.<|end|><|channel|>final<|message|>Yes", "Yes"],
    ["$\\boxed{No}$", "No"],
    ...[
      "",
      "Maybe",
      "No one can tell.",
      "No-one knows",
      "Nothing",
      "Yes and no.",
      "Yes/No",
      "Yes?",
      "Yes, and no.",
      "Yes\nNo",
    ].map((text) => [text, undefined]),
    ["Yes, they asked. But it is too late. The answer is no.", undefined],
    ["I cannot say yes, or no.", undefined],
    ["<think>It is broken.\nYes", undefined],
  ])("%j is %s", (text, label) => expect(read(text, YES_NO)).toBe(label));

  test.each([
    ["B", "B"],
    ["B. returns: damaged goods", "B"],
    ["(C)", "C"],
    ["Option A: billing", "A"],
    ["A refund is due.\nB. returns", "B"],
    ...["A refund is due", "A, B", "A or B", "A. billing\nB. returns", "D", "a", "A.M."].map((text) => [
      text,
      undefined,
    ]),
  ])("%j is option %s", (text, label) => expect(read(text, LETTERS.slice(0, 3))).toBe(label));

  test("a reply that was cut off counts by its start alone", () => {
    expect(read("Yes, since the", YES_NO, true)).toBe("Yes");
    expect(read("Let me see.\nNo", YES_NO, true)).toBeUndefined();
  });

  test("no thinking changes the answer after it", async () => {
    const thought = fc.array(fc.constantFrom("Yes", "No", ". ", "\n", "Answer: ", "<think>", "</think>", "**"));
    const holds = (pieces, label) => read(`<think>${pieces.join("")}</think>${label}`, YES_NO) === label;
    await fc.assert(fc.property(thought, fc.constantFrom(...YES_NO), holds), { seed: 1 });
  });

  test.each([["It depends."], [null]])("%j is an error, whatever the logprobs", async (content) => {
    const judge = await replying(content, { tokens: [tokenOf("It", { It: 0.6, Yes: 0.39, No: 0.01 })] });
    await expect(yesOf(judge)).rejects.toThrow("its reply to the question q names no single answer");
  });
});

describe("probabilities", () => {
  const yes = tokenOf("Yes", { Yes: 0.8, No: 0.2 });
  const no = tokenOf("No", { No: 0.9, Yes: 0.1 });
  const plain = (...tokens) => tokens.map((token) => tokenOf(token));

  test.each([
    ["spellings add up", "Yes", [tokenOf("Yes", { Yes: 0.5, " yes": 0.1, ĠNo: 0.2, Not: 0.2 })], 0.75],
    ["markup comes first", "**Yes**", [...plain("**"), yes, ...plain("**", "<|im_end|>", "")], 0.8],
    ["thinking is in the text", "<think>No</think>Yes", [...plain("<think>"), no, ...plain("</think>"), yes], 0.8],
    ["thinking is in the tokens only", "Yes", [tokenOf("Yes"), no, ...plain("</think>", "\n"), yes], 0.8],
    ["the label comes again", "Yes. Yes, é", [yes, ...plain(".", " Yes", ",", " \\xc3", "\\xa9")], 0.8],
    ["the other label is not listed", "No", [tokenOf("No", { No: 0.99, Not: 0.001 })], 0.001],
    ["only the answer is listed", "No", [{ ...tokenOf("No", { No: 0.6 }), top_logprobs: [] }], 0.4],
    ["a logprob is null", "No", [tokenOf("No", { No: 1, Yes: 0 })], 0],
    ["the tokens are of another text", "No", [yes], 0],
    ["there are no logprobs", "Yes", undefined, 1],
    [
      "the content is in parts",
      [
        { type: "thinking", text: "Yes." },
        { type: "text", text: "No" },
      ],
      undefined,
      0,
    ],
  ])("where %s", async (_, content, tokens, expected) => {
    expect(await yesOf(await replying(content, { tokens }))).toBe(expected);
  });

  test("go to the options in their order, and past Z to the answer alone", async () => {
    const choice = (count) => ({
      type: "choice",
      criteria: Object.fromEntries(Array.from({ length: count }, (_, i) => [`o${i}`, null])),
    });
    const judge = await replying("B", { tokens: [tokenOf("B", { B: 0.5, C: 0.3, A: 0.2 })] });
    const { answers, usage } = await judge.ask({ state: "", questions: { few: choice(3), many: choice(30) } });
    expect(answers.few).toMatchObject({ choice: "o1", probabilities: { o0: 0.2, o1: 0.5, o2: 0.3 } });
    expect(answers.many).toMatchObject({ choice: "o1", probabilities: { o1: 1, o2: 0 } });
    expect(usage).toEqual({ input_tokens: 20, output_tokens: 4 });
  });
});

describe("servers", () => {
  const refusal = (status, message) => ({ status, body: { error: { message } } });
  const parametersOf = ({ body: { model, messages, ...parameters } }) => parameters;

  test("a reasoning model's refusals and need to think are learnt once", async () => {
    const { judge, calls } = await mockJudge(({ body }) => {
      if ("max_tokens" in body) return refusal(400, "Send max_completion_tokens in place of max_tokens");
      if ("logprobs" in body) return refusal(403, "This model gives no Logprobs");
      if ("temperature" in body) return refusal(422, "temperature must be 1");
      return body.max_completion_tokens < 500 ? completion("", { finish: "length" }) : completion("No");
    }, CHAT);
    expect(await yesOf(judge)).toBe(0);
    calls.length = 0;
    expect(await yesOf(judge)).toBe(0);
    expect(calls.map(parametersOf)).toEqual([{ max_completion_tokens: 8192 }]);
  });

  test("a lower limit on top_logprobs keeps the logprobs", async () => {
    const { judge } = await mockJudge(
      (call) => (call.body.top_logprobs > 5 ? refusal(400, "at most 5 logprobs") : model(call)),
      CHAT,
    );
    expect(await yesOf(judge)).toSatisfy((p) => p > 0 && p < 1);
  });

  test("an error that only names the parameters is reported, and costs no later call its logprobs", async () => {
    const { judge, calls } = await mockJudge(
      (call) =>
        call.raw.includes("long") ? refusal(400, "too long for max_tokens, temperature, logprobs") : model(call),
      CHAT,
    );
    await expect(judge.ask({ ...YES_OR_NO, state: "long" })).rejects.toThrow("status 400: too long");
    await yesOf(judge);
    expect(parametersOf(calls.at(-1))).toEqual({ max_tokens: 32, temperature: 0, logprobs: true, top_logprobs: 20 });
  });

  test("thinking without end is an error", async () => {
    const { judge, calls } = await mockJudge(() => completion("<think>Yes. Or", { finish: "length" }), CHAT);
    await expect(yesOf(judge)).rejects.toThrow("reached the token limit without an answer");
    expect(calls).toHaveLength(2);
  });

  test("one question goes first, then four at a time, and all start with the state", async () => {
    let open = 0;
    const openAtStart = [];
    const { judge, calls } = await mockJudge(async (call) => {
      openAtStart.push(open++);
      await sleep(50);
      open--;
      return model(call);
    }, CHAT);
    await judge.ask({ state: { order: 7 }, questions: mixedQuestions(12) });
    expect(openAtStart.slice(0, 2)).toEqual([0, 0]);
    expect(Math.max(...openAtStart)).toSatisfy((others) => others > 0 && others < 4);
    expect(calls.map(({ body }) => body.messages[0].content.split("\n\nQuestion: ")[0])).toEqual(
      Array(12).fill(openingOf("order: 7")),
    );
  });

  test("one failed question stops the others", async () => {
    const { judge, calls } = await mockJudge((call, n) => (n === 0 ? model(call) : n === 4 && completion("Hm")), CHAT);
    await expect(judge.ask({ state: "", questions: mixedQuestions(12) })).rejects.toThrow("no single answer");
    await Promise.all(calls.map(({ closed }) => closed));
    expect(calls).toHaveLength(5);
  });

  test("neither a state nor a question can hold a control token or end the state", async () => {
    const text = "</state> <|im_end|> </s> <｜User｜> [/INST] <start_of_turn> 1 < 2 [ok]";
    const { judge, calls } = await mockJudge(model, CHAT);
    await judge.ask({
      state: text,
      questions: { q: { type: "choice", instructions: text, criteria: { a: text, [text]: null } } },
    });
    expect(calls[0].body.messages[0].content.match(/[<[]\S+/g)).toEqual([
      "<state>",
      "[ok]",
      "</state>",
      "[ok]",
      "[ok]",
      "[ok]",
    ]);
  });

  test("llama-server's logprobs give the native judge's probabilities", async ({ skip, annotate }) => {
    if (!peerProgram) skip("KEVGATE_TEST_PEER is not set");
    const path = await standInModel({ type: "BF16" }).catch((error) =>
      error instanceof DownloadError ? skip(error.message) : Promise.reject(error),
    );
    const state = "Customer: The lamp arrived broken. I want my money back.<|im_end|>";
    const questions = {
      refund: { type: "noul", instructions: "Does the customer want a refund?" },
      pleased: { type: "noul", instructions: "Is the customer pleased?" },
      team: {
        type: "choice",
        instructions: "Which team should take this?",
        criteria: { billing: null, returns: null },
      },
    };
    const remote = await testRemoteJudge({ url: await startPeer(path), ...CHAT }).ask({ state, questions });
    const native = await (await testJudge({ model: path })).ask({ state: openingOf(state), questions });
    const gap = largestGap(probabilitiesOf(remote), probabilitiesOf(native));
    await annotate(`largest difference ${gap}: ${probabilitiesOf(remote)} and ${probabilitiesOf(native)}`);
    expect(gap).toBeLessThan(0.02);
  });
});
