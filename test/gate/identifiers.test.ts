import { expect, test } from "vitest";
import { missingFrom, sought } from "../../src/gate/identifiers.js";
import { isPlainWord } from "../../src/gate/quote.js";

const has = async (text) => (await missingFrom(text, [sought({ field: "id", value: "T-4172" })])).length === 0;

test("wherever a long text is cut, an identifier is found as a whole word and never inside another", async () => {
  for (const cut of [32_768, 32_768 + 1600]) {
    for (let at = cut - 9; at <= cut + 1; at++) {
      const around = (word) => `${".".repeat(at)}${word}${".".repeat(2000)}`;
      const found = await Promise.all(["t 4172", "XT-4172", "T-41729"].map((word) => has(around(word))));
      expect(found, `at ${at}`).toEqual([true, false, false]);
    }
  }
});

test("millions of letters with no space between them overflow no stack", async () => {
  const run = "注".repeat(1e7);
  expect([await has(`${run}T-4172`), isPlainWord(run), isPlainWord("")]).toEqual([true, true, false]);
});
