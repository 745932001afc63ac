// Dollars per passenger, by flight status (policy lines 163 and 165).
const CERTIFICATE_RATES = new Map([['cancelled', 100], ['delayed', 50]]);
const QUALIFYING_MEMBERSHIPS = ['silver', 'gold'];

function wasChangedOrCancelled(results, reservation) {
  return reservation.status === 'cancelled' || successes(results).some(
    ({ name, args }) => (name === 'cancel_reservation' || asText(name).startsWith('update_reservation_'))
      && sameId(args.reservation_id, reservation.reservation_id),
  );
}

// Earlier states count too, as a change may have replaced the disrupted flight or the cabin.
function claimsOfReservation(results, id) {
  const states = reservationSnapshots(results).filter((state) => sameId(state.reservation_id, id));
  const segments = states.flatMap((state) => recordsIn(state.flights));
  const statuses = segments.map((segment) => flightStatus(results, segment));
  const current = currentReservation(results, id);
  const passengers = passengerCount(current);
  return [...CERTIFICATE_RATES]
    .filter(([status]) => statuses.includes(status))
    .map(([status, rate]) => ({
      id,
      status,
      rate,
      passengers,
      amount: passengers === undefined ? undefined : rate * passengers,
      isInsuredOrBusiness: states.some((state) => state.insurance === 'yes' || state.cabin === 'business'),
      awaitsChange: status === 'delayed' && !wasChangedOrCancelled(results, current),
    }));
}

function reservationIdsOf(results, userId) {
  const ids = reservationSnapshots(results)
    .filter((state) => sameId(state.user_id, userId))
    .map((state) => asText(state.reservation_id));
  return [...new Set(ids)].filter((id) => id !== '');
}

function eligibleClaims(claims, user) {
  // A profile that lacks the membership field shows nothing against the user.
  const qualifies = user !== undefined
    && (user.membership === undefined || QUALIFYING_MEMBERSHIPS.includes(user.membership));
  return claims.filter((claim) => qualifies || claim.isInsuredOrBusiness);
}

// One certificate may settle several claims at once.
function possibleTotals(claims) {
  return claims.reduce(
    (totals, claim) => [...new Set([...totals, ...totals.map((total) => total + claim.amount)])],
    [0],
  );
}

function claimsFitting(claims, amount) {
  return claims.filter((claim) => possibleTotals(claims.filter((other) => other !== claim))
    .some((rest) => Math.abs(rest + claim.amount - amount) <= 0.01));
}

function amountAlreadySent(results, pending, userId) {
  return [...successes(results), ...recordsIn(pending).filter((call) => call.isEarlier)]
    .filter((call) => call.name === 'send_certificate' && sameId(asRecord(call.args).user_id, userId))
    .reduce((total, call) => total + (asNumber(call.args.amount) ?? 0), 0);
}

function listReservations(claims) {
  return [...new Set(claims.map((claim) => claim.id))].join(', ');
}

function describeAmounts(claims) {
  return claims
    .map(({ id, status, rate, passengers, amount }) => `${amount} dollars for the ${status} flight in ${id} `
      + `(${rate} x ${passengers} passenger(s))`)
    .join('; ');
}

function blockedBy(id, text) {
  return { facts: [], violations: [{ id, text }] };
}

function allowedFor(claims) {
  const grounds = claims.map(({ id, status }) => `the ${status} flight in reservation ${id}`).join('; ');
  return { facts: [`By the records, this certificate can cover only: ${grounds}.`], violations: [] };
}

function blockedByEligibility(claims, user, userId) {
  const reason = `Affected reservation(s) ${listReservations(claims)}: uninsured and not in business class.`;
  if (user === undefined) {
    return blockedBy('membership_not_seen', `${reason} Call get_user_details for ${userId} to check for silver `
      + 'or gold status first.');
  }
  return blockedBy('not_eligible', `${reason} Silver or gold status is then required, but the membership of `
    + `${userId} is '${asText(user.membership)}'.`);
}

function checkAmount(claims, amount, alreadySent) {
  if (claims.some((claim) => claim.amount === undefined)) return allowedFor(claims);
  const fitting = amount === undefined ? [] : claimsFitting(claims, amount);
  if (fitting.length === 0) {
    return blockedBy('wrong_amount', `Proposed amount: ${amount ?? 'not a number'}. The records support: `
      + `${describeAmounts(claims)}. If the complaint is about another flight, confirm it with `
      + 'get_reservation_details and get_flight_status; a delay counts only after a change or cancellation.');
  }
  const limit = claims.reduce((total, claim) => total + claim.amount, 0);
  if (alreadySent + amount > limit + 0.01) {
    return blockedBy('already_compensated', `The confirmed disruptions allow ${limit} dollars in all. Earlier `
      + `certificates come to ${alreadySent}, so another ${amount} would exceed that.`);
  }
  return allowedFor(fitting);
}

function derive(args, { results, pending }) {
  const call = asRecord(args);
  const userId = asText(call.user_id);
  const reservationIds = reservationIdsOf(results, userId);
  if (reservationIds.length === 0) {
    return blockedBy('reservation_not_seen', `No result shows a reservation belonging to '${userId}'. Check the `
      + 'user id, and confirm the complaint with get_reservation_details and get_flight_status first.');
  }
  const claims = reservationIds.flatMap((id) => claimsOfReservation(results, id));
  if (claims.length === 0) {
    return blockedBy('disruption_unconfirmed', 'No result shows a cancelled or delayed flight in '
      + `${reservationIds.join(', ')}. Look up the flight complained about with get_flight_status, and its `
      + 'reservation with get_reservation_details, if not yet done. No other ground earns a certificate.');
  }
  const user = currentUser(results, userId);
  const eligible = eligibleClaims(claims, user);
  if (eligible.length === 0) return blockedByEligibility(claims, user, userId);
  const payable = eligible.filter((claim) => !claim.awaitsChange);
  if (payable.length === 0) {
    return blockedBy('delay_without_change', 'A delay earns a certificate only once the reservation has been '
      + `changed or cancelled at the user's wish. No result shows that for ${listReservations(eligible)}.`);
  }
  return checkAmount(payable, asNumber(call.amount), amountAlreadySent(results, pending, userId));
}
