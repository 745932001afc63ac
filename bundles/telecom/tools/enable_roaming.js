function missingIdViolation() {
  return {
    id: 'missing_id',
    text: 'Expected one customer_id and one line_id as text, but at least one is missing or malformed.',
  };
}

function customerViolations(customer, customerId, lineId) {
  if (customer === undefined) {
    return [{
      id: 'customer_not_identified',
      text: `No look-up has found customer ${customerId}. Identify the customer first with ` +
        'get_customer_by_phone, get_customer_by_id or get_customer_by_name.',
    }];
  }
  if (customerHasLine(customer, lineId) === false) {
    const ownedLines = customer.line_ids.map(toText).filter(Boolean).join(', ') || 'none';
    return [{
      id: 'line_not_owned',
      text: `Expected a line of customer ${customerId} (${ownedLines}), but the call names ${lineId}.`,
    }];
  }
  return [];
}

function roamingViolations(line, lineId) {
  if (line?.roaming_enabled === true) {
    return [{
      id: 'roaming_already_enabled',
      text: `Expected a line with roaming off, but it is already on for ${lineId}. If data still fails, ` +
        'confirm that this is the right line and have the user check the Data Roaming switch on the phone.',
    }];
  }
  // A usage result makes the line known without showing its record.
  if (line?.roaming_enabled === undefined && line?.phone_number === undefined) {
    return [{
      id: 'roaming_not_checked',
      text: `No result shows whether roaming is on for ${lineId}. Read the line with get_details_by_id first.`,
    }];
  }
  return [];
}

function duplicateViolations(pending, lineId) {
  const isDuplicate = pending.some(
    (call) => call.isEarlier && call.name === 'enable_roaming' && sameId(call.args?.line_id, lineId),
  );
  if (!isDuplicate) return [];
  return [{
    id: 'duplicate_call',
    text: `Expected one enable_roaming call for ${lineId}, but this message already has an earlier one.`,
  }];
}

function phoneFacts(line, lookupPhones) {
  const phone = phoneDigits(line?.phone_number);
  if (phone === undefined) return [];
  const facts = [`Line ${toText(line.line_id)} has the phone number ${toText(line.phone_number)}.`];
  if (lookupPhones.length > 0) {
    const relation = lookupPhones.includes(phone) ? 'matches' : 'differs from';
    facts.push(`The phone number of this line ${relation} the number used to look up the customer.`);
  }
  return facts;
}

function derive(args, { results, pending }) {
  const customerId = toText(args?.customer_id);
  const lineId = toText(args?.line_id);
  if (customerId === undefined || lineId === undefined) return { facts: [], violations: [missingIdViolation()] };

  const customer = currentCustomer(results, customerId);
  const line = currentLine(results, lineId);
  const isForeignLine = customerHasLine(customer, lineId) === false;
  return {
    facts: phoneFacts(line, lookedUpPhones(results, customerId)),
    violations: [
      ...customerViolations(customer, customerId, lineId),
      ...(isForeignLine ? [] : roamingViolations(line, lineId)),
      ...duplicateViolations(pending, lineId),
    ],
  };
}
