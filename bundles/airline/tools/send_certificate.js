const PER_PASSENGER = { cancelled: 100, delayed: 50 };
const CHANGES = ["cancel_reservation", "update_reservation_flights"];

/** One entry per reservation of the user and kind of disruption that a status look-up has confirmed. */
function disruptions(results, profile) {
  const records = reservationRecords(results).filter((record) => record.user_id === profile.user_id);
  return [...new Set(records.map((record) => record.reservation_id))].flatMap((id) => {
    // A change takes the disrupted flight out of the newest record, so the older ones count too.
    const versions = records.filter((record) => record.reservation_id === id);
    const statuses = versions.flatMap((record) => record.flights).map((leg) => statusOf(results, leg));
    const isCovered = versions.some((record) => record.insurance === "yes" || record.cabin === "business");
    return Object.keys(PER_PASSENGER)
      .filter((status) => statuses.includes(status))
      .map((status) => ({
        text: `$${PER_PASSENGER[status] * versions[0].passengers.length} for the ${status} flight of ${id}`,
        amount: PER_PASSENGER[status] * versions[0].passengers.length,
        isEligible: isCovered || ["silver", "gold"].includes(profile.membership),
        isDue: status === "cancelled" || successes(results, ...CHANGES).some(({ args }) => args.reservation_id === id),
      }));
  });
}

function checkAmount(args, due, otherCertificates) {
  const amount = Number(args.amount);
  const limit = sum(due.map((disruption) => disruption.amount));
  const others = sum(otherCertificates.map((certificate) => certificate.args.amount));
  const allowed = `The records support ${due.map((disruption) => disruption.text).join(", and ")}`;
  if (amount !== limit && !due.some((disruption) => disruption.amount === amount)) {
    violation("wrong_amount", [163, 165], `${allowed}, not $${args.amount}.`);
  } else if (others + amount > limit) {
    violation("already_compensated", [163, 165, 167], `${allowed}, and other certificates give $${others} of that.`);
  } else {
    fact(`${allowed}.`);
  }
}

function derive(args, { results, pending }) {
  const profile = requireProfile(results, args.user_id, [159, 161]);
  if (!profile) return report();
  const confirmed = disruptions(results, profile);
  const eligible = confirmed.filter((disruption) => disruption.isEligible);
  const due = eligible.filter((disruption) => disruption.isDue);

  if (confirmed.length === 0) {
    const lookUps = "Call get_reservation_details and get_flight_status.";
    violation("no_disruption", [159, 167], `No flight of this user is on record as cancelled or delayed. ${lookUps}`);
  } else if (eligible.length === 0) {
    violation("not_eligible", [157, 161], "The member is regular, and the trip is neither insured nor in business.");
  } else if (due.length === 0) {
    const text = "A delay earns a certificate only once the reservation's change or cancellation has gone through.";
    violation("delay_without_change", [165], text);
  } else {
    const others = [...successes(results, "send_certificate"), ...pending].filter(
      (call) => call.name === "send_certificate" && call.args.user_id === args.user_id,
    );
    checkAmount(args, due, others);
  }
  return report();
}
