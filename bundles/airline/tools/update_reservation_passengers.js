const describe = (passenger) => `${passenger.first_name} ${passenger.last_name} (born ${passenger.dob})`;

function derive(args, { results }) {
  const passengers = listOf(args.passengers);
  requirePassengerDetails(passengers);
  const reservation = requireReservation(results, args.reservation_id, [105, 127]);
  if (!reservation) return report();

  const [before, after] = [reservation.passengers.map(describe), passengers.map(describe)];
  if (after.length !== before.length) {
    const text = `The reservation has ${before.length} passengers, and the call has ${after.length}.`;
    violation("passenger_count", [127, 128], text);
  }
  const onlyIn = (these, those) => these.filter((name) => !those.includes(name)).join(", ") || "nobody";
  fact(`The call replaces ${onlyIn(before, after)} with ${onlyIn(after, before)}.`);
  return report();
}
