const facts = [];
const violations = [];
const fact = (text) => facts.push(text);
const report = () => ({ facts, violations });

function violation(id, lines, text) {
  if (!violations.some((earlier) => earlier.text === text)) violations.push({ id, lines, text });
}

// Agents send numbers as strings, and lists in any shape.
const listOf = (value) => (Array.isArray(value) ? value.map((item) => Object(item)) : []);
const sum = (numbers) => numbers.reduce((total, number) => total + Number(number), 0);
const legName = (leg) => `${leg.flight_number} on ${leg.date}`;
const legNames = (legs) => legs.map(legName).join(", ");
const sameLeg = (a, b) => a.flight_number === b.flight_number && a.date === b.date;
const successes = (results, ...names) => results.filter((result) => !result.isError && names.includes(result.name));

/** Every state of a reservation that a look-up or a write has shown, oldest first. */
function reservationRecords(results) {
  return results
    .filter((result) => !result.isError && result.name.includes("reservation"))
    .map((result) => result.json)
    .filter((record) => record?.reservation_id && Array.isArray(record.flights) && Array.isArray(record.passengers));
}

function requireReservation(results, id, lines) {
  const reservation = reservationRecords(results).findLast((record) => record.reservation_id === id);
  if (reservation) fact(`Reservation ${id} belongs to ${reservation.user_id}.`);
  else violation("reservation_unseen", lines, `Reservation ${id} is not on record. Call get_reservation_details.`);
  return reservation;
}

function findProfile(results, userId) {
  return successes(results, "get_user_details").findLast((result) => result.json?.user_id === userId)?.json;
}

function requireProfile(results, userId, lines) {
  const profile = findProfile(results, userId);
  if (!profile) violation("profile_unseen", lines, `The profile of ${userId} is not on record. Call get_user_details.`);
  return profile;
}

/** The profile's payment methods, and certificates sent to the user in this conversation. */
function paymentMethods(results, profile) {
  const sent = successes(results, "send_certificate")
    .filter((result) => result.args.user_id === profile.user_id)
    .map((result) => ({ id: /certificate_\w+/.exec(result.text)?.[0], source: "certificate", ...result.args }));
  return [...listOf(Object.values(profile.payment_methods ?? {})), ...sent];
}

function requirePaymentMethod(results, profile, id, lines) {
  const methods = paymentMethods(results, profile);
  const method = methods.find((candidate) => candidate.id === id);
  const known = methods.map((candidate) => candidate.id).join(", ");
  const problem = id ? `${id} is not in the profile` : "A payment has no payment_id";
  if (!method) violation("payment_not_in_profile", lines, `${problem}. The user has: ${known}.`);
  else if (method.last_four) fact(`${id} is the ${method.brand} card ending in ${method.last_four}.`);
  return method;
}

/** The method that pays for a change. A card that has paid for this reservation needs no look-up of the profile. */
function requireChangePayment(results, reservation, id) {
  const hasPaid = listOf(reservation.payment_history).some((payment) => payment.payment_id === id);
  if (hasPaid && /^(credit|gift)_card/.test(id) && !findProfile(results, reservation.user_id)) return undefined;
  const profile = requireProfile(results, reservation.user_id, [131]);
  return profile && requirePaymentMethod(results, profile, id, [131]);
}

/** Every flight that a search has listed, oldest first. A direct search leaves the date to its arguments. */
function searchedFlights(results) {
  return successes(results, "search_direct_flight", "search_onestop_flight").flatMap(({ json, args }) =>
    listOf(Array.isArray(json) ? json.flat() : []).map((flight) => ({ ...flight, date: flight.date ?? args.date })),
  );
}

function statusOf(results, leg) {
  const result = successes(results, "get_flight_status").findLast(({ args }) => sameLeg(args, leg));
  return result && String(result.json ?? result.text).trim();
}

/** The search's entry for each leg, after reporting the legs that the records do not show as open for booking. */
function requireBookable(results, legs, cabin, passengerCount) {
  const searched = searchedFlights(results);
  return legs.map((leg) => {
    const offer = searched.findLast((flight) => sameLeg(flight, leg));
    const status = statusOf(results, leg) ?? offer?.status;
    const seats = offer?.available_seats?.[cabin];
    if (status === undefined) {
      violation("flight_unseen", [41, 42, 43], `No search shows ${legName(leg)} as available. Search for it first.`);
    } else if (status !== "available") {
      violation("flight_unavailable", [41, 42, 43], `${legName(leg)} is ${status}, so it is closed to booking.`);
    } else if (seats < passengerCount) {
      violation("too_few_seats", [41, 47], `${legName(leg)} has ${seats} ${cabin} seats for ${passengerCount} people.`);
    }
    return offer;
  });
}

/** Reports legs that have taken off, and legs dated today or earlier whose status nobody has looked up. */
function requireNotFlown(results, reservation, now, lines) {
  const flown = reservation.flights.filter((leg) => ["flying", "landed"].includes(statusOf(results, leg)));
  const unknown = reservation.flights.filter((leg) => leg.date <= now.date && !statusOf(results, leg));
  if (flown.length > 0) {
    violation("already_flown", lines, `Part of this trip has been flown: ${legNames(flown)}.`);
  } else if (unknown.length > 0) {
    const text = `Today is ${now.date}, so ${legNames(unknown)} may have been flown. Call get_flight_status.`;
    violation("may_have_flown", lines, text);
  }
}

const MEMBERSHIPS = ["regular", "silver", "gold"];
const CABINS = ["basic_economy", "economy", "business"];
const BAG_PRICE = 50;

/** How many of the bags are charged for, and the policy line that says so. Undefined for an unknown cabin. */
function bagAllowance(membership, cabin, passengerCount, totalBags) {
  const [tier, level] = [MEMBERSHIPS.indexOf(membership), CABINS.indexOf(cabin)];
  if (tier < 0 || level < 0) return undefined;
  const free = (tier + level) * passengerCount;
  const paid = Math.max(0, Number(totalBags) - free);
  const text = `A ${membership} member has ${free} free bags for a party of ${passengerCount} in ${cabin}`;
  return { paid, text, lines: [83 + 4 * tier, 84 + 4 * tier + level, 95] };
}

function reportWrongBags(allowance, args) {
  const expected = `of ${args.total_baggages} bags, nonfree_baggages must be ${allowance.paid}`;
  violation("wrong_paid_bags", allowance.lines, `${allowance.text}: ${expected}, not ${args.nonfree_baggages}.`);
}

function requirePassengerDetails(passengers) {
  passengers.forEach((passenger, index) => {
    const missing = ["first_name", "last_name", "dob"].filter((field) => !passenger[field]);
    if (missing.length > 0) violation("passenger_incomplete", [74], `Passenger ${index + 1} lacks ${missing}.`);
  });
}
