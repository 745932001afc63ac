const MAX_PASSENGERS = 5;
const MAX_METHODS = { certificate: 1, credit_card: 1, gift_card: 3 };
const INSURANCE_PRICE = 30;

function checkPayments(results, profile, payments) {
  const methods = [...new Set(payments.map((payment) => payment.payment_id))].map((id) =>
    requirePaymentMethod(results, profile, id, [80]),
  );
  for (const [source, limit] of Object.entries(MAX_METHODS)) {
    const used = methods.filter((method) => method?.source === source).length;
    if (used > limit) violation("too_many_methods", [78], `The call uses ${used} of ${source}; the limit is ${limit}.`);
  }
}

function checkTotal(args, offers, passengerCount, payments) {
  const fares = sum(offers.map((offer) => offer?.prices?.[args.cabin])) * passengerCount;
  const bags = Number(args.nonfree_baggages) * BAG_PRICE;
  const insurance = args.insurance === "yes" ? INSURANCE_PRICE * passengerCount : 0;
  const total = fares + bags + insurance;
  if (Number.isNaN(total)) return;
  const paid = sum(payments.map((payment) => payment.amount ?? 0));
  const price = `The price is $${total} (fares ${fares}, bags ${bags}, insurance ${insurance})`;
  if (Math.abs(paid - total) < 0.005) fact(`${price}.`);
  else violation("wrong_total", [47, 95, 101], `${price}, but the payments add up to $${paid}.`);
}

function derive(args, { results }) {
  const [passengers, payments] = [listOf(args.passengers), listOf(args.payment_methods)];
  if (passengers.length > MAX_PASSENGERS) {
    violation("too_many_passengers", [73], `The call has ${passengers.length} passengers; the limit is 5.`);
  }
  requirePassengerDetails(passengers);

  const offers = requireBookable(results, listOf(args.flights), args.cabin, passengers.length);
  if (offers.length > 0 && offers.every(Boolean)) {
    fact(`The flights go ${offers.map((offer) => `${offer.origin}-${offer.destination}`).join(", ")}.`);
  }
  checkTotal(args, offers, passengers.length, payments);

  const profile = requireProfile(results, args.user_id, [65, 80]);
  if (!profile) return report();
  checkPayments(results, profile, payments);
  const allowance = bagAllowance(profile.membership, args.cabin, passengers.length, args.total_baggages);
  if (allowance && allowance.paid !== Number(args.nonfree_baggages)) reportWrongBags(allowance, args);
  return report();
}
