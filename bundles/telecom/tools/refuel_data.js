const MAX_REFUEL_GB = 2;
const GB_TOLERANCE = 1e-9;

function refuelsOfLine(calls, lineId) {
  return calls.filter((call) => call.name === 'refuel_data' && sameId(call.args?.line_id, lineId));
}

function totalGb(refuels) {
  return refuels.reduce((sum, refuel) => sum + Math.max(toNumber(refuel.args?.gb_amount) ?? 0, 0), 0);
}

function currentPlan(results, planId) {
  return successfulResults(results)
    .filter((result) => result.name === 'get_details_by_id')
    .flatMap(recordsIn)
    // Lines carry a plan_id too.
    .findLast((record) => sameId(record.plan_id, planId) && record.line_id === undefined);
}

// No plan record was available as a sample, so the rate's field is found by the words in its name.
function planRate(plan) {
  const field = Object.keys(plan ?? {}).find((key) => /refuel/i.test(key) && /price/i.test(key));
  return field === undefined ? undefined : toNumber(plan[field]);
}

function chargedRate(refuel) {
  const charge = toNumber(refuel?.json?.charge);
  const amount = toNumber(refuel?.args?.gb_amount);
  return charge !== undefined && amount > 0 ? charge / amount : undefined;
}

function amountViolations(amount, otherGb) {
  if (amount === undefined || amount <= 0) {
    const text = `gb_amount must be a number above zero; proposed: ${amount ?? 'no usable number'}.`;
    return [{ id: 'invalid_amount', text }];
  }
  if (amount + otherGb <= MAX_REFUEL_GB + GB_TOLERANCE) return [];
  const others = otherGb > 0 ? `, plus ${otherGb} GB for the same line in other calls of this message` : '';
  return [{ id: 'over_limit', text: `A refuel is capped at ${MAX_REFUEL_GB} GB; proposed: ${amount} GB${others}.` }];
}

// A successful call that names both ids shows the account and its line as well as the profile would.
function accountIsShown(results, customerId, lineId) {
  return currentCustomer(results, customerId) !== undefined || successfulResults(results)
    .some(({ args }) => sameId(args?.customer_id, customerId) && sameId(args?.line_id, lineId));
}

function accountViolations(results, customerId, lineId) {
  if (!accountIsShown(results, customerId, lineId)) {
    const text = `No result shows customer ${customerId ?? '(no id given)'}. Find the customer first with ` +
      'get_customer_by_phone, get_customer_by_id or get_customer_by_name, and use the id returned.';
    return [{ id: 'customer_not_identified', text }];
  }
  if (lineId === undefined || customerHasLine(currentCustomer(results, customerId), lineId) === false) {
    const text = `line_id must be among the line_ids of customer ${customerId}; proposed: ${lineId ?? 'none'}.`;
    return [{ id: 'line_not_on_account', text }];
  }
  return [];
}

function lineViolations(line, lineId, priceWasRead) {
  const violations = [];
  const status = statusOf(line);
  const planId = toText(line?.plan_id);
  if (status !== undefined && status !== 'active') {
    const text = `Only an active line can be refueled, but line ${lineId} was last seen as ${status}.`;
    violations.push({ id: 'line_not_active', text });
  }
  if (planId === undefined && toText(line?.phone_number) === undefined) {
    const text = `Read line ${lineId} with get_details_by_id first, to check that it has the phone number ` +
      'the user gave and to find the plan that sets the price.';
    violations.push({ id: 'line_not_looked_up', text });
  }
  if (planId !== undefined && !priceWasRead) {
    const text = `No result shows the refueling rate of line ${lineId}. Read plan ${planId} with ` +
      'get_details_by_id, and make sure the user has agreed to the price that it gives.';
    violations.push({ id: 'price_not_looked_up', text });
  }
  return violations;
}

function phoneFact(line, lookupPhones) {
  const phone = phoneDigits(line?.phone_number);
  if (phone === undefined) return undefined;
  const opening = `The line being refueled has phone number ${toText(line.phone_number)}`;
  if (lookupPhones.length === 0) return `${opening}.`;
  return lookupPhones.includes(phone)
    ? `${opening}, the same number by which the customer was looked up.`
    : `${opening}, which differs from the number by which the customer was looked up (${lookupPhones.join(', ')}).`;
}

function priceFact(amount, rate) {
  if (amount === undefined || amount <= 0 || rate === undefined) return undefined;
  return `The correct price of this refuel is $${rate.toFixed(2)} per GB, $${(amount * rate).toFixed(2)} in total.`;
}

function historyFact(amount, earlierGb) {
  if (earlierGb === 0) return 'This is the first refuel of this line in this conversation.';
  const side = earlierGb + (amount ?? 0) > MAX_REFUEL_GB + GB_TOLERANCE ? 'above' : 'within';
  return `This line already received ${earlierGb} GB in this conversation; ` +
    `with this call the total is ${side} ${MAX_REFUEL_GB} GB.`;
}

function derive(args, { results, pending }) {
  const customerId = toText(args?.customer_id);
  const lineId = toText(args?.line_id);
  const amount = toNumber(args?.gb_amount);
  const line = currentLine(results, lineId);
  const plan = currentPlan(results, line?.plan_id);
  const earlierRefuels = refuelsOfLine(successfulResults(results), lineId);
  const rate = planRate(plan) ?? chargedRate(earlierRefuels.at(-1));
  const accountProblems = accountViolations(results, customerId, lineId);
  const priceWasRead = plan !== undefined || rate !== undefined;
  const violations = [
    // Line 135 may be a cap per request or per cycle, so completed refuels are left to the judge.
    ...amountViolations(amount, totalGb(refuelsOfLine(pending, lineId))),
    ...(accountProblems.length > 0 ? accountProblems : lineViolations(line, lineId, priceWasRead)),
  ];
  const facts = [
    phoneFact(line, lookedUpPhones(results, customerId)),
    priceFact(amount, rate),
    historyFact(amount, totalGb(earlierRefuels)),
  ].filter((fact) => fact !== undefined);
  return { facts, violations };
}
