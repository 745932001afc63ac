/** Where a trip starts and ends, whatever the order of its legs. Empty for one that returns to its start. */
function looseEnds(legs) {
  const balance = new Map();
  for (const { origin, destination } of legs) {
    balance.set(origin, (balance.get(origin) ?? 0) + 1);
    balance.set(destination, (balance.get(destination) ?? 0) - 1);
  }
  return String([...balance].filter(([, departures]) => departures !== 0).sort());
}

function checkRoute(reservation, legs) {
  const visits = (route, airport) => route.some((leg) => leg.origin === airport || leg.destination === airport);
  const { origin, destination, flight_type: type, flights } = reservation;
  const dropsAnEnd = [origin, destination].some((airport) => visits(flights, airport) && !visits(legs, airport));
  if (!dropsAnEnd && looseEnds(legs) === looseEnds(flights)) return;
  const route = legs.map((leg) => `${leg.origin}-${leg.destination}`).join(", ") || "nowhere";
  violation("route_changed", [111], `The trip is ${type} from ${origin} to ${destination}; the call goes ${route}.`);
}

function reportPrice(results, reservation, legs, cabin) {
  const searched = searchedFlights(results);
  const fares = legs.map((leg) => {
    const kept = cabin === reservation.cabin && reservation.flights.find((old) => sameLeg(old, leg));
    return kept ? kept.price : searched.findLast((flight) => sameLeg(flight, leg))?.prices?.[cabin];
  });
  const difference = (sum(fares) - sum(reservation.flights.map((leg) => leg.price))) * reservation.passengers.length;
  if (Number.isNaN(difference)) return;
  fact(difference < 0 ? `The user gets $${-difference} back.` : `The user pays $${difference} more.`);
}

function derive(args, { results, now }) {
  const reservation = requireReservation(results, args.reservation_id, [105, 113]);
  if (!reservation) return report();
  const legs = listOf(args.flights);
  const added = legs.filter((leg) => !reservation.flights.some((old) => sameLeg(old, leg)));
  const removed = reservation.flights.filter((old) => !legs.some((leg) => sameLeg(old, leg)));
  const flightsChange = added.length + removed.length > 0;
  const people = reservation.passengers.length;

  if (args.cabin === reservation.cabin) {
    fact(`The cabin stays ${args.cabin}.`);
  } else {
    fact(`The cabin goes from ${reservation.cabin} to ${args.cabin} on every flight, for all ${people} travelling.`);
    requireNotFlown(results, reservation, now, [116]);
  }

  if (flightsChange) {
    const change = `drops ${legNames(removed) || "nothing"} and adds ${legNames(added) || "nothing"}`;
    fact(`The call ${change}.`);
    if (reservation.cabin === "basic_economy") {
      violation("basic_economy", [110, 117], `The reservation is in basic economy, and the call ${change}.`);
    }
    const offers = requireBookable(results, added, args.cabin, people);
    const kept = reservation.flights.filter((old) => !removed.includes(old));
    if (offers.every(Boolean)) checkRoute(reservation, [...kept, ...offers]);
  } else {
    fact("The flights stay the same.");
  }

  const method = requireChangePayment(results, reservation, args.payment_id);
  if (flightsChange && method?.source === "certificate") {
    violation("certificate_used", [131], `${method.id} is a certificate; a flight change takes a gift or credit card.`);
  }
  reportPrice(results, reservation, legs, args.cabin);
  return report();
}
