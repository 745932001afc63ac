const BAG_FEE = 50;
const CENT = 0.01;

function violation(id, text) {
  return [{ id, text }];
}

function asCount(value) {
  const count = asNumber(value);
  return Number.isInteger(count) && count >= 0 ? count : undefined;
}

// Returns { total, paid } for a reservation or call arguments, or undefined when a count is unusable.
function bagsOf(record) {
  const total = asCount(asRecord(record).total_baggages);
  const paid = asCount(asRecord(record).nonfree_baggages);
  return total === undefined || paid === undefined ? undefined : { total, paid };
}

function feeFor(held, proposed) {
  return held && proposed ? BAG_FEE * Math.max(0, proposed.paid - held.paid) : undefined;
}

function earlierArgs(pending, toolName) {
  return recordsIn(pending)
    .filter((other) => other.isEarlier && other.name === toolName)
    .map((other) => asRecord(other.args));
}

function earlierArgsFor(pending, toolName, reservation) {
  return earlierArgs(pending, toolName).filter((other) => sameId(other.reservation_id, reservation.reservation_id));
}

function checkOwner({ reservation, user, results }) {
  const owner = asText(reservation.user_id);
  const identified = seenUserIds(results).filter((id) => currentUser(results, id) !== undefined);
  if (user !== undefined || owner === '' || identified.length === 0) return [];
  return violation(
    'reservation_of_other_user',
    `The reservation must belong to the identified user (${identified.join(', ')}), but it is someone else's.`,
  );
}

function checkNotCancelled({ reservation, pending }) {
  const isBeingCancelled = earlierArgsFor(pending, 'cancel_reservation', reservation).length > 0;
  if (reservation.status !== 'cancelled' && !isBeingCancelled) return [];
  const state = isBeingCancelled ? 'is cancelled by an earlier call in this message' : 'has been cancelled';
  return violation('reservation_cancelled', `Bags need an active reservation, but this one ${state}.`);
}

function checkNoRemoval({ reservation, proposed, pending }) {
  const states = [reservation, ...earlierArgsFor(pending, 'update_reservation_baggages', reservation)];
  const minimum = Math.max(...states.map((state) => asCount(state.total_baggages) ?? 0));
  if (proposed.total >= minimum) return [];
  return violation(
    'bags_removed',
    `Bags cannot be removed: total_baggages must be at least ${minimum}, but ${proposed.total} was proposed.`,
  );
}

// The policy leaves open whether bags already booked are priced afresh (say, after a cabin change), so allow both.
function paidBagRange({ reservation, held, proposed }, membership) {
  const allowance = freeBagAllowance(membership, reservation.cabin, passengerCount(reservation));
  if (allowance === undefined) return undefined;
  const excess = (total) => Math.max(0, total - allowance);
  const afresh = excess(proposed.total);
  const addedOnly = held ? Math.max(0, held.paid + afresh - excess(held.total)) : afresh;
  const min = Math.min(afresh, addedOnly);
  const max = Math.max(afresh, addedOnly);
  return { allowance, min, max, fits: proposed.paid >= min && proposed.paid <= max };
}

function checkMembershipSeen(change) {
  if (change.user !== undefined) return [];
  const fitsEveryLevel = [...FREE_BAGS.keys()].every((level) => paidBagRange(change, level)?.fits ?? true);
  if (fitsEveryLevel) return [];
  return violation(
    'membership_not_seen',
    'The free allowance depends on the membership of the owner. Call get_user_details with the id the user gave.',
  );
}

function checkPaidBags(change) {
  const { reservation, user, proposed } = change;
  const range = paidBagRange(change, user?.membership);
  if (range === undefined || range.fits) return [];
  const expected = range.min === range.max ? range.min : `from ${range.min} to ${range.max}`;
  return violation(
    'wrong_paid_bags',
    `With ${asText(user.membership)} membership and ${passengerCount(reservation)} passenger(s) in ` +
      `${asText(reservation.cabin)}, ${range.allowance} bag(s) are free. For ${proposed.total} bag(s), ` +
      `nonfree_baggages must be ${expected}, but ${proposed.paid} was proposed. ` +
      'If the cabin is being changed, complete that change first.',
  );
}

function payerOf(result, results) {
  const args = asRecord(result.args);
  return currentReservation(results, args.reservation_id)?.user_id ?? args.user_id;
}

// A booking's error names the missing method; an update's error refers to its payment_id argument.
function reportsMethodMissing(result, paymentId) {
  const text = asText(result.text);
  if (text.includes(`Error: Payment method ${paymentId} not found`)) return true;
  return text.includes('Error: Payment method not found') && sameId(asRecord(result.args).payment_id, paymentId);
}

