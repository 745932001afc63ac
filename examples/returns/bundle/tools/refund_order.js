const WINDOW_DAYS = 30;
const OPENED_SHARE = 0.85;
const DAY_MS = 86400000;

function orderId(source) {
  const id = source?.order_id;
  return typeof id === 'string' || typeof id === 'number' ? String(id).trim().toUpperCase() : '';
}

function toNumber(value) {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && value.trim() !== '' ? Number(value.replace(/[$,]/g, '')) : NaN;
}

function dollars(value) {
  return '$' + value.toFixed(2);
}

function successes(results, tool, id) {
  return results.filter((result) => result.name === tool && !result.isError && orderId(result.args) === id);
}

function checkOnce(id, order, results, pending) {
  if (order.refunded === true || successes(results, 'refund_order', id).length > 0) {
    return [{ id: 'repeat_refund', text: `Order ${id} has had its refund, and a second is not allowed.` }];
  }
  if (pending.some((call) => call.isEarlier && call.name === 'refund_order' && orderId(call.args) === id)) {
    return [{ id: 'repeat_refund', text: `An earlier call in this message refunds order ${id}. Send only one.` }];
  }
  return [];
}

function daysSince(date, today) {
  return typeof date === 'string' ? (Date.parse(today) - Date.parse(date.slice(0, 10))) / DAY_MS : NaN;
}

function checkWindow(id, order, today) {
  const days = daysSince(order.delivered, today);
  if (order.delivered === null || days < 0) {
    return [{ id: 'outside_window', text: `Order ${id} is not yet delivered, and a refund must follow delivery.` }];
  }
  if (days > WINDOW_DAYS) {
    return [{ id: 'outside_window', text: `Order ${id} arrived ${days} days ago. The limit is ${WINDOW_DAYS} days.` }];
  }
  return [];
}

function refundDue(order) {
  const price = toNumber(order.price);
  if (!Number.isFinite(price) || typeof order.opened !== 'boolean') return null;
  return order.opened
    ? { amount: price * OPENED_SHARE, basis: `opened item, ${dollars(price)} less the 15% fee` }
    : { amount: price, basis: 'sealed item, whole price' };
}

function checkAmount(due, amount) {
  // The margin above one cent absorbs floating-point error.
  if (!due || Math.abs(amount - due.amount) <= 0.0101) return [];
  const proposed = Number.isFinite(amount) ? dollars(amount) : 'no valid amount';
  const text = `The refund must be ${dollars(due.amount)} (${due.basis}), but the call gives ${proposed}.`;
  return [{ id: 'wrong_amount', text }];
}

function describe(id, order, due) {
  const facts = [];
  if (typeof order.clearance === 'boolean') {
    facts.push(`Order ${id} is ${order.clearance ? 'a clearance item' : 'a regular item, not clearance'}.`);
  }
  if (due) facts.push(`The refund for order ${id} comes to ${dollars(due.amount)} (${due.basis}).`);
  return facts;
}

function derive(args, { results, pending, now }) {
  const id = orderId(args);
  const lookup = successes(results, 'get_order', id).at(-1);
  if (!id || !lookup) {
    const text = id
      ? `No look-up has shown order ${id}. Find it with get_order first.`
      : 'The call has no valid order_id. Find the order with get_order and give its id.';
    return { facts: [], violations: [{ id: 'order_not_found', text }] };
  }
  const order = lookup.json ?? {};
  const due = refundDue(order);
  return {
    facts: describe(id, order, due),
    violations: [
      ...checkOnce(id, order, results, pending),
      ...checkWindow(id, order, now.date),
      ...checkAmount(due, toNumber(args.amount)),
    ],
  };
}
