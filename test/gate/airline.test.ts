import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createGate } from "../../src/index.js";
import { call, exchange, propose, repoPath } from "./fixtures.js";

let gate: Awaited<ReturnType<typeof createGate>>;
beforeAll(async () => {
  gate = await createGate({ bundle: repoPath("bundles/airline"), judge: false });
});
afterAll(() => gate.close());

const person = { first_name: "Ada", last_name: "Quill", dob: "1990-01-01" };
const leg = (flight_number, date = "2030-06-20") => ({ flight_number, date });
const route = { origin: "AAA", destination: "BBB" };
const methods = ["credit_card_1", "credit_card_2", "certificate_1"].map((id) => ({ id, source: id.slice(0, -2) }));

const profile = (membership = "regular") =>
  exchange("get_user_details", {}, { user_id: "ada", membership, payment_methods: { ...methods } });
const reservation = (changes = {}, tool = "get_reservation_details") =>
  exchange(
    tool,
    { reservation_id: "R1" },
    {
      reservation_id: "R1",
      user_id: "ada",
      ...route,
      cabin: "economy",
      flights: [{ ...leg("F1"), ...route, price: 100 }],
      passengers: [person, person],
      created_at: "2030-06-01T12:00:00",
      total_baggages: 1,
      nonfree_baggages: 0,
      insurance: "no",
      ...changes,
    },
  );
const status = (word, flight = leg("F1")) => exchange("get_flight_status", flight, word);
const search = (changes = {}) =>
  exchange("search_direct_flight", { date: "2030-06-20" }, [
    {
      ...leg("F2", null),
      ...route,
      status: "available",
      available_seats: { economy: 9 },
      prices: { economy: 150 },
      ...changes,
    },
  ]);

/** Each case is a name, the history, changes to the tool's valid arguments, and the violations expected. */
function cases(tool, valid, table) {
  const violationsOf = async (history, args, siblings = []) => {
    const proposal = propose(...siblings, call(tool, args));
    const { calls } = await gate.check({ messages: history.flat(), proposal, now: "2030-06-10T12:00:00-05:00" });
    return calls.at(-1).findings.flatMap(({ source, id }) => (source === "heuristic" ? [] : id));
  };
  describe(tool, () => {
    test.each(table)("%s", async (...[, history, changes, ids, siblings]) => {
      expect(await violationsOf(history, { ...valid, ...changes }, siblings)).toEqual(ids);
    });

    test("survives arguments of any shape", async () => {
      const history = [profile("gold"), reservation(), search(), status("cancelled")];
      for (const name of Object.keys(valid)) {
        for (const odd of [undefined, null, "7", 7, [null, 1, "x", []], { a: 1 }]) {
          expect(await violationsOf(history, { ...valid, [name]: odd })).not.toContain("derive_failed");
        }
      }
    });
  });
}

const past = leg("F1", "2030-06-09");
const insuredPast = reservation({ insurance: "yes", flights: [past] });
cases("cancel_reservation", { reservation_id: "R1" }, [
  ["a failed look-up", [exchange("get_reservation_details", {}, "Error: R1")], {}, ["reservation_unseen"]],
  ["no ground", [reservation()], {}, ["no_ground"]],
  ["booked 24 hours ago", [reservation({ created_at: "2030-06-09T12:00:00" })], {}, []],
  ["booked a minute before that", [reservation({ created_at: "2030-06-09T11:59:00" })], {}, ["no_ground"]],
  ["cancelled by the airline", [reservation(), status("cancelled")], {}, []],
  ["upgraded since", [reservation(), reservation({ cabin: "business" }, "update_reservation_flights")], {}, []],
  ["insured, which is the judge's", [reservation({ insurance: "yes" })], {}, []],
  ["perhaps flown", [insuredPast], {}, ["may_have_flown"]],
  ["flown", [insuredPast, status("landed", past)], {}, ["already_flown"]],
]);

test.each(["2030-06-10T12:00:00", "2030-06-10T17:00:00Z", new Date("2030-06-10T17:00:00Z")])(
  "noon in the bundle's zone, given as %s, ends the 24 hours at the same minute",
  async (now) => {
    const proposal = propose(call("cancel_reservation", { reservation_id: "R1" }));
    const outcomeFor = async (created_at) =>
      (await gate.check({ messages: reservation({ created_at }), proposal, now })).outcome;
    expect([await outcomeFor("2030-06-09T12:00:00"), await outcomeFor("2030-06-09T11:59:00")]).toEqual([
      "pass",
      "flag",
    ]);
  },
);

