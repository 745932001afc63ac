// Returns whether the value is an object other than null or a list.
function isRecord(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Returns a non-blank string (trimmed) or a finite number as text, and undefined for anything else.
function toText(value) {
  if (Number.isFinite(value)) return String(value);
  return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined;
}

// Returns a number or numeric string as a finite number, and undefined for anything else.
function toNumber(value) {
  const number = Number(toText(value));
  return Number.isFinite(number) ? number : undefined;
}

// Returns whether both values are usable ids and are equal.
function sameId(first, second) {
  const id = toText(first);
  return id !== undefined && id === toText(second);
}

// Returns a record's status in lower case with spaces, such as 'awaiting payment', or undefined when unknown.
function statusOf(record) {
  return toText(record?.status)?.toLowerCase().replaceAll('_', ' ');
}

// Returns the results that are not errors, oldest first.
function successfulResults(results) {
  return results.filter((result) => !result.isError);
}

// Returns the objects that one result shows, whether it holds a single object or a list.
function recordsIn(result) {
  return [result.json].flat().filter(isRecord);
}

// Returns the newest profile of the customer, or undefined when it has not been seen.
function currentCustomer(results, customerId) {
  const tools = ['get_customer_by_phone', 'get_customer_by_id', 'get_customer_by_name', 'get_details_by_id'];
  return successfulResults(results)
    .filter((result) => tools.includes(result.name))
    .flatMap(recordsIn)
    // Bills carry a customer_id too.
    .findLast((record) => sameId(record.customer_id, customerId) && record.bill_id === undefined);
}

// Returns whether the profile lists the line, or undefined when its list of lines or the line id is unknown.
function customerHasLine(customer, lineId) {
  if (!Array.isArray(customer?.line_ids) || toText(lineId) === undefined) return undefined;
  return customer.line_ids.some((id) => sameId(id, lineId));
}

// Returns the line fields that one successful result shows or sets for the line, or undefined when there are none.
function lineFieldsIn({ name, args, json }, lineId) {
  if (name === 'get_details_by_id') return sameId(json?.line_id, lineId) ? json : undefined;
  if (!sameId(args?.line_id, lineId)) return undefined;
  const returnedLine = isRecord(json?.line) ? json.line : {};
  switch (name) {
    case 'suspend_line':
      return { status: 'Suspended', ...returnedLine };
    case 'resume_line':
      return { status: 'Active', suspension_start_date: null, ...returnedLine };
    case 'enable_roaming':
      return { roaming_enabled: true };
    case 'disable_roaming':
      return { roaming_enabled: false };
    case 'refuel_data':
      return { data_refueling_gb: toNumber(json?.new_data_refueling_gb) };
    case 'get_data_usage':
      return {
        data_used_gb: toNumber(json?.data_used_gb),
        data_limit_gb: toNumber(json?.data_limit_gb),
        data_refueling_gb: toNumber(json?.data_refueling_gb),
      };
    default:
      return undefined;
  }
}

// Returns the line after all reads and writes, with fields never shown left undefined, or undefined when unseen.
function currentLine(results, lineId) {
  const updates = successfulResults(results).map((result) => lineFieldsIn(result, lineId)).filter(isRecord);
  return updates.length > 0 ? Object.assign({ line_id: toText(lineId) }, ...updates) : undefined;
}

// Returns whether the line's contract ended before today (now.date; policy lines 124, 127), or undefined when unknown.
function contractHasEnded(line, today) {
  const endDate = toText(line?.contract_end_date)?.match(/^\d{4}-\d{2}-\d{2}/)?.[0];
  return endDate === undefined ? undefined : endDate < today;
}

// Returns the last ten digits of a phone number, for comparing across formats, or undefined when it has no digits.
function phoneDigits(value) {
  return toText(value)?.replace(/\D/g, '').slice(-10) || undefined;
}

// Returns the distinct phone numbers, as phoneDigits gives them, by which the customer was found.
function lookedUpPhones(results, customerId) {
  const phones = successfulResults(results)
    .filter(({ name, json }) => name === 'get_customer_by_phone' && sameId(json?.customer_id, customerId))
    .map(({ args }) => phoneDigits(args?.phone_number))
    .filter((phone) => phone !== undefined);
  return [...new Set(phones)];
}

// Returns the bills that one successful result shows, or the fields that a payment request sets (policy line 109).
function billsIn(result) {
  const { name, args } = result;
  if (name === 'send_payment_request') {
    return [{ bill_id: toText(args?.bill_id), customer_id: toText(args?.customer_id), status: 'Awaiting Payment' }];
  }
  return name === 'get_bills_for_customer' || name === 'get_details_by_id' ? recordsIn(result) : [];
}

// Returns the last known state of every bill seen; requestedSinceRead is true if a payment request is its latest news.
function currentBills(results) {
  const bills = new Map();
  for (const result of successfulResults(results)) {
    // The user pays outside these results, so a requested bill may already be paid without any result showing it.
    const requestedSinceRead = result.name === 'send_payment_request';
    for (const bill of billsIn(result)) {
      const id = toText(bill.bill_id);
      if (id !== undefined) bills.set(id, { ...bills.get(id), ...bill, requestedSinceRead });
    }
  }
  return [...bills.values()];
}

// Returns the last known state of the bill, as currentBills gives it, or undefined when it has not been seen.
function currentBill(results, billId) {
  return currentBills(results).find((bill) => sameId(bill.bill_id, billId));
}

// Returns the customer's bills seen so far, as currentBills gives them; the customer may have others.
function customerBills(results, customerId) {
  return currentBills(results).filter((bill) => sameId(bill.customer_id, customerId));
}
