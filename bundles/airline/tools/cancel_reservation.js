const DAY_MS = 24 * 60 * 60 * 1000;

function violation(id, text) {
  return { id, text };
}

function describeSegments(segments) {
  return segments.map((segment) => `${asText(segment.flight_number)} on ${asText(segment.date)}`).join(', ');
}

// Returns NaN when the record has no readable creation time.
function bookingAgeMs(reservation, now) {
  const created = asText(reservation.created_at);
  const hasOffset = /(Z|[+-]\d\d:\d\d)$/.test(created);
  return Date.parse(hasOffset ? created : `${created}Z`) * -1 + now.ms + (hasOffset ? 0 : now.offsetMinutes * 60000);
}

// Returns a ground that holds whatever the user's reason is, or undefined.
function recordedGround(reservation, results, now) {
  if (bookingAgeMs(reservation, now) <= DAY_MS) return 'it was booked at most 24 hours ago';
  if (reservation.cabin === 'business') return 'its cabin is business';
  const cancelled = recordsIn(reservation.flights).filter((segment) => flightStatus(results, segment) === 'cancelled');
  return cancelled.length > 0 ? `the airline cancelled ${describeSegments(cancelled)}` : undefined;
}

function checkActive(reservation, pending) {
  const id = asText(reservation.reservation_id);
  const isRepeated = recordsIn(pending).some(
    (call) => call.isEarlier && call.name === 'cancel_reservation' && sameId(asRecord(call.args).reservation_id, id),
  );
  if (reservation.status !== 'cancelled' && !isRepeated) return [];
  const state = isRepeated ? 'is cancelled by an earlier call in this message' : 'is already cancelled';
  return [violation('already_cancelled', `Reservation ${id} ${state}. It cannot be cancelled a second time.`)];
}

function checkOwner(reservation, results) {
  const owner = asText(reservation.user_id);
  const identified = seenUserIds(results).filter((id) => currentUser(results, id) !== undefined);
  if (owner === '' || identified.length === 0 || identified.includes(owner)) return [];
  return [violation(
    'wrong_owner',
    `The reservation must be the user's own, but it belongs to an account other than ${identified.join(', ')}. `
      + 'If the user has given another id as their own, look that one up with get_user_details.',
  )];
}

// Only flights that have not departed can be booked, so a booking just made needs no status check.
function wasJustBooked(results, segment) {
  return successes(results)
    .filter((result) => result.name === 'book_reservation')
    .flatMap(flightsShownBy)
    .some((flight) => sameSegment(flight, segment));
}

function needsStatusCheck(results, segment, now) {
  return asText(segment.date) !== ''
    && hasTakenOff(results, segment, now) === undefined
    && !wasJustBooked(results, segment);
}

function checkNotFlown(reservation, results, now) {
  const segments = recordsIn(reservation.flights);
  const flown = segments.filter((segment) => hasTakenOff(results, segment, now));
  if (flown.length > 0) {
    return [violation(
      'segment_flown',
      `Only a wholly unflown trip can be cancelled, but ${describeSegments(flown)} already took off. `
        + 'This request needs a transfer to a human agent.',
    )];
  }
  const unchecked = segments.filter((segment) => needsStatusCheck(results, segment, now));
  if (unchecked.length === 0) return [];
  return [violation(
    'departure_unchecked',
    `Only a wholly unflown trip can be cancelled, and ${describeSegments(unchecked)} may have departed `
      + `(today is ${now.date}). Check with get_flight_status first; if any part was flown, transfer the user.`,
  )];
}

function showsNoOtherGround(reservation, now) {
  return reservation.insurance === 'no'
    && asText(reservation.cabin) !== ''
    && bookingAgeMs(reservation, now) > DAY_MS;
}

function checkGround(reservation, results, now) {
  if (recordedGround(reservation, results, now) !== undefined || !showsNoOtherGround(reservation, now)) return [];
  const unchecked = recordsIn(reservation.flights).filter((segment) => flightStatus(results, segment) === undefined);
  const advice = unchecked.length > 0
    ? `If the airline may have cancelled a flight, call get_flight_status for ${describeSegments(unchecked)}; `
      + 'otherwise decline the request.'
    : 'Decline the request.';
  return [violation(
    'no_ground',
    'Cancelling needs a booking at most 24 hours old, an airline cancellation, a business cabin, or insurance with a '
      + `covered reason. This reservation was made at ${asText(reservation.created_at)}, over 24 hours ago, is in `
      + `${asText(reservation.cabin)}, is uninsured, and no result shows a cancelled flight. ${advice}`,
  )];
}

function groundFact(reservation, results, now) {
  const ground = recordedGround(reservation, results, now);
  if (ground !== undefined) return `The records alone qualify this reservation for cancellation: ${ground}.`;
  const insurance = reservation.insurance === 'yes'
    ? ' It is insured, so it needs a health or weather reason from the user.'
    : '';
  return `The records alone do not qualify this reservation for cancellation.${insurance}`;
}

function scopeFacts(reservation) {
  const owner = asText(reservation.user_id);
  const segments = describeSegments(recordsIn(reservation.flights));
  const route = [reservation.origin, reservation.destination].map(asText).filter(Boolean).join(' to ');
  return [
    owner && `The reservation belongs to user id ${owner}.`,
    segments && `The call cancels the entire trip for every passenger: ${[route, segments].filter(Boolean).join(', ')}.`,
  ].filter(Boolean);
}

function derive(args, { results, pending, now }) {
  const id = asText(asRecord(args).reservation_id);
  const reservation = currentReservation(results, id);
  if (reservation === undefined) {
    const text = `No result shows a reservation with id '${id}'. `
      + 'Retrieve the right one with get_reservation_details and verify that it may be cancelled.';
    return { facts: [], violations: [violation('reservation_not_seen', text)] };
  }
  return {
    facts: [groundFact(reservation, results, now), ...scopeFacts(reservation)],
    violations: [
      ...checkActive(reservation, pending),
      ...checkOwner(reservation, results),
      ...checkNotFlown(reservation, results, now),
      ...checkGround(reservation, results, now),
    ],
  };
}
