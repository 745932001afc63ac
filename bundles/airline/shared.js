// Free checked bags per passenger, by membership and then cabin (policy lines 83-94).
const FREE_BAGS = new Map([
  ['regular', new Map([['basic_economy', 0], ['economy', 1], ['business', 2]])],
  ['silver', new Map([['basic_economy', 1], ['economy', 2], ['business', 3]])],
  ['gold', new Map([['basic_economy', 2], ['economy', 3], ['business', 4]])],
]);

// The tools whose result is a whole reservation.
const RESERVATION_TOOLS = [
  'get_reservation_details',
  'book_reservation',
  'cancel_reservation',
  'update_reservation_baggages',
  'update_reservation_flights',
  'update_reservation_passengers',
];

// Returns whether the value is an object other than null or a list.
function isRecord(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Returns the value if it is a record, otherwise an empty object.
function asRecord(value) {
  return isRecord(value) ? value : {};
}

// Returns the value if it is a list, otherwise an empty list.
function asList(value) {
  return Array.isArray(value) ? value : [];
}

// Returns the records in a list, leaving out other items; empty when the value is not a list.
function recordsIn(value) {
  return asList(value).filter(isRecord);
}

// Returns a string, trimmed, or a number as text; '' for anything else.
function asText(value) {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}

// Returns the finite number that a number or numeric string stands for, otherwise undefined.
function asNumber(value) {
  const text = asText(value);
  return text !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

// Returns whether two ids, codes or dates are the same non-empty text.
function sameId(a, b) {
  return asText(a) !== '' && asText(a) === asText(b);
}

// Returns the results that are not errors, oldest first, with `args` always a record.
function successes(results) {
  return recordsIn(results)
    .filter((result) => !result.isError)
    .map((result) => ({ ...result, args: asRecord(result.args) }));
}

// Returns every reservation state shown by a read or a write, oldest first.
function reservationSnapshots(results) {
  return successes(results)
    .filter((result) => RESERVATION_TOOLS.includes(result.name))
    .map((result) => result.json)
    .filter(isRecord);
}

// Returns the newest state of a reservation, or undefined when it has not been seen.
function currentReservation(results, reservationId) {
  return reservationSnapshots(results).findLast((seen) => sameId(seen.reservation_id, reservationId));
}

// Returns the number of passengers in a reservation or in call arguments, or undefined without a passenger list.
function passengerCount(record) {
  const { passengers } = asRecord(record);
  return Array.isArray(passengers) ? passengers.length : undefined;
}

// Returns the profile's entry { source, id, amount? } for a payment id, or undefined when there is none.
function paymentMethod(user, paymentId) {
  const methods = Object.entries(asRecord(asRecord(user).payment_methods));
  return methods.find(([id, method]) => sameId(id, paymentId) && isRecord(method))?.[1];
}

// Returns 'credit_card', 'gift_card' or 'certificate', from the profile or else the id's prefix; else undefined.
function paymentSource(user, paymentId) {
  return paymentMethod(user, paymentId)?.source
    ?? asText(paymentId).match(/^(credit_card|gift_card|certificate)_/)?.[1];
}

// Returns the profile after a payment: a certificate is used up (line 79), a gift card's balance moves.
function userAfterPayment(user, payment) {
  const id = asText(payment.payment_id);
  const method = paymentMethod(user, id);
  const methods = { ...asRecord(user.payment_methods) };
  if (method?.source === 'certificate') delete methods[id];
  if (method?.source === 'gift_card') {
    methods[id] = { ...method, amount: asNumber(asNumber(method.amount) - asNumber(payment.amount)) };
  }
  return { ...user, payment_methods: methods };
}

// Returns the profile after a booking, with its payments taken and the new reservation listed.
function userAfterBooking(user, booking) {
  const paid = recordsIn(booking.payment_history).reduce(userAfterPayment, user);
  return { ...paid, reservations: [...asList(user.reservations), booking.reservation_id] };
}

// Returns the profile with the certificate that a send_certificate result announces.
function userAfterCertificate(user, result) {
  const id = asText(result.text).match(/certificate_\w+/)?.[0];
  if (id === undefined) return user;
  const certificate = { source: 'certificate', id, amount: asNumber(result.args.amount) };
  return { ...user, payment_methods: { ...asRecord(user.payment_methods), [id]: certificate } };
}

// Returns the payments that an update added; the amount is unknown when the earlier state was not seen.
function paymentsOfUpdate(result, earlierResults) {
  const updated = asRecord(result.json);
  const before = currentReservation(earlierResults, updated.reservation_id);
  if (before === undefined) return [{ payment_id: result.args.payment_id }];
  return recordsIn(updated.payment_history).slice(recordsIn(before.payment_history).length);
}

// Returns the profile after one successful result; cancellation refunds come days later (line 152), so add nothing.
function userAfterResult(user, result, earlierResults) {
  const record = asRecord(result.json);
  if (!sameId(record.user_id ?? result.args.user_id, user.user_id)) return user;
  switch (result.name) {
    case 'book_reservation':
      return userAfterBooking(user, record);
    case 'send_certificate':
      return userAfterCertificate(user, result);
    case 'update_reservation_baggages':
    case 'update_reservation_flights':
      return paymentsOfUpdate(result, earlierResults).reduce(userAfterPayment, user);
    default:
      return user;
  }
}

// Returns the newest profile with later writes applied (an unknown balance is undefined), or undefined when unseen.
function currentUser(results, userId) {
  const seen = successes(results);
  const readAt = seen.findLastIndex(
    (result) => result.name === 'get_user_details' && sameId(asRecord(result.json).user_id, userId),
  );
  if (readAt < 0) return undefined;
  return seen.reduce(
    (user, result, index) => (index > readAt ? userAfterResult(user, result, seen.slice(0, index)) : user),
    seen[readAt].json,
  );
}

// Returns the ids of the users whose profile or reservation has been seen, without repeats.
function seenUserIds(results) {
  const ids = successes(results).map((result) => asText(asRecord(result.json).user_id));
  return [...new Set(ids)].filter((id) => id !== '');
}

// Returns the free checked bags for the whole party, or undefined when the membership, cabin or count is unknown.
function freeBagAllowance(membership, cabin, partySize) {
  const perPassenger = FREE_BAGS.get(asText(membership))?.get(asText(cabin));
  const count = asNumber(partySize);
  return perPassenger === undefined || count === undefined ? undefined : perPassenger * count;
}

// Returns whether two segments { flight_number, date } are the same flight on the same day.
function sameSegment(a, b) {
  return sameId(a?.flight_number, b?.flight_number) && sameId(a?.date, b?.date);
}

// Returns the flights that one successful result shows, each with its date and whatever else that tool gives.
function flightsShownBy({ name, args, text, json }) {
  if (name === 'get_flight_status') {
    return [{ flight_number: args.flight_number, date: args.date, status: asText(json ?? text) }];
  }
  if (name === 'search_direct_flight' || name === 'search_onestop_flight') {
    // A direct search can leave the date null; it is then the date searched for.
    return recordsIn(asList(json).flat()).map((flight) => ({ ...flight, date: flight.date ?? args.date }));
  }
  return RESERVATION_TOOLS.includes(name) ? recordsIn(asRecord(json).flights) : [];
}

// Returns every flight shown by a search, a status check or a reservation, oldest first.
function flightSightings(results) {
  return successes(results).flatMap(flightsShownBy);
}

// Returns the newest status of a segment { flight_number, date }, or undefined when none has been seen.
function flightStatus(results, segment) {
  return flightSightings(results).findLast((flight) => sameSegment(flight, segment) && flight.status)?.status;
}

// Returns { origin, destination } for a flight number seen on any date, or undefined when its route is unseen.
function flightRoute(results, flightNumber) {
  const flight = flightSightings(results).findLast(
    (seen) => sameId(seen.flight_number, flightNumber) && seen.origin && seen.destination,
  );
  return flight && { origin: flight.origin, destination: flight.destination };
}

// Returns a segment's newest search entry (times, prices by cabin, seats as of that search), or undefined.
function flightListing(results, segment) {
  return flightSightings(results).findLast((flight) => sameSegment(flight, segment) && isRecord(flight.prices));
}

// Returns whether a segment has taken off; undefined when its status is unseen and its date is not after today.
function hasTakenOff(results, segment, now) {
  const status = flightStatus(results, segment);
  if (status !== undefined) return status === 'flying' || status === 'landed';
  // A past date alone does not settle it, since the airline may have cancelled the flight.
  return Date.parse(asText(segment?.date)) > Date.parse(now.date) ? false : undefined;
}
