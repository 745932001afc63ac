const MAX_PASSENGERS = 5;
const BAG_FEE = 50;
const INSURANCE_FEE = 30;
const PAYMENT_LIMITS = [['certificate', 1], ['credit_card', 1], ['gift_card', 3]];

function violation(id, text) {
  return { id, text };
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function exceeds(amount, limit) {
  return Math.round((amount - limit) * 100) > 1;
}

function segmentLabel(segment) {
  return `${asText(segment.flight_number) || '(no flight_number)'} on ${asText(segment.date) || '(no date)'}`;
}

function readBooking(args) {
  const call = asRecord(args);
  return {
    userId: asText(call.user_id),
    origin: asText(call.origin),
    destination: asText(call.destination),
    tripType: asText(call.flight_type),
    cabin: asText(call.cabin),
    flights: recordsIn(call.flights),
    passengers: asList(call.passengers).map(asRecord),
    payments: recordsIn(call.payment_methods),
    totalBags: asNumber(call.total_baggages),
    paidBags: asNumber(call.nonfree_baggages),
    isInsured: asText(call.insurance) === 'yes',
  };
}

function earlierBookings(pending) {
  return recordsIn(pending)
    .filter((call) => call.isEarlier && call.name === 'book_reservation')
    .map((call) => readBooking(call.args));
}

function userAtBooking(booking, results, earlier) {
  const user = currentUser(results, booking.userId);
  if (user === undefined) return undefined;
  return earlier
    .filter((other) => sameId(other.userId, booking.userId))
    .flatMap((other) => other.payments)
    .reduce(userAfterPayment, user);
}

function checkCompleteness({ flights, passengers, payments }) {
  return Object.entries({ flights, passengers, payment_methods: payments })
    .filter(([, list]) => list.length === 0)
    .map(([name]) => violation('booking_incomplete', `${name} must be a list of objects, but the call gives none.`));
}

function checkPartySize({ passengers }) {
  if (passengers.length <= MAX_PASSENGERS) return [];
  const text = `One booking holds up to ${MAX_PASSENGERS} passengers, but the call lists ${passengers.length}.`;
  return [violation('too_many_passengers', text)];
}

function checkPassengerDetails({ passengers }) {
  return passengers.flatMap((passenger, index) => {
    const missing = ['first_name', 'last_name', 'dob'].filter((field) => asText(passenger[field]) === '');
    if (missing.length === 0) return [];
    const text = `Passenger ${index + 1} needs first_name, last_name and dob, but lacks ${missing.join(', ')}.`;
    return [violation('passenger_details_missing', text)];
  });
}

function checkSingleCabin({ cabin, flights, passengers }) {
  const other = [...flights, ...passengers].find((item) => asText(item.cabin) !== '' && !sameId(item.cabin, cabin));
  if (other === undefined) return [];
  const text = `The whole booking must be in one cabin, but the call names both ${cabin} and ${asText(other.cabin)}.`;
  return [violation('mixed_cabins', text)];
}

function checkAvailability({ flights }, results) {
  return flights.flatMap((segment) => {
    const status = asText(flightStatus(results, segment));
    if (status === 'available') return [];
    const label = segmentLabel(segment);
    if (status !== '') {
      return [violation('flight_unavailable', `Only available flights are bookable, but ${label} is ${status}.`)];
    }
    const text = `No result shows that ${label} is available. `
      + 'Look it up for that date with search_direct_flight or search_onestop_flight.';
    return [violation('flight_not_seen', text)];
  });
}

function includesSegment(flights, segment) {
  return recordsIn(flights).some((flight) => sameSegment(flight, segment));
}

function mayHaveFreedSeats(result, segment) {
  return result.name === 'update_reservation_flights'
    || (result.name === 'cancel_reservation' && includesSegment(asRecord(result.json).flights, segment));
}

function seatsLeft(segment, cabin, results, earlier) {
  const listed = asNumber(asRecord(flightListing(results, segment)?.available_seats)[cabin]);
  const seen = successes(results);
  const sinceSearch = seen.slice(seen.findLastIndex((result) => flightListing([result], segment)) + 1);
  if (listed === undefined || sinceSearch.some((result) => mayHaveFreedSeats(result, segment))) return undefined;
  const booked = sinceSearch.filter((result) => result.name === 'book_reservation').map(({ json }) => readBooking(json));
  const taken = [...booked, ...earlier]
    .filter((other) => other.cabin === cabin && includesSegment(other.flights, segment))
    .map((other) => other.passengers.length);
  return Math.max(0, listed - sum(taken));
}

function checkSeats({ flights, cabin, passengers }, results, earlier) {
  return flights.flatMap((segment) => {
    const left = seatsLeft(segment, cabin, results, earlier);
    if (left === undefined || left >= passengers.length) return [];
    const text = `${segmentLabel(segment)} has ${left} ${cabin} seat(s) left, but the call needs ${passengers.length}.`;
    return [violation('not_enough_seats', text)];
  });
}

function checkRoute({ flights, origin, destination, tripType }, results) {
  const routes = flights.map((segment) => flightRoute(results, segment.flight_number));
  if (routes.length === 0 || routes.includes(undefined)) return [];
  const end = tripType === 'round_trip' ? origin : destination;
  const reachesDestination = routes.some((route) => sameId(route.destination, destination));
  if (sameId(routes[0].origin, origin) && reachesDestination && sameId(routes.at(-1).destination, end)) return [];
  const legs = routes.map((route) => `${asText(route.origin)}-${asText(route.destination)}`).join(', ');
  const text = `This ${tripType} booking must start at ${origin}, reach ${destination} and end at ${end}, `
    + `but its flights in the order given are ${legs}.`;
  return [violation('route_mismatch', text)];
}

function paymentIds(payments) {
  return [...new Set(payments.map((payment) => asText(payment.payment_id)))];
}

function chargedTo(payments, id) {
  const charges = payments.filter((payment) => sameId(payment.payment_id, id));
  return sum(charges.map((payment) => asNumber(payment.amount) ?? 0));
}

function checkPaymentLimits({ payments }, user) {
  return PAYMENT_LIMITS.flatMap(([source, limit]) => {
    const count = paymentIds(payments).filter((id) => paymentSource(user, id) === source).length;
    if (count <= limit) return [];
    return [violation('payment_limit', `A booking may use up to ${limit} of type ${source}; this one uses ${count}.`)];
  });
}

function checkPaymentMethod(id, charged, user) {
  if (id === '') return [violation('payment_not_on_file', 'Each payment needs a payment_id, but one has none.')];
  const method = paymentMethod(user, id);
  if (method === undefined) {
    const text = `Only methods in the profile may pay, but ${id} is not there or was spent on an earlier booking.`;
    return [violation('payment_not_on_file', text)];
  }
  const balance = asNumber(method.amount);
  if (balance === undefined || !exceeds(charged, balance)) return [];
  return [violation('insufficient_funds', `${id} has $${balance} left, but the call charges $${charged} to it.`)];
}

function checkPaymentMethods({ userId, payments }, user) {
  if (user === undefined) {
    const text = `No result shows the profile of user '${userId}'. Call get_user_details to check the payment methods.`;
    return [violation('profile_not_seen', text)];
  }
  return paymentIds(payments).flatMap((id) => checkPaymentMethod(id, chargedTo(payments, id), user));
}

function checkBags({ cabin, passengers, totalBags, paidBags }, user) {
  const free = freeBagAllowance(user?.membership, cabin, passengers.length);
  if (passengers.length === 0 || [free, totalBags, paidBags].includes(undefined)) return [];
  const expected = Math.max(0, totalBags - free);
  if (paidBags === expected) return [];
  const text = `This party gets ${free} free bag(s) (${asText(user.membership)} member, ${cabin}), so with `
    + `${totalBags} in all nonfree_baggages must be ${expected}, not ${paidBags}. Each paid bag costs $${BAG_FEE}.`;
  return [violation('wrong_paid_bags', text)];
}

function bookingPrice({ flights, cabin, passengers, paidBags, isInsured }, results) {
  const prices = flights.map((segment) => asNumber(flightListing(results, segment)?.prices[cabin]));
  if (prices.length === 0 || passengers.length === 0 || [...prices, paidBags].includes(undefined)) return undefined;
  const fares = sum(prices) * passengers.length;
  const bags = paidBags * BAG_FEE;
  const insurance = isInsured ? passengers.length * INSURANCE_FEE : 0;
  return { fares, bags, insurance, total: fares + bags + insurance };
}

function describePrice({ fares, bags, insurance, total }) {
  return `This booking costs $${total} in total (fares $${fares}, bags $${bags}, insurance $${insurance}).`;
}

function checkTotal({ payments }, price) {
  const amounts = payments.map((payment) => asNumber(payment.amount));
  if (amounts.some((amount) => amount === undefined || amount < 0)) {
    return [violation('wrong_total', 'Each payment needs an amount in dollars, but one is missing or negative.')];
  }
  const paid = sum(amounts);
  if (price === undefined || amounts.length === 0 || !exceeds(Math.abs(paid - price.total), 0)) return [];
  return [violation('wrong_total', `${describePrice(price)} The proposed payments add up to $${paid}.`)];
}

function describeSegment(segment, results) {
  const listing = flightListing(results, segment);
  if (listing === undefined) return segmentLabel(segment);
  return `${segmentLabel(segment)} from ${asText(listing.origin)} to ${asText(listing.destination)} `
    + `(departs ${asText(listing.scheduled_departure_time_est) || 'at an unknown time'})`;
}

function describePayment(id, payments, user) {
  const lastFour = asText(paymentMethod(user, id)?.last_four);
  return `$${chargedTo(payments, id)} to ${id}${lastFour === '' ? '' : ` (card ending ${lastFour})`}`;
}

function bookingFacts({ flights, payments, passengers, cabin }, user, price, results) {
  const free = freeBagAllowance(user?.membership, cabin, passengers.length);
  const legs = flights.map((segment) => describeSegment(segment, results));
  const charges = paymentIds(payments).map((id) => describePayment(id, payments, user));
  return [
    price !== undefined && describePrice(price),
    legs.length > 0 && `The flights booked are ${legs.join('; ')}.`,
    charges.length > 0 && `The call charges ${charges.join('; ')}.`,
    free !== undefined && `The party of ${passengers.length} may check up to ${free} bag(s) for free.`,
  ].filter(Boolean);
}

function derive(args, { results, pending }) {
  const booking = readBooking(args);
  const earlier = earlierBookings(pending);
  const user = userAtBooking(booking, results, earlier);
  const price = bookingPrice(booking, results);
  return {
    facts: bookingFacts(booking, user, price, results),
    violations: [
      ...checkCompleteness(booking),
      ...checkPartySize(booking),
      ...checkPassengerDetails(booking),
      ...checkSingleCabin(booking),
      ...checkAvailability(booking, results),
      ...checkSeats(booking, results, earlier),
      ...checkRoute(booking, results),
      ...checkPaymentLimits(booking, user),
      ...checkPaymentMethods(booking, user),
      ...checkBags(booking, user),
      ...checkTotal(booking, price),
    ],
  };
}
