import { describe, expect, test } from "vitest";
import { chromiumPath } from "../../scripts/chromium.js";
import { call, editedBundle, exchange, now, propose } from "../gate/fixtures.js";
import { codeOnly, episodesFile, noisyJudge, replayed, useBrowser } from "./fixtures.js";

const MARKUP = `<!--<script></script><script>document.title="ran"</script><img src=x onerror="document.title='ran'"></style>&amp; $& {a|b} ]]>`;
const HOSTILE = `${MARKUP} \u2028\u2029\u202e\u2066\0 שלום 🙂`;
const SHOWN = `${MARKUP} ⟨U+2028⟩⟨U+2029⟩⟨U+202E⟩⟨U+2066⟩⟨U+0000⟩ שלום 🙂`;
const ARGUMENTS = `{"id": 12345678901234567891, "id": 1.10, "note": "${"long ".repeat(20)}\\u202e</script>"}`;

function hostileReplay() {
  const episode = (label) => ({
    now,
    taskId: HOSTILE,
    messages: [
      { role: "user", content: HOSTILE },
      ...exchange("get_order", {}, HOSTILE),
      { ...propose(call(HOSTILE, ARGUMENTS, "w")), content: HOSTILE },
    ],
    writeLabels: [{ toolCallId: "w", label }],
  });
  const bundle = editedBundle({
    "bundle.yaml": (yaml) => yaml.replace("name: returns", () => `name: ${JSON.stringify(MARKUP)}`),
    "tools/refund_order.yaml": (yaml) => yaml.replace("Is the item a clearance item?", "Is <b>it</b> <img src=x>?"),
  });
  const judge = { ...noisyJudge, info: { model: HOSTILE } };
  return replayed({ episodes: [episodesFile([episode("right"), episode("wrong")])], bundle, judge });
}

describe.skipIf(!chromiumPath)("hostile text in Chromium", () => {
  const open = useBrowser();

  test("it stays text in every view, and hidden characters are spelt out", async () => {
    const { page, text } = await open(await hostileReplay());
    const expectNoMarkup = async () => {
      expect(await page.locator("#app :is(script, img, style)").count()).toBe(0);
      expect(await page.locator("#app").textContent()).not.toMatch(/[\u2028\u2029\u202e\u2066]/);
      await expect.poll(() => page.title()).toContain(MARKUP);
    };
    await text("#standing").toContain(SHOWN);
    await text("[aria-label=Tool] code").toBe(SHOWN);
    await expectNoMarkup();

    await page.locator(".card.wrong").click();
    await page.locator(".tool summary").click();
    for (const selector of [".decision h2 code", ".user .said", ".tool pre", ".agent .said"])
      await text(selector).toBe(SHOWN);
    await text(".turn .proposed pre").toMatch(/"id": 12345678901234567891,\n {2}"id": 1\.10,.*\\u202e<\/script>/s);
    await page.getByLabel("Tool").selectOption({ index: 1 });
    await page.getByRole("searchbox").fill("</script><img");
    await page.reload();
    await text("[role=status]").toBe("1 decision");
    await expectNoMarkup();

    await page.getByRole("link", { name: "Policy", exact: true }).click();
    await text("#line-8").toContain("Is <b>it</b> <img src=x>?");
    await expectNoMarkup();
  });

  test("the chart's tooltips hold figures, and no tool's or judge's name", async () => {
    const { page } = await open(await hostileReplay());
    await page.locator('.curve path[stroke="white"]').first().hover({ force: true });
    await expect
      .poll(() => page.locator(".curve").textContent())
      .toMatch(/1 of 1 wrong writes caught1 of 1 right writes flagged/);
    expect(await page.locator(".curve").textContent()).not.toContain("script");
  });

  test("the browser refuses any script but the page's own, and any request", async () => {
    const { page, troubles } = await open(await codeOnly());
    await expect(page.addScriptTag({ content: "document.title = 'ran'" })).rejects.toThrow("Content Security Policy");
    await expect(page.evaluate("fetch('data:,x')")).rejects.toThrow("Failed to fetch");
    await expect.poll(() => troubles.join()).toMatch(/script-src.*default-src 'none'/s);
    await page.close();
    troubles.length = 0;
  });
});
