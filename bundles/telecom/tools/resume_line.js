const DEFAULT_BILL_LIMIT = 12;

function ownershipViolations(customer, lineId) {
  if (customerHasLine(customer, lineId) !== false) return [];
  const lineIds = customer.line_ids.map(toText).join(', ') || 'none';
  return [{
    id: 'line_not_owned',
    text: `Line ${lineId} is not on the account of ${toText(customer.customer_id)}, whose lines are: ${lineIds}.`,
  }];
}

function lineWasRead(results, lineId) {
  return successfulResults(results)
    .some(({ json }) => sameId(json?.line?.line_id, lineId) || (sameId(json?.line_id, lineId) && 'status' in json));
}

function contractViolations(results, line, lineId, today) {
  if (!lineWasRead(results, lineId)) {
    return [{
      id: 'line_not_checked',
      text: `No result shows when the contract of line ${lineId ?? '(no valid line_id given)'} ends. ` +
        'Read the line with get_details_by_id before resuming it.',
    }];
  }
  if (!contractHasEnded(line, today)) return [];
  return [{
    id: 'contract_ended',
    text: `The contract of line ${lineId} ended on ${line.contract_end_date}, before today (${today}). ` +
      'It cannot be resumed, even with every bill paid (policy lines 127, 259).',
  }];
}

function suspensionViolations(line, lineId, pending) {
  const status = statusOf(line);
  if (status === 'active' || status === 'closed') {
    return [{ id: 'line_not_suspended', text: `Expected a suspended line, but line ${lineId} is ${status}.` }];
  }
  const isRepeat = pending
    .some((call) => call.isEarlier && call.name === 'resume_line' && sameId(call.args?.line_id, lineId));
  if (!isRepeat) return [];
  return [{ id: 'line_not_suspended', text: `An earlier call in this message already resumes line ${lineId}.` }];
}

function billListings(results, customerId) {
  return successfulResults(results)
    .filter(({ name, args }) => name === 'get_bills_for_customer' && sameId(args?.customer_id, customerId));
}

function isCompleteListing(listing) {
  return recordsIn(listing).length < (toNumber(listing.args.limit) ?? DEFAULT_BILL_LIMIT);
}

function billLookupViolations(results, customer, customerId) {
  const listings = billListings(results, customerId);
  if (listings.some(isCompleteListing)) return [];
  if (!Array.isArray(customer?.bill_ids)) {
    if (listings.length > 0) return [];
    return [{
      id: 'bills_not_checked',
      text: `No result lists the bills of customer ${customerId ?? '(no valid customer_id given)'}. ` +
        'Call get_bills_for_customer to confirm that none is overdue.',
    }];
  }
  const unseenIds = customer.bill_ids.filter((id) => currentBill(results, id) === undefined).map(toText);
  if (unseenIds.length === 0) return [];
  return [{
    id: 'bills_not_checked',
    text: `These bills of customer ${customerId} have not been read: ${unseenIds.join(', ')}. ` +
      'Call get_bills_for_customer with a limit that covers them, to confirm that none is overdue.',
  }];
}

// A payment request hides the earlier status, and may have been sent for a bill that was never overdue.
function wasOverdue(results, bill, today) {
  const earlierStatus = successfulResults(results)
    .flatMap(billsIn)
    .filter((record) => sameId(record.bill_id, bill.bill_id))
    .map(statusOf)
    .findLast((status) => status !== 'awaiting payment');
  if (earlierStatus !== undefined) return earlierStatus === 'overdue';
  const dueDate = toText(bill.due_date);
  return dueDate === undefined || dueDate < today;
}

function listBills(bills) {
  return bills.map((bill) => toText(bill.bill_id)).join(', ');
}

function paymentViolations(results, customerId, today) {
  const bills = customerBills(results, customerId);
  const overdue = bills.filter((bill) => statusOf(bill) === 'overdue');
  const awaiting = bills.filter((bill) => statusOf(bill) === 'awaiting payment' && wasOverdue(results, bill, today));
  const violations = [];
  if (overdue.length > 0) {
    violations.push({
      id: 'overdue_bill_unpaid',
      text: `Every overdue bill must be paid before the line is resumed. Still overdue: ${listBills(overdue)}.`,
    });
  }
  if (awaiting.length > 0) {
    violations.push({
      id: 'payment_not_confirmed',
      text: `Expected the status Paid for ${listBills(awaiting)}, but the last known status is Awaiting Payment. ` +
        'Once the user has paid, confirm it with get_details_by_id or get_bills_for_customer, then resume the line.',
    });
  }
  return violations;
}

function phoneFacts(results, line, customerId) {
  const phone = phoneDigits(line?.phone_number);
  if (phone === undefined) return [];
  const facts = [`This call restores service to the phone number ${line.phone_number}.`];
  if (lookedUpPhones(results, customerId).includes(phone)) {
    facts.push('That is the number by which the customer was looked up.');
  }
  return facts;
}

function derive(args, { results, pending, now }) {
  const customerId = toText(args?.customer_id);
  const lineId = toText(args?.line_id);
  const customer = currentCustomer(results, customerId);
  const line = currentLine(results, lineId);
  return {
    facts: phoneFacts(results, line, customerId),
    violations: [
      ...ownershipViolations(customer, lineId),
      ...contractViolations(results, line, lineId, now.date),
      ...suspensionViolations(line, lineId, pending),
      ...billLookupViolations(results, customer, customerId),
      ...paymentViolations(results, customerId, now.date),
    ],
  };
}
