const HOUR_MS = 3_600_000;

function derive(args, { results, now }) {
  const reservation = requireReservation(results, args.reservation_id, [143, 149]);
  if (!reservation) return report();
  requireNotFlown(results, reservation, now, [141]);

  // Records give local time without an offset, and the sandbox reads such a time as UTC.
  const localNow = now.ms + now.offsetMinutes * 60_000;
  const hours = (localNow - Date.parse(reservation.created_at)) / HOUR_MS;
  const cancelled = reservation.flights.filter((leg) => statusOf(results, leg) === "cancelled");
  const grounds = [
    hours <= 24 && "it was booked in the last 24 hours",
    cancelled.length > 0 && `the airline cancelled ${legNames(cancelled)}`,
    reservation.cabin === "business" && "its cabin is business",
  ].filter(Boolean);

  if (grounds.length > 0) {
    fact(`It can be cancelled whatever the reason: ${grounds.join("; ")}.`);
  } else if (reservation.insurance === "yes") {
    fact("It is insured and has no other ground, so it can be cancelled only for a health or weather reason.");
  } else {
    const unchecked = reservation.flights.filter((leg) => !statusOf(results, leg));
    const text =
      `No ground for cancelling is on record: booked ${Math.ceil(hours)} hours ago, ${reservation.cabin}, ` +
      "uninsured, and no flight shown as cancelled by the airline." +
      (unchecked.length > 0 ? ` If one was, get_flight_status will show it: ${legNames(unchecked)}.` : "");
    violation("no_ground", [143, 144, 145, 146, 147], text);
  }
  return report();
}
