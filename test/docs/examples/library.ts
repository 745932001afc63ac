import { expect, vi } from "vitest";
import { idsOf, messages, propose, refund, tools } from "../../gate/fixtures.js";
import { peerProgram, startPeer } from "../../peer.js";
import { recordsIn } from "../../server/setup.js";
import { codeGate, ts } from "../run.js";

const [wrong, right] = [propose(refund(240)), propose(refund(204))];
/** Forgets the restocking fee until the gate's feedback arrives. */
const llm = async (messages) => (messages.at(-1).role === "tool" ? right : wrong);
const bundle = "bundle";

async function correctsTheRefund(project, text) {
  const { gate, message } = await ts(project, text, { messages: [...messages], tools, llm }, "gate, message");
  expect([gate.judgeInfo.model, message]).toEqual(["kev-4b (random weights)", right]);
}

export const library = {
  "README.md#kevgate 3": correctsTheRefund,
  "library.md#library": correctsTheRefund,

  async "library.md#gateguard"(project, text) {
    const askSupervisor = vi.fn().mockResolvedValueOnce(false).mockResolvedValueOnce(true);
    const { gate } = await ts(project, text, { bundle, askSupervisor }, "gate");
    const insist = () => gate.guard({ messages }, async () => wrong);
    expect(await insist()).toMatchObject({ status: "held", message: { content: expect.stringContaining("call you") } });
    expect(await insist()).toMatchObject({ status: "approved", message: wrong });
    expect(askSupervisor.mock.lastCall[0][0].id).toBe("wrong_amount");
  },

  async "library.md#gatecheck-and-gateprefetch"(project, text) {
    const log = vi.spyOn(console, "log").mockReturnValue();
    await ts(project, text, { gate: await codeGate(project), messages, llm });
    expect(log.mock.calls).toEqual([[expect.stringContaining("The refund must be $204.00")]]);
  },

  async "library.md#your-own-judge"(project, text) {
    const askMyModel = async (_, { instructions }) => ({ type: "noul", noul: /postpone/.test(instructions) ? 1 : 0.5 });
    const { gate } = await ts(project, text, { bundle, askMyModel }, "gate");
    expect(idsOf(await gate.check({ messages, proposal: right }))).toEqual(["judge:consent_withdrawn"]);
  },

  async "operating.md#shadow-mode"(project, text) {
    const { gate } = await ts(project, text, { bundle }, "gate");
    expect((await gate.guard({ messages }, llm)).message).toEqual(wrong);
    await gate.close();
    expect(recordsIn(project.path("decisions.jsonl"))).toMatchObject([{ action: "shadowed", outcome: "flag" }]);
  },

  async "operating.md#deciding-again"(project, text) {
    await (await codeGate(project, { log: "decisions.jsonl" })).check({ messages, proposal: wrong });
    const decision = await ts(
      project,
      text,
      { bundle, line: project.read("decisions.jsonl") },
      "gate, outcome, findings",
    );
    expect([decision.outcome, idsOf(decision)]).toEqual(["flag", ["code:wrong_amount"]]);
  },

  async "judge.md#the-judge"(project, text) {
    expect((await ts(project, text, {}, "answers")).answers).toMatchObject({
      refund: { noul: expect.any(Number) },
      team: { choice: expect.stringMatching(/^(returns|sales)$/) },
      urgency: { score: expect.any(Number) },
    });
  },

  async "remote-judges.md#remote-judges"(project, text, { skip }) {
    skip(!peerProgram);
    project.ports[8080] = new URL(await startPeer(project.copy.weights["Kev-4B-Q8_0.gguf"])).port;
    const { kevGate, chatGate } = await ts(project, text, { bundle, apiKey: "sk-judge" }, "kevGate, chatGate");
    const { calls } = await kevGate.check({ messages, proposal: right });
    expect(calls[0].questions).toContainEqual(expect.objectContaining({ probability: expect.any(Number) }));
    expect(idsOf(await chatGate.check({ messages, proposal: right }))).toContain("judge:customer_agreed");
    expect(project.provider.seen[0].headers.authorization).toBe("Bearer sk-judge");
  },

  async "compiler.md#as-a-library"(project, text) {
    project.remove("bundle");
    const outcome = await ts(project, text, { tools }, "result, failed, errors, unenforced");
    expect({ ...outcome }).toMatchObject({ result: { status: "done" }, failed: 0, errors: 0, unenforced: [] });
    expect(project.read("bundle/tools/refund_order.js")).toContain("wrong_amount");
  },
};
