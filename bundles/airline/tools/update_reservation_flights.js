const CABINS = ['basic_economy', 'economy', 'business'];
const CENT = 0.01;

function violation(id, text) {
  return [{ id, text }];
}

function segmentNames(segments) {
  return segments.map((segment) => `${asText(segment.flight_number)} on ${asText(segment.date)}`).join(', ');
}

function dollars(amount) {
  return `${amount.toFixed(2)} dollars`;
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function absentFrom(segments, others) {
  return segments.filter((segment) => !others.some((other) => sameSegment(segment, other)));
}

function isSegment(value) {
  return isRecord(value) && asText(value.flight_number) !== '' && asText(value.date) !== '';
}

function isComplete(args) {
  const flights = asList(args.flights);
  return CABINS.includes(asText(args.cabin)) && asText(args.payment_id) !== ''
    && flights.length > 0 && flights.every(isSegment);
}

function earlierArgs(pending, toolName) {
  return recordsIn(pending)
    .filter((call) => call.isEarlier && call.name === toolName)
    .map((call) => asRecord(call.args));
}

// Returns how a complete call differs from its reservation, or undefined when the reservation is unseen.
function describeChange(args, results) {
  const reservation = currentReservation(results, args.reservation_id);
  if (reservation === undefined) return undefined;
  const held = recordsIn(reservation.flights);
  const flights = recordsIn(args.flights);
  const added = absentFrom(flights, held);
  const removed = absentFrom(held, flights);
  return {
    reservation,
    held,
    flights,
    added,
    removed,
    cabin: asText(args.cabin),
    paymentId: asText(args.payment_id),
    changesCabin: !sameId(args.cabin, reservation.cabin),
    changesFlights: added.length > 0 || removed.length > 0 || flights.length !== held.length,
  };
}

// A segment kept in the same cabin stays at the price paid (line 112).
function fareOf(segment, change, results) {
  const kept = change.changesCabin ? undefined : change.held.find((held) => sameSegment(held, segment));
  return asNumber(kept ? kept.price : flightListing(results, segment)?.prices[change.cabin]);
}

// Returns the party's charge (negative for a refund), or undefined when a price is unseen.
function priceDifference(change, results) {
  const newFare = sum(change.flights.map((segment) => fareOf(segment, change, results)));
  const oldFare = sum(change.held.map((segment) => asNumber(segment.price)));
  return asNumber((newFare - oldFare) * passengerCount(change.reservation));
}

function checkStillBooked({ reservation }, pending) {
  const beingCancelled = earlierArgs(pending, 'cancel_reservation')
    .some((args) => sameId(args.reservation_id, reservation.reservation_id));
  if (reservation.status !== 'cancelled' && !beingCancelled) return [];
  return violation('reservation_cancelled', `Only a live booking can be changed, but ${reservation.reservation_id} `
    + `is cancelled${beingCancelled ? ' by an earlier call in this message' : ''}.`);
}

function checkOwner({ reservation }, results) {
  const owner = asText(reservation.user_id);
  const identified = seenUserIds(results).filter((id) => currentUser(results, id) !== undefined);
  if (owner === '' || identified.length === 0 || identified.includes(owner)) return [];
  return violation('not_owner', `Users may change only their own reservations, but ${reservation.reservation_id} `
    + `does not belong to ${identified.join(' or ')}.`);
}

function checkBasicEconomy({ reservation, held, flights, changesFlights }) {
  if (reservation.cabin !== 'basic_economy' || !changesFlights) return [];
  return violation('basic_economy_flights_changed', 'The reservation is in basic economy, so this call may change '
    + `only the cabin and must keep ${segmentNames(held)}. It proposes ${segmentNames(flights)}.`);
}

// Legs may be listed in any order: they link up when every stop is left as often as it is reached.
function legsLinkUp(legs, start, end) {
  const departures = [...legs.map((leg) => asText(leg.origin)), asText(end)].sort();
  const arrivals = [...legs.map((leg) => asText(leg.destination)), asText(start)].sort();
  return departures.every((airport, index) => airport === arrivals[index]);
}

function servesTrip(legs, { origin, destination, flight_type: tripType }) {
  const firstDate = legs.map((leg) => leg.date).sort()[0];
  return legs.some((leg) => leg.date === firstDate && leg.origin === origin)
    && legs.some((leg) => leg.destination === destination)
    && legsLinkUp(legs, origin, tripType === 'round_trip' ? origin : destination);
}

function checkRoute({ reservation, flights, changesFlights }, results) {
  const { origin, destination, flight_type: tripType } = reservation;
  if (!changesFlights || !origin || !destination || !tripType) return [];
  const legs = flights.map((segment) => ({
    ...flightRoute(results, segment.flight_number),
    date: asText(segment.date),
  }));
  if (legs.some((leg) => leg.origin === undefined) || servesTrip(legs, reservation)) return [];
  const proposed = legs.map((leg) => `${leg.origin} to ${leg.destination} on ${leg.date}`).join(', ');
  return violation('route_changed', `The trip must remain ${tripType} from ${origin} to ${destination}, with kept `
    + `segments listed too. The call proposes ${proposed}.`);
}

function checkLookedUp({ added }, results) {
  const unseen = added.filter(
    (segment) => !flightStatus(results, segment) || !flightRoute(results, segment.flight_number),
  );
  if (unseen.length === 0) return [];
  return violation('flight_not_looked_up', `Route and availability are not both shown for ${segmentNames(unseen)}. `
    + 'Call search_direct_flight or search_onestop_flight for that date first.');
}

function checkAvailable({ added }, results) {
  return added.flatMap((segment) => {
    const status = flightStatus(results, segment);
    if (status === undefined || status === 'available') return [];
    return violation('flight_unavailable', `A new flight must be available, but ${segmentNames([segment])} `
      + `has the status ${status}.`);
  });
}

function checkSeats({ reservation, flights, added, cabin, changesCabin }, results) {
  const needed = passengerCount(reservation);
  return (changesCabin ? flights : added).flatMap((segment) => {
    const seats = asNumber(flightListing(results, segment)?.available_seats?.[cabin]);
    if (seats === undefined || needed === undefined || seats >= needed) return [];
    return violation('not_enough_seats', `The party needs ${needed} seat(s) in ${cabin}, but `
      + `${segmentNames([segment])} has ${seats}.`);
  });
}

function checkNotFlown({ reservation, held, cabin, changesCabin }, results, now) {
  if (!changesCabin) return [];
  const flown = held.filter((segment) => hasTakenOff(results, segment, now));
  if (flown.length > 0) {
    return violation('cabin_change_after_flight', `${segmentNames(flown)} already took off, so the cabin must `
      + `stay ${reservation.cabin}. The call proposes ${cabin}.`);
  }
  const unknown = held.filter((segment) => hasTakenOff(results, segment, now) === undefined);
  if (unknown.length === 0) return [];
  return violation('flown_status_unknown', 'A cabin change requires that no segment has taken off. '
    + `Call get_flight_status for ${segmentNames(unknown)} first.`);
}

function ownerHasPaidWith({ reservation, paymentId }, results) {
  return reservationSnapshots(results)
    .filter((seen) => sameId(seen.user_id, reservation.user_id))
    .flatMap((seen) => recordsIn(seen.payment_history))
    .some((payment) => sameId(payment.payment_id, paymentId));
}

function checkPaymentMethod(change, user, results) {
  const { paymentId, changesFlights } = change;
  if (paymentSource(user, paymentId) === 'certificate') {
    return violation('certificate_payment', `Expected a credit card or gift card, but ${paymentId} is a certificate.`);
  }
  if (isRecord(user?.payment_methods) && paymentMethod(user, paymentId) === undefined) {
    return violation('payment_not_in_profile', `Expected a card that the owner has on file, but ${paymentId} `
      + 'is not in the profile. Ask the user which stored card to use.');
  }
  if (user === undefined && changesFlights && !ownerHasPaidWith(change, results)) {
    return violation('profile_not_read', `No result shows that the owner has ${paymentId} on file. `
      + 'Call get_user_details with the id that the user gave.');
  }
  return [];
}

// Returns the known charges to the same card by earlier changes to other reservations in this message.
function pendingCharges({ reservation, paymentId }, results, pending) {
  const changes = earlierArgs(pending, 'update_reservation_flights')
    .filter((args) => isComplete(args) && sameId(args.payment_id, paymentId))
    .filter((args) => !sameId(args.reservation_id, reservation.reservation_id))
    .map((args) => describeChange(args, results))
    .filter(isRecord);
  return sum(changes.map((change) => Math.max(priceDifference(change, results) ?? 0, 0)));
}

function checkBalance(change, user, results, pending) {
  const method = paymentMethod(user, change.paymentId);
  const balance = asNumber(method?.amount);
  const charge = priceDifference(change, results);
  if (method?.source !== 'gift_card' || balance === undefined || charge === undefined) return [];
  const left = Math.max(balance - pendingCharges(change, results, pending), 0);
  if (charge <= left + CENT) return [];
  return violation('gift_card_too_low', `The change costs ${dollars(charge)}, but ${change.paymentId} has only `
    + `${dollars(left)} left for it. Ask the user for another card.`);
}

function flightsFact({ added, removed, changesFlights }) {
  if (!changesFlights) return 'The flights and dates stay the same.';
  return `The flights change. Added: ${segmentNames(added) || 'none'}. Removed: ${segmentNames(removed) || 'none'}.`;
}

function cabinFact({ reservation, cabin, changesCabin }) {
  if (!changesCabin) return `The cabin stays ${cabin}.`;
  return `The cabin changes from ${reservation.cabin} to ${cabin} for every flight and passenger.`;
}

function priceFact(change, results) {
  const difference = priceDifference(change, results);
  if (difference === undefined) return 'The price difference cannot be worked out from the results seen.';
  if (Math.abs(difference) < CENT) return 'This call brings no charge and no refund.';
  return `This call ${difference > 0 ? 'charges' : 'refunds'} the user ${dollars(Math.abs(difference))} in total `
    + `for ${passengerCount(change.reservation)} passenger(s).`;
}

function cardFacts({ paymentId }, user) {
  const lastFour = asText(paymentMethod(user, paymentId)?.last_four);
  return lastFour === '' ? [] : [`${paymentId} is the credit card ending in ${lastFour}.`];
}

function derive(rawArgs, { results, pending, now }) {
  const args = asRecord(rawArgs);
  if (!isComplete(args)) {
    const text = `Expected a cabin (${CABINS.join(', ')}), a payment_id and a non-empty list of flights, `
      + 'each with flight_number and date. At least one of these is missing or invalid.';
    return { facts: [], violations: violation('incomplete_call', text) };
  }
  const change = describeChange(args, results);
  if (change === undefined) {
    const text = `No result shows reservation '${asText(args.reservation_id)}'. Call get_reservation_details first.`;
    return { facts: [], violations: violation('reservation_not_read', text) };
  }
  const user = currentUser(results, change.reservation.user_id);
  return {
    facts: [
      `The reservation belongs to user id ${asText(change.reservation.user_id)}.`,
      flightsFact(change),
      cabinFact(change),
      priceFact(change, results),
      ...cardFacts(change, user),
    ],
    violations: [
      ...checkStillBooked(change, pending),
      ...checkOwner(change, results),
      ...checkBasicEconomy(change),
      ...checkRoute(change, results),
      ...checkLookedUp(change, results),
      ...checkAvailable(change, results),
      ...checkSeats(change, results),
      ...checkNotFlown(change, results, now),
      ...checkPaymentMethod(change, user, results),
      ...checkBalance(change, user, results, pending),
    ],
  };
}
