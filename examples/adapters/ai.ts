import { generateText, isStepCount, tool, wrapLanguageModel } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { createGate } from "kevgate";
import { gateMiddleware } from "kevgate/ai";
import { bundle, calls, getOrder, lastWords, now, refundOrder, request } from "./returns-desk.js";

const gate = await createGate({ bundle, judge: false });
const { text } = await generateText({
  model: wrapLanguageModel({ model: scriptedModel(), middleware: gateMiddleware(gate, { now }) }),
  tools: {
    get_order: tool({ inputSchema: getOrder.schema, execute: getOrder.run }),
    refund_order: tool({ inputSchema: refundOrder.schema, execute: refundOrder.run }),
  },
  prompt: request,
  stopWhen: isStepCount(5),
});
console.log(text);
await gate.close();

function scriptedModel(): MockLanguageModelV4 {
  const usage = {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  };
  return new MockLanguageModelV4({
    async doGenerate() {
      const call = calls.shift();
      return {
        content: call
          ? [{ type: "tool-call", toolCallId: call.id, toolName: call.name, input: JSON.stringify(call.args) }]
          : [{ type: "text", text: lastWords }],
        finishReason: { unified: call ? "tool-calls" : "stop", raw: undefined },
        usage,
        warnings: [],
      };
    },
  });
}
