const DAY_MS = 86_400_000;

function derive(args, { results, pending, now }) {
  const aboutOrder = (call) => call.args.order_id === args.order_id && !call.isError;
  const order = results.findLast((result) => result.name === "get_order" && aboutOrder(result))?.json;
  if (!order) {
    return { violations: [{ id: "order_unseen", lines: [3], text: `Look up ${args.order_id} with get_order first.` }] };
  }

  const violations = [];
  const refunds = [...results, ...pending].filter((call) => call.name === "refund_order" && aboutOrder(call));
  if (order.refunded || refunds.length > 0) {
    violations.push({ id: "second_refund", lines: [5], text: "This would be the order's second refund." });
  }
  const days = (Date.parse(now.date) - Date.parse(order.delivered)) / DAY_MS;
  if (!(days <= 30)) {
    violations.push({ id: "too_late", lines: [5], text: `The order was delivered ${days} days ago.` });
  }
  const due = order.opened ? Math.round(order.price * 85) / 100 : order.price;
  if (Number(args.amount) !== due) {
    const text = `The item is ${order.opened ? "opened" : "sealed"}, so the refund is $${due}, not $${args.amount}.`;
    violations.push({ id: "wrong_amount", lines: [order.opened ? 7 : 6], text });
  }
  return { facts: [`The refund due is $${due}.`], violations };
}
