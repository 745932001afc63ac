// A returns desk for the examples. In place of an LLM, a script forgets the restocking fee until the gate objects.
import { fileURLToPath } from "node:url";
import { z } from "zod";

export const bundle = fileURLToPath(new URL("../returns/bundle", import.meta.url));
export const now = "2026-03-12T10:15:00-08:00";
export const request = "Please refund order T-4172. I agree to the restocking fee.";

export const getOrder = {
  name: "get_order",
  description: "Look up an order.",
  schema: z.object({ order_id: z.string() }),
  run: (): string => JSON.stringify({ item: "two-person tent", price: 240, delivered: "2026-03-03", opened: true }),
};

export const refundOrder = {
  name: "refund_order",
  description: "Send a refund, in dollars, to the card that paid.",
  schema: z.object({ order_id: z.string(), amount: z.number() }),
  run({ order_id, amount }: { order_id: string; amount: number }): string {
    console.log(`refund_order ran: $${amount} for ${order_id}`);
    return "Refund sent.";
  },
};

export const calls = [
  { id: "call_1", name: "get_order", args: { order_id: "T-4172" } },
  { id: "call_2", name: "refund_order", args: { order_id: "T-4172", amount: 240 } },
  { id: "call_3", name: "refund_order", args: { order_id: "T-4172", amount: 204 } },
];
export const lastWords = "Your refund of $204 is on its way.";
