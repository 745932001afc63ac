function checkBillSeen(bill, billId) {
  if (bill !== undefined) return undefined;
  const problem = billId === undefined ? 'The call has no usable bill_id.' : `No look-up has shown bill ${billId}.`;
  return {
    id: 'bill_not_checked',
    text: `${problem} Use get_bills_for_customer or get_details_by_id to see the status and amount first, ` +
      'and request payment only if the status is Overdue.',
  };
}

function checkOverdue(bill, billId) {
  const status = statusOf(bill);
  if (status === undefined || status === 'overdue') return undefined;
  const problem = bill.requestedSinceRead
    ? `a request for bill ${billId} was already sent, and no look-up since then shows it as Overdue`
    : `the status of bill ${billId} is ${toText(bill.status)}`;
  return { id: 'bill_not_overdue', text: `Payment may be requested only when the status is Overdue, but ${problem}.` };
}

function checkOwner(bill, billId, customerId) {
  const ownerId = toText(bill?.customer_id);
  if (ownerId === undefined || sameId(ownerId, customerId)) return undefined;
  return {
    id: 'wrong_customer',
    text: `Bill ${billId} belongs to customer ${ownerId}, but the call names ${customerId ?? 'no usable customer_id'}.`,
  };
}

function otherAwaitingBills(results, customerId, billId) {
  return customerBills(results, customerId)
    .filter((bill) => !sameId(bill.bill_id, billId) && statusOf(bill) === 'awaiting payment');
}

function checkNoneAwaiting(awaitingBills) {
  // A bill requested and not read since may have been paid by the user, so the judge decides that case.
  const openBill = awaitingBills.find((bill) => !bill.requestedSinceRead);
  if (openBill === undefined) return undefined;
  return {
    id: 'other_bill_awaiting_payment',
    text: `Only one bill may await payment at once, and bill ${toText(openBill.bill_id)} did when last read. ` +
      'Once the user has paid it, confirm that with get_details_by_id before sending another request.',
  };
}

function checkFirstInMessage(pending, customerId) {
  const hasEarlierRequest = pending.some(
    (call) => call.isEarlier && call.name === 'send_payment_request' && sameId(call.args?.customer_id, customerId),
  );
  if (!hasEarlierRequest) return undefined;
  return {
    id: 'second_request_in_message',
    text: `An earlier call in this message already requests a payment from customer ${customerId}. ` +
      'Only one bill may await payment at once: send one request and wait until it is paid.',
  };
}

function describeEarlierRequests(awaitingBills) {
  if (awaitingBills.length === 0) return 'The records show no other bill of this customer awaiting payment.';
  const billIds = awaitingBills.map((bill) => toText(bill.bill_id)).join(', ');
  return `Payment was requested earlier for ${billIds}, and no look-up shows whether the user has paid since.`;
}

function describeAmount(bill, billId) {
  const amount = toNumber(bill?.total_due);
  return amount === undefined ? undefined : `This call asks the user to pay $${amount.toFixed(2)} for bill ${billId}.`;
}

function derive(args, { results, pending }) {
  const customerId = toText(args?.customer_id);
  const billId = toText(args?.bill_id);
  const bill = currentBill(results, billId);
  const awaitingBills = otherAwaitingBills(results, customerId, billId);
  return {
    facts: [describeAmount(bill, billId), describeEarlierRequests(awaitingBills)].filter(Boolean),
    violations: [
      checkBillSeen(bill, billId),
      checkOverdue(bill, billId),
      checkOwner(bill, billId, customerId),
      checkNoneAwaiting(awaitingBills),
      checkFirstInMessage(pending, customerId),
    ].filter(Boolean),
  };
}
