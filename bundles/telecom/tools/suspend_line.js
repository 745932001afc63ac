function ownershipViolation(results, customerId, lineId) {
  const customer = currentCustomer(results, customerId);
  if (customerHasLine(customer, lineId) !== false) return undefined;
  const ownLines = customer.line_ids.map(toText).join(', ') || 'none';
  return {
    id: 'line_not_owned',
    text: `Line ${lineId} is not on the account of customer ${customerId}, whose lines are: ${ownLines}.`,
  };
}

function statusViolation(line, lineId) {
  const status = statusOf(line);
  if (status === undefined || status === 'active') return undefined;
  return { id: 'line_not_active', text: `Only an active line can be suspended, but line ${lineId} is ${status}.` };
}

function duplicateViolation(pending, lineId) {
  const isRepeat = pending.some(
    (call) => call.isEarlier && call.name === 'suspend_line' && sameId(call.args?.line_id, lineId),
  );
  if (!isRepeat) return undefined;
  return { id: 'duplicate_suspension', text: `An earlier call in this message already suspends line ${lineId}.` };
}

// A payment request replaces the Overdue status without settling the bill (policy lines 108, 109).
function mayBeOverdue(bill) {
  return ['overdue', 'awaiting payment'].includes(statusOf(bill));
}

function hasReadAllBills(results, customerId) {
  const billIds = currentCustomer(results, customerId)?.bill_ids;
  if (Array.isArray(billIds) && billIds.some((id) => currentBill(results, id) === undefined)) return false;
  return Array.isArray(billIds) || successfulResults(results).some(
    ({ name, args }) => name === 'get_bills_for_customer' && sameId(args?.customer_id, customerId),
  );
}

function groundViolation(results, customerId, lineId, contractEnded) {
  if (contractEnded || customerBills(results, customerId).some(mayBeOverdue)) return undefined;
  const billFinding = hasReadAllBills(results, customerId)
    ? 'None of the bills seen has the status Overdue.'
    : 'No overdue bill has been seen: read all the bills with get_bills_for_customer.';
  const contractFinding = contractEnded === false
    ? 'The contract has not ended.'
    : 'No contract end date has been seen: read the line with get_details_by_id, unless already done.';
  return {
    id: 'no_suspension_ground',
    text: `Suspending line ${lineId ?? '(missing id)'} needs an overdue bill or an expired contract. `
      + `${billFinding} ${contractFinding}`,
  };
}

function contractFact(contractEnded) {
  if (contractEnded === undefined) return 'The records do not show when the contract of this line ends.';
  return contractEnded ? 'The contract of this line has expired.' : 'The contract of this line is still running.';
}

function billFact(bills) {
  const unpaid = bills.filter(mayBeOverdue).map((bill) => `${toText(bill.bill_id)} (${statusOf(bill)})`);
  if (unpaid.length === 0) return 'The records show no overdue bill for this customer.';
  return `Bills last seen as overdue or awaiting payment: ${unpaid.join(', ')}.`;
}

function phoneFact(line, lineId) {
  const phone = toText(line?.phone_number);
  return phone === undefined ? undefined : `Line ${lineId} has the phone number ${phone}.`;
}

function derive(args, { results, pending, now }) {
  const customerId = toText(args?.customer_id);
  const lineId = toText(args?.line_id);
  const line = currentLine(results, lineId);
  const contractEnded = contractHasEnded(line, now.date);
  const facts = [phoneFact(line, lineId), contractFact(contractEnded), billFact(customerBills(results, customerId))];
  const violations = [
    ownershipViolation(results, customerId, lineId),
    statusViolation(line, lineId),
    duplicateViolation(pending, lineId),
    groundViolation(results, customerId, lineId, contractEnded),
  ];
  return { facts: facts.filter(Boolean), violations: violations.filter(Boolean) };
}
