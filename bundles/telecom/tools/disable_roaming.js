function identificationViolations(customer, customerId) {
  if (customer !== undefined) return [];
  const problem = customerId === undefined
    ? 'The call has no usable customer_id.'
    : `No look-up has shown the profile of customer ${customerId}.`;
  return [{
    id: 'customer_not_identified',
    text: `${problem} Identify the customer with get_customer_by_phone, get_customer_by_id or ` +
      'get_customer_by_name, and use the customer_id that it returns.',
  }];
}

function ownershipViolations(customer, lineId) {
  if (lineId === undefined) {
    return [{ id: 'line_not_on_account', text: 'Expected a line of this customer, but no usable line_id was given.' }];
  }
  if (customerHasLine(customer, lineId) !== false) return [];
  const ownLines = customer.line_ids.map(toText).filter(Boolean).join(', ') || 'none';
  return [{
    id: 'line_not_on_account',
    text: `Expected a line on this customer's account (${ownLines}), but the call names ${lineId}.`,
  }];
}

function phoneFacts(results, customerId, lineId) {
  const phone = toText(currentLine(results, lineId)?.phone_number);
  if (phone === undefined) return [];
  const numberFact = `Line ${lineId} has the phone number ${phone}.`;
  const lookedUp = lookedUpPhones(results, customerId);
  if (lookedUp.length === 0) return [numberFact];
  const comparison = lookedUp.includes(phoneDigits(phone))
    ? 'The customer was looked up by that same number.'
    : `The customer was looked up by a different number: ${lookedUp.join(', ')}.`;
  return [numberFact, comparison];
}

function derive(args, { results }) {
  const customerId = toText(args?.customer_id);
  const lineId = toText(args?.line_id);
  const customer = currentCustomer(results, customerId);
  return {
    facts: phoneFacts(results, customerId, lineId),
    violations: [...identificationViolations(customer, customerId), ...ownershipViolations(customer, lineId)],
  };
}
