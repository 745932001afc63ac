import { createGate } from "kevgate";
import { gatedFetch } from "kevgate/fetch";
import OpenAI from "openai";
import { zodFunction } from "openai/helpers/zod";
import { bundle, calls, getOrder, lastWords, now, refundOrder, request } from "./returns-desk.js";

const gate = await createGate({ bundle, judge: false });
const client = new OpenAI({ apiKey: "none", fetch: gatedFetch(gate, { fetch: scriptedProvider, now }) });
const runner = client.chat.completions.runTools({
  model: "scripted",
  messages: [{ role: "user", content: request }],
  tools: [
    zodFunction({ ...getOrder, parameters: getOrder.schema, function: getOrder.run }),
    zodFunction({ ...refundOrder, parameters: refundOrder.schema, function: refundOrder.run }),
  ],
});
console.log(await runner.finalContent());
await gate.close();

async function scriptedProvider(): Promise<Response> {
  const call = calls.shift();
  const message = call
    ? {
        tool_calls: [
          { id: call.id, type: "function", function: { name: call.name, arguments: JSON.stringify(call.args) } },
        ],
      }
    : { content: lastWords };
  const finish_reason = call ? "tool_calls" : "stop";
  return Response.json({ choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason }] });
}
