function derive(args, { results, pending }) {
  const reservation = requireReservation(results, args.reservation_id, [105, 123]);
  if (!reservation) return report();
  const [before, after] = [reservation.total_baggages, Number(args.total_baggages)];
  if (after < before) violation("bags_removed", [123], `The reservation has ${before} bags; the call leaves ${after}.`);
  else fact(`The call adds ${after - before} bags to the ${before} booked.`);
  requireChangePayment(results, reservation, args.payment_id);

  // The allowance is that of the cabin which the reservation will have when this call runs.
  const cabinChange = pending.findLast(
    (call) =>
      call.isEarlier && call.name === "update_reservation_flights" && call.args.reservation_id === args.reservation_id,
  );
  const cabin = cabinChange?.args.cabin ?? reservation.cabin;
  const allowanceOf = (membership) => bagAllowance(membership, cabin, reservation.passengers.length, after);
  // Bags that are free for a regular member are free for all, so the membership need not be looked up.
  const regular = allowanceOf("regular");
  const profile = findProfile(results, reservation.user_id);
  if (!profile && regular?.paid !== 0) requireProfile(results, reservation.user_id, [82]);
  const allowance = profile ? allowanceOf(profile.membership) : regular?.paid === 0 && regular;
  if (!allowance) return report();
  // Bags that were paid for before an upgrade may stay paid for.
  const [paid, paidBefore] = [Number(args.nonfree_baggages), reservation.nonfree_baggages];
  if (paid >= allowance.paid && paid <= Math.max(allowance.paid, paidBefore)) {
    fact(`The added bags cost $${Math.max(0, paid - paidBefore) * BAG_PRICE}.`);
  } else {
    reportWrongBags(allowance, args);
  }
  return report();
}
