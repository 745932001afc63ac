import Anthropic from "@anthropic-ai/sdk";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { createGate } from "kevgate";
import { gatedFetch } from "kevgate/fetch";
import { bundle, calls, getOrder, lastWords, now, refundOrder, request } from "./returns-desk.js";

const gate = await createGate({ bundle, judge: false });
const client = new Anthropic({ apiKey: "none", fetch: gatedFetch(gate, { fetch: scriptedProvider, now }) });
const { content } = await client.beta.messages.toolRunner({
  model: "scripted",
  max_tokens: 1024,
  messages: [{ role: "user", content: request }],
  tools: [
    betaZodTool({ ...getOrder, inputSchema: getOrder.schema }),
    betaZodTool({ ...refundOrder, inputSchema: refundOrder.schema }),
  ],
});
for (const block of content) if (block.type === "text") console.log(block.text);
await gate.close();

async function scriptedProvider(): Promise<Response> {
  const call = calls.shift();
  const block = call
    ? { type: "tool_use", id: call.id, name: call.name, input: call.args }
    : { type: "text", text: lastWords };
  return Response.json({ role: "assistant", content: [block], stop_reason: call ? "tool_use" : "end_turn" });
}
