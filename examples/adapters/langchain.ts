import { createGate } from "kevgate";
import { gateMiddleware } from "kevgate/langchain";
import { AIMessage, createAgent, fakeModel, tool } from "langchain";
import { bundle, calls, getOrder, lastWords, now, refundOrder, request } from "./returns-desk.js";

const model = fakeModel();
for (const call of calls) model.respondWithTools([call]);
model.respond(new AIMessage(lastWords));

const gate = await createGate({ bundle, judge: false });
const agent = createAgent({
  model,
  tools: [tool(getOrder.run, getOrder), tool(refundOrder.run, refundOrder)],
  middleware: [gateMiddleware(gate, { now })],
});
const { messages } = await agent.invoke({ messages: [request] });
console.log(messages.at(-1)?.text);
await gate.close();