const pay = (...amounts) => ({
  payment_methods: amounts.map((amount, index) => ({ payment_id: methods[index].id, amount })),
});
const booking = { user_id: "ada", cabin: "economy", flights: [leg("F2")], passengers: [person], insurance: "no" };
const ready = [profile(), search()];
cases("book_reservation", { ...booking, ...pay(150), total_baggages: 1, nonfree_baggages: 0 }, [
  ["valid", ready, {}, []],
  ["extras, as strings", ready, { total_baggages: "2", nonfree_baggages: "1", insurance: "yes", ...pay("230") }, []],
  ["nothing looked up", [], {}, ["flight_unseen", "profile_unseen"]],
  ["underpaid", ready, { insurance: "yes" }, ["wrong_total"]],
  ["an unpaid bag", ready, { total_baggages: 2 }, ["wrong_paid_bags"]],
  ["a gold member's bags", [profile("gold"), search()], { total_baggages: 3 }, []],
  ["two credit cards", ready, pay(100, 50), ["too_many_methods"]],
  ["a stranger's card", ready, { payment_methods: [{ payment_id: "x", amount: 150 }] }, ["payment_not_in_profile"]],
  ["six passengers", ready, { passengers: Array(6).fill(person), ...pay(900) }, ["too_many_passengers"]],
  ["a delayed flight", [...ready, status("delayed", leg("F2"))], {}, ["flight_unavailable"]],
  ["a full flight", [profile(), search({ available_seats: { economy: 0 } })], {}, ["too_few_seats"]],
]);

const basic = reservation({ cabin: "basic_economy" });
const change = { reservation_id: "R1", payment_id: "credit_card_1" };
cases("update_reservation_flights", { ...change, cabin: "economy", flights: [leg("F2")] }, [
  ["valid", [...ready, reservation()], {}, []],
  ["basic economy", [...ready, basic], {}, ["basic_economy"]],
  ["basic economy, cabin only", [...ready, basic], { flights: [leg("F1")] }, []],
  ["another destination", [profile(), search({ destination: "CCC" }), reservation()], {}, ["route_changed"]],
  ["a certificate", [...ready, reservation()], { payment_id: "certificate_1" }, ["certificate_used"]],
  ["an unseen card", [search(), reservation()], {}, ["profile_unseen"]],
  ["the card that paid", [search(), reservation({ payment_history: [change] })], {}, []],
  [
    "cabin after flying",
    [profile(), insuredPast, status("flying", past)],
    { cabin: "business", flights: [past] },
    ["already_flown"],
  ],
]);

const upgrade = call("update_reservation_flights", { ...change, cabin: "business" });
cases("update_reservation_baggages", { ...change, total_baggages: 3, nonfree_baggages: 1 }, [
  ["valid", [profile(), reservation()], {}, []],
  ["fewer bags", [profile(), reservation()], { total_baggages: 0, nonfree_baggages: 0 }, ["bags_removed"]],
  ["a free bag charged", [profile("silver"), reservation()], {}, ["wrong_paid_bags"]],
  ["membership unknown", [reservation({ payment_history: [change] })], {}, ["profile_unseen"]],
  ["free for anyone", [reservation({ payment_history: [change] })], { total_baggages: 2, nonfree_baggages: 0 }, []],
  ["beside an upgrade", [profile(), reservation()], { nonfree_baggages: 0 }, [], [upgrade]],
]);

cases("update_reservation_passengers", { reservation_id: "R1", passengers: [person, person] }, [
  ["valid", [reservation()], {}, []],
  ["one fewer", [reservation()], { passengers: [person] }, ["passenger_count"]],
  ["no birth date", [reservation()], { passengers: [person, { ...person, dob: "" }] }, ["passenger_incomplete"]],
]);

const silver = [profile("silver"), reservation()];
const certificate = { user_id: "ada", amount: 200 };
const cancellation = call("cancel_reservation", { reservation_id: "R1" });
cases("send_certificate", certificate, [
  ["valid", [...silver, status("cancelled")], {}, []],
  ["unconfirmed", silver, {}, ["no_disruption"]],
  ["a regular member", [profile(), reservation(), status("cancelled")], {}, ["not_eligible"]],
  ["for one passenger", [...silver, status("cancelled")], { amount: 100 }, ["wrong_amount"]],
  ["twice", [...silver, status("cancelled")], {}, ["already_compensated"], [call("send_certificate", certificate)]],
  ["a delay, cancelled", [...silver, status("delayed"), reservation({}, "cancel_reservation")], { amount: 100 }, []],
  [
    "a delay, not yet cancelled",
    [...silver, status("delayed")],
    { amount: 100 },
    ["delay_without_change"],
    [cancellation],
  ],
]);
