const PASSENGER_FIELDS = ['first_name', 'last_name', 'dob'];

function unseenReservation(reservationId) {
  const id = asText(reservationId);
  const problem = id === '' ? 'The call has no reservation_id.' : `No result shows reservation ${id}.`;
  return {
    id: 'reservation_not_seen',
    text: `${problem} Look the booking up with get_reservation_details to check its id and party size, then retry.`,
  };
}

function profileIds(results) {
  const ids = successes(results)
    .filter((result) => result.name === 'get_user_details')
    .map((result) => asText(asRecord(result.json).user_id));
  return [...new Set(ids)].filter((id) => id !== '');
}

function ownershipViolations(reservation, results) {
  const owner = asText(reservation.user_id);
  const users = profileIds(results);
  if (owner === '' || users.length === 0 || users.includes(owner)) return [];
  return [{
    id: 'reservation_of_another_user',
    text: `Reservation ${asText(reservation.reservation_id)} belongs to ${owner}, but the user looked up is `
      + `${users.join(', ')}. Change only a reservation held under the id that the user gave.`,
  }];
}

function countViolations(reservation, call) {
  const booked = passengerCount(reservation);
  const proposed = passengerCount(call);
  if (booked === undefined || proposed === undefined || booked === proposed) return [];
  return [{
    id: 'passenger_count_changed',
    text: `The reservation has ${booked} passenger(s), but the call lists ${proposed}. Nobody, human agents included, `
      + 'may change the party size. To edit or replace someone, send the whole list with the others unchanged.',
  }];
}

function missingFields(passenger) {
  return PASSENGER_FIELDS.filter((field) => asText(asRecord(passenger)[field]) === '');
}

function detailProblems(passengers) {
  if (!Array.isArray(passengers)) return ['passengers is not a list'];
  return passengers.flatMap((passenger, index) => {
    const missing = missingFields(passenger);
    return missing.length === 0 ? [] : [`passenger ${index + 1} lacks ${missing.join(', ')}`];
  });
}

function detailViolations(passengers) {
  const problems = detailProblems(passengers);
  if (problems.length === 0) return [];
  return [{
    id: 'passenger_details_missing',
    text: `Expected a list with first_name, last_name and dob for everyone, but ${problems.join('; ')}.`,
  }];
}

function samePassenger(a, b) {
  return PASSENGER_FIELDS.every((field) => asText(a[field]).toLowerCase() === asText(b[field]).toLowerCase());
}

// Each match is used once, so that a duplicated passenger shows up as a change.
function withoutPassengers(passengers, others) {
  return others.reduce((rest, other) => {
    const matchAt = rest.findIndex((passenger) => samePassenger(passenger, other));
    return rest.filter((_, index) => index !== matchAt);
  }, passengers);
}

function describePassengers(passengers) {
  const descriptions = passengers.map(
    (passenger) => `${asText(passenger.first_name)} ${asText(passenger.last_name)} (born ${asText(passenger.dob)})`,
  );
  return descriptions.join(', ') || 'none';
}

function changeFacts(reservation, call) {
  if (!Array.isArray(reservation.passengers)) return [];
  const before = recordsIn(reservation.passengers);
  const after = recordsIn(call.passengers);
  const added = withoutPassengers(after, before);
  return [
    `Old passenger entries that this call replaces: ${describePassengers(withoutPassengers(before, after))}.`,
    `New or edited passenger entries that this call writes: ${describePassengers(added)}.`,
    `Passenger entries that stay as they are: ${describePassengers(withoutPassengers(after, added))}.`,
  ];
}

function ownerFacts(reservation) {
  const owner = asText(reservation.user_id);
  return owner === '' ? [] : [`The reservation is held under user id ${owner}.`];
}

function derive(args, { results }) {
  const call = asRecord(args);
  const reservation = currentReservation(results, call.reservation_id);
  if (reservation === undefined) {
    return { facts: [], violations: [unseenReservation(call.reservation_id), ...detailViolations(call.passengers)] };
  }
  return {
    facts: [...ownerFacts(reservation), ...changeFacts(reservation, call)],
    violations: [
      ...ownershipViolations(reservation, results),
      ...countViolations(reservation, call),
      ...detailViolations(call.passengers),
    ],
  };
}
