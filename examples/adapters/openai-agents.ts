import { Agent, run, setTracingDisabled, tool } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { createGate } from "kevgate";
import { gateModel } from "kevgate/openai-agents";
import { bundle, calls, getOrder, lastWords, now, refundOrder, request } from "./returns-desk.js";

setTracingDisabled(true); // Traces would be sent to OpenAI.
const model = new ScriptedModel([
  ...calls.map(({ id, name, args }) => [functionCall(name, args, { callId: id })]),
  [assistantMessage(lastWords)],
]);

const gate = await createGate({ bundle, judge: false });
const agent = new Agent({
  name: "Returns desk",
  model: gateModel(model, gate, { now }),
  tools: [
    tool({ ...getOrder, parameters: getOrder.schema, execute: getOrder.run }),
    tool({ ...refundOrder, parameters: refundOrder.schema, execute: refundOrder.run }),
  ],
});
console.log((await run(agent, request)).finalOutput);
await gate.close();