function issuesCertificate(result, paymentId) {
  return result.name === 'send_certificate' && asText(result.text).includes(`Certificate ${paymentId} added`);
}

function checkPaymentNotRefused({ reservation, paymentId, results }) {
  const ofOwner = recordsIn(results).filter((result) => sameId(payerOf(result, results), reservation.user_id));
  const refusedAt = ofOwner.findLastIndex((result) => reportsMethodMissing(result, paymentId));
  if (refusedAt < 0) return [];
  const isIssuedSince = ofOwner.slice(refusedAt + 1).some((result) => issuesCertificate(result, paymentId));
  if (isIssuedSince) return [];
  return violation(
    'payment_not_in_profile',
    `payment_id must be one that the user holds, but an earlier call showed that '${paymentId}' is not in their ` +
      'profile. Call get_user_details and ask the user which of their payment methods to use.',
  );
}

function checkPaymentHeld(change) {
  const { user, paymentId } = change;
  if (!isRecord(user?.payment_methods)) return checkPaymentNotRefused(change);
  if (paymentMethod(user, paymentId) !== undefined) return [];
  const available = Object.keys(user.payment_methods).join(', ');
  return violation(
    'payment_not_in_profile',
    `payment_id must be one that the user holds (${available}), but '${paymentId}' was proposed.`,
  );
}

// Earlier calls on the same reservation are left out, since this call's fee is counted from the recorded state.
function earlierBagFees({ reservation, paymentId, results, pending }) {
  return earlierArgs(pending, 'update_reservation_baggages')
    .filter((other) => sameId(other.payment_id, paymentId))
    .filter((other) => !sameId(other.reservation_id, reservation.reservation_id))
    .map((other) => feeFor(bagsOf(currentReservation(results, other.reservation_id)), bagsOf(other)) ?? 0)
    .reduce((sum, fee) => sum + fee, 0);
}

function checkBalance(change) {
  const { user, paymentId, fee } = change;
  const balance = asNumber(paymentMethod(user, paymentId)?.amount);
  if (!fee || balance === undefined) return [];
  const left = balance - earlierBagFees(change);
  if (fee <= left + CENT) return [];
  return violation(
    'insufficient_balance',
    `The bag fee is $${fee}, but ${paymentId} has only $${left} left. Ask the user for another payment method.`,
  );
}

function describeChange({ held, proposed, fee }) {
  if (held === undefined) return [];
  const added = Math.max(0, proposed.total - held.total);
  return [
    `The reservation has ${held.total} checked bag(s) now. This call adds ${added}, for ${proposed.total} in total.`,
    fee > 0 ? `This call charges the user $${fee} for bags.` : 'This call is free of charge: the bag fee is $0.',
  ];
}

function describeAllowance(change) {
  const range = paidBagRange(change, change.user?.membership);
  if (range === undefined) return [];
  const partySize = passengerCount(change.reservation);
  return [`The reservation has ${partySize} passenger(s), who together may take ${range.allowance} free bag(s).`];
}

function describePayment({ user, paymentId, fee }) {
  const method = paymentMethod(user, paymentId);
  if (!fee || method === undefined) return [];
  const lastFour = asText(method.last_four);
  const ending = lastFour === '' ? '' : ` ending in ${lastFour}`;
  return [`The fee goes on the user's ${asText(method.source).replace('_', ' ')}${ending}.`];
}

const CHECKS = [
  checkOwner,
  checkNotCancelled,
  checkNoRemoval,
  checkMembershipSeen,
  checkPaidBags,
  checkPaymentHeld,
  checkBalance,
];

function blocked(id, text) {
  return { facts: [], violations: violation(id, text) };
}

function derive(args, { results, pending }) {
  const call = asRecord(args);
  const proposed = bagsOf(call);
  if (proposed === undefined) {
    return blocked(
      'invalid_bag_counts',
      'total_baggages and nonfree_baggages must be whole numbers of zero or more, but ' +
        `'${asText(call.total_baggages)}' and '${asText(call.nonfree_baggages)}' were proposed.`,
    );
  }
  const reservation = currentReservation(results, call.reservation_id);
  if (reservation === undefined) {
    return blocked(
      'reservation_not_seen',
      `No result shows reservation '${asText(call.reservation_id)}'. Call get_reservation_details first.`,
    );
  }
  const held = bagsOf(reservation);
  const change = {
    reservation,
    held,
    proposed,
    fee: feeFor(held, proposed),
    user: currentUser(results, reservation.user_id),
    paymentId: asText(call.payment_id),
    results,
    pending,
  };
  return {
    facts: [...describeChange(change), ...describeAllowance(change), ...describePayment(change)],
    violations: CHECKS.flatMap((check) => check(change)),
  };
}
