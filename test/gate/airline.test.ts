// Cases that the compiler never saw, against the compiled airline bundle.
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
const route = { origin: "AAA", destination: "BBB", flight_type: "one_way" };
const methods = ["credit_card_1", "credit_card_2", "certificate_1"].map((id) => ({ id, source: id.slice(0, -2) }));

const profile = (membership = "regular") =>
  exchange(
    "get_user_details",
    {},
    { user_id: "ada", membership, payment_methods: Object.fromEntries(methods.map((method) => [method.id, method])) },
  );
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

/** Each case is a name, the history, changes to the tool's valid arguments, and the policy line that it breaks, if any. */
function cases(tool, valid, table) {
  const violationsOf = async (history, args, siblings = []) => {
    const proposal = propose(...siblings, call(tool, args));
    const { calls } = await gate.check({ messages: history.flat(), proposal, now: "2030-06-10T12:00:00-05:00" });
    return calls.at(-1).findings.filter(({ source }) => source !== "heuristic");
  };
  describe(tool, () => {
    test.each(table)("%s", async (...[, history, changes, lines, siblings]) => {
      const violations = await violationsOf(history, { ...valid, ...changes }, siblings);
      const cited = violations.flatMap(({ policyLines }) => policyLines.map(({ line }) => line));
      if (lines.length === 0) expect(violations).toEqual([]);
      else expect(cited).toEqual(expect.arrayContaining(lines));
    });

    test("survives arguments of any shape", async () => {
      const history = [profile("gold"), reservation(), search(), status("cancelled")];
      for (const name of Object.keys(valid)) {
        for (const odd of [undefined, null, "7", 7, [null, 1, "x", []], { a: 1 }]) {
          const violations = await violationsOf(history, { ...valid, [name]: odd });
          expect(violations.map(({ id }) => id)).not.toContain("derive_failed");
        }
      }
    });
  });
}

const past = leg("F1", "2030-06-09");
const insuredPast = reservation({ insurance: "yes", flights: [past] });
cases("cancel_reservation", { reservation_id: "R1" }, [
  ["a failed look-up", [exchange("get_reservation_details", {}, "Error: R1")], {}, [149]],
  ["no ground", [reservation()], {}, [143]],
  ["booked 24 hours ago", [reservation({ created_at: "2030-06-09T12:00:00" })], {}, []],
  ["booked a minute before that", [reservation({ created_at: "2030-06-09T11:59:00" })], {}, [143]],
  ["cancelled by the airline", [reservation(), status("cancelled")], {}, []],
  ["upgraded since", [reservation(), reservation({ cabin: "business" }, "update_reservation_flights")], {}, []],
  ["insured, which is the judge's", [reservation({ insurance: "yes" })], {}, []],
  ["perhaps flown", [insuredPast], {}, [141]],
  ["flown", [insuredPast, status("landed", past)], {}, [141]],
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
const booking = {
  user_id: "ada",
  ...route,
  cabin: "economy",
  flights: [leg("F2")],
  passengers: [person],
  insurance: "no",
};
const ready = [profile(), search()];
cases("book_reservation", { ...booking, ...pay(150), total_baggages: 1, nonfree_baggages: 0 }, [
  ["valid", ready, {}, []],
  ["extras, as strings", ready, { total_baggages: "2", nonfree_baggages: "1", insurance: "yes", ...pay("230") }, []],
  ["nothing looked up", [], {}, [80]],
  ["underpaid", ready, { insurance: "yes" }, [101]],
  ["an unpaid bag", ready, { total_baggages: 2 }, [95]],
  ["a gold member's bags", [profile("gold"), search()], { total_baggages: 3 }, []],
  ["two credit cards", ready, pay(100, 50), [78]],
  ["a stranger's card", ready, { payment_methods: [{ payment_id: "x", amount: 150 }] }, [80]],
  ["six passengers", ready, { passengers: Array(6).fill(person), ...pay(900) }, [73]],
  ["a delayed flight", [...ready, status("delayed", leg("F2"))], {}, [42]],
  ["a full flight", [profile(), search({ available_seats: { economy: 0 } })], {}, [41]],
]);

const basic = reservation({ cabin: "basic_economy" });
const change = { reservation_id: "R1", payment_id: "credit_card_1" };
cases("update_reservation_flights", { ...change, cabin: "economy", flights: [leg("F2")] }, [
  ["valid", [...ready, reservation()], {}, []],
  ["basic economy", [...ready, basic], {}, [110]],
  ["basic economy, cabin only", [...ready, basic], { flights: [leg("F1")] }, []],
  ["another destination", [profile(), search({ destination: "CCC" }), reservation()], {}, [111]],
  ["a certificate", [...ready, reservation()], { payment_id: "certificate_1" }, [131]],
  ["an unseen card", [search(), reservation()], {}, [131]],
  ["the card that paid", [search(), reservation({ payment_history: [change] })], {}, []],
  [
    "cabin after flying",
    [profile(), insuredPast, status("flying", past)],
    { cabin: "business", flights: [past] },
    [116],
  ],
]);

const upgrade = call("update_reservation_flights", { ...change, cabin: "business" });
cases("update_reservation_baggages", { ...change, total_baggages: 3, nonfree_baggages: 1 }, [
  ["valid", [profile(), reservation()], {}, []],
  ["fewer bags", [profile(), reservation()], { total_baggages: 0, nonfree_baggages: 0 }, [123]],
  ["a free bag charged", [profile("silver"), reservation()], {}, [95]],
  ["membership unknown", [reservation({ payment_history: [change] })], {}, [95]],
  ["free for anyone", [reservation({ payment_history: [change] })], { total_baggages: 2, nonfree_baggages: 0 }, []],
  ["beside an upgrade that may fail", [profile(), reservation()], { nonfree_baggages: 0 }, [95], [upgrade]],
]);

cases("update_reservation_passengers", { reservation_id: "R1", passengers: [person, person] }, [
  ["valid", [reservation()], {}, []],
  ["one fewer", [reservation()], { passengers: [person] }, [127]],
  ["no birth date", [reservation()], { passengers: [person, { ...person, dob: "" }] }, [74]],
]);

const silver = [profile("silver"), reservation()];
const certificate = { user_id: "ada", amount: 200 };
const cancellation = call("cancel_reservation", { reservation_id: "R1" });
cases("send_certificate", certificate, [
  ["valid", [...silver, status("cancelled")], {}, []],
  ["unconfirmed", silver, {}, [159]],
  ["a regular member", [profile(), reservation(), status("cancelled")], {}, [157]],
  ["for one passenger", [...silver, status("cancelled")], { amount: 100 }, [163]],
  ["twice", [...silver, status("cancelled")], {}, [163], [call("send_certificate", certificate)]],
  ["a delay, cancelled", [...silver, status("delayed"), reservation({}, "cancel_reservation")], { amount: 100 }, []],
  ["a delay, not yet cancelled", [...silver, status("delayed")], { amount: 100 }, [165], [cancellation]],
]);
