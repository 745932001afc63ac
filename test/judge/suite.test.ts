import { afterAll, describe, expect, test } from "vitest";
import { DownloadError, standInModel } from "../../scripts/stand-in.js";
import { InputError, KevgateError } from "../../src/errors.js";
import { tinyKev } from "../models/fixtures.js";
import { peerProgram, startPeer } from "../peer.js";
import { largestGap, probabilitiesOf, testJudge } from "./helpers.js";
import { CHAT, chatModel, mockServer, systemoneModel, testRemoteJudge } from "./remote-mocks.js";

const contextTokens = 4096;
const onMock = async (model, options?) =>
  testRemoteJudge({ url: (await mockServer(model)).url, contextTokens, ...options });

/** Each test has a judge of its own, but a model's server takes seconds to start. */
const peers = new Map();
const stops = [];
afterAll(() => {
  for (const stop of stops) stop();
});
async function onPeer(model, options?) {
  const url = await peers.getOrInsertComputed(model, () => startPeer(model, (stop) => stops.push(stop)));
  return testRemoteJudge({ url, contextTokens, ...options });
}

const noPeer = !peerProgram && "KEVGATE_TEST_PEER is not set";
const standIn =
  noPeer ||
  (await standInModel({ type: "BF16" }).catch((error) =>
    error instanceof DownloadError ? error : Promise.reject(error),
  ));

const implementations = {
  "native, random weights": { open: async () => testJudge({ model: await tinyKev(), contextTokens }) },
  "systemone, mock": { open: () => onMock(systemoneModel) },
  "systemone, llama-server": {
    open: async () => onPeer(await tinyKev()),
    missing: noPeer,
    lacks: { loneLevel: "llama-server wants 2 to 10 levels" },
  },
  "chat, mock with logprobs": { open: () => onMock(chatModel({ logprobs: true }), CHAT) },
  "chat, mock without logprobs": {
    open: () => onMock(chatModel({ logprobs: false }), CHAT),
    lacks: { degrees: "a generated answer is 0 or 1" },
  },
  "chat, llama-server with the stand-in": {
    open: () => onPeer(standIn, CHAT),
    missing: noPeer || (standIn instanceof DownloadError && standIn.message),
  },
};

const state = "Customer: My parcel arrived crushed and the lamp inside is broken. I want my money back today.";
const questions = {
  refund: { type: "noul", instructions: "Does the customer want a refund?" },
  team: {
    type: "choice",
    instructions: "Which team should take this?",
    criteria: { billing: "invoices", returns: "damaged goods", sales: null },
  },
  urgency: { type: "score", instructions: "How urgent is it?", criteria: ["can wait", "this week", "today"] },
};
const { refund } = questions;
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe.each(Object.entries(implementations))("%s", (_, { open, missing, lacks = {} }) => {
  const check = (name, run, needs?) =>
    test(name, async ({ skip }) => {
      const reason = missing || lacks[needs];
      if (reason) skip(reason);
      await run(await open());
    });

  check("answers each type of question with figures that agree", async (judge) => {
    const { answers, latency_ms } = await judge.ask({ state, questions });
    expect(Object.keys(answers)).toEqual(["refund", "team", "urgency"]);
    const share = expect.toSatisfy((p) => p >= 0 && p <= 1);
    const { team, urgency } = answers;
    expect(answers.refund).toEqual({ type: "noul", noul: share });
    expect(team).toEqual({
      type: "choice",
      choice: Object.entries(team.probabilities).sort((a, b) => b[1] - a[1])[0][0],
      confidence: share,
      probabilities: { billing: share, returns: share, sales: share },
    });
    expect(urgency).toEqual({
      type: "score",
      score: expect.closeTo(urgency.probabilities[1] + 2 * urgency.probabilities[2], 3),
      confidence: share,
      legend: { 0: "can wait", 1: "this week", 2: "today" },
      probabilities: { 0: share, 1: share, 2: share },
    });
    for (const { probabilities } of [team, urgency]) expect(sum(Object.values(probabilities))).toBeCloseTo(1, 3);
    expect(latency_ms).toBeGreaterThan(0);
    expect(judge.info).toMatchObject({ model: expect.any(String), backend: expect.any(String), contextTokens });
  });

  check("answers a question the same alone, among others and with cache hints", async (judge) => {
    const together = await judge.ask({ state, questions });
    const options = { boundaries: [10, 40], answersOnly: true };
    const alone = await Promise.all(
      Object.entries(questions).map(([id, question]) => judge.ask({ state, questions: { [id]: question } }, options)),
    );
    expect(largestGap(alone.flatMap(probabilitiesOf), probabilitiesOf(together))).toBeLessThan(0.05);
  });

  check(
    "reads the state",
    async (judge) => {
      const ask = async (state) => probabilitiesOf(await judge.ask({ state, questions: { refund } }));
      expect(largestGap(await ask(state), await ask("Customer: All is well, thank you."))).toBeGreaterThan(0.001);
    },
    "degrees",
  );

  check("takes structured values, Maps and any id", async (judge) => {
    const ids = ["2", "1", "__proto__", "constructor"];
    const request = { state: { note: state, items: [1.5, "é😀"] }, questions: new Map(ids.map((id) => [id, refund])) };
    const { answers } = await judge.ask(request);
    expect(
      Object.entries(answers)
        .map(([id, { type }]) => [id, type])
        .sort(),
    ).toEqual(ids.sort().map((id) => [id, "noul"]));
  });

  check(
    "is certain of a lone level",
    async (judge) => {
      const { answers } = await judge.ask({ state, questions: { q: { ...questions.urgency, criteria: ["today"] } } });
      expect(answers.q).toMatchObject({ score: 0, confidence: 1, probabilities: { 0: 1 } });
    },
    "loneLevel",
  );

  check("refuses a bad request by name", async (judge) => {
    for (const [request, message] of [
      [{ questions }, "request.state"],
      [{ state, questions: {} }, "expected 1 to 1024 questions"],
      [{ state, questions: { q: { type: "essay" } } }, "request.questions.q.type"],
      [{ state, questions: { q: { type: "choice", criteria: {} } } }, "expected 1 to 255 options"],
      [{ state: { total: Number.NaN }, questions }, "NaN is not a JSON value"],
      [{ state: "x".repeat(32 * contextTokens), questions }, "characters of text; the limit is 131072"],
    ]) {
      const error = await judge.ask(request).catch((error) => error);
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toContain(message);
    }
  });

  check("rejects with the reason of an abort, and carries on", async (judge) => {
    const reason = new Error("never mind");
    await expect(judge.ask({ state, questions }, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    const controller = new AbortController();
    const asking = judge.ask({ state, questions }, { signal: controller.signal });
    controller.abort(reason);
    await expect(asking).rejects.toBe(reason);
    expect((await judge.ask({ state, questions: { refund } })).answers.refund.type).toBe("noul");
  });

  check("refuses to work once closed", async (judge) => {
    await judge.close();
    const error = await judge.ask({ state, questions }).catch((error) => error);
    expect(error).toBeInstanceOf(KevgateError);
    expect(error.message).toContain("the judge is closed");
  });
});
