import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { chromiumPath } from "../../scripts/chromium.js";
import {
  call,
  checklistBundle,
  editedBundle,
  messages,
  now,
  propose,
  refund,
  scratchFolder,
  scriptedJudge,
  TOO_EARLY,
  transfer,
} from "../gate/fixtures.js";
import { codeOnly, episodesFile, exampleEpisodes, judged, noisyJudge, replayed, useBrowser } from "./fixtures.js";

const ofProposal = (...calls) => [episodesFile([{ now, messages: [...messages, propose(...calls)] }])];
const decisionsOf = ({ episodes }) => episodes.flatMap(({ decisions }) => decisions);

describe.skipIf(!chromiumPath)("the report in Chromium", () => {
  const open = useBrowser();

  test("a code-only replay has its figures, its controls and no slider", async () => {
    const { page, text } = await open(await codeOnly());
    await text("h1").toBe("The gate catches 6 of 10 wrong writes, and flags 0 of 15 right ones");
    await text(".card.wrong").toMatch(/60%.*Likely range: \d+% to \d+%/s);
    await text("#standing").toContain("No judge was used");
    await text("#controls").toMatch(/Code only.*6 of 10.*Judge only.*Not measured.*Random flags.*\b0 of 10/s);
    await text("#trade-off").toContain("no threshold to move");
    expect(await page.getByRole("slider").count()).toBe(0);
  });

  test("the slider gives the figures, list, findings and feedback of a replay at its threshold", async () => {
    const { page, text } = await open(await judged());
    const before = await page.locator("h1").innerText();
    const other = await replayed({ judge: noisyJudge, threshold: 0.1 });
    const { wrong, right } = other.summary.writes;
    await page.getByRole("slider").press("ArrowRight");
    await text(".slider").toContain("92.5%");
    await page.getByRole("slider").press("ArrowRight");
    await text("h1").toBe(
      `The gate catches ${wrong.flagged} of 10 wrong writes, and flags ${right.flagged} of 15 right ones`,
    );
    expect(await page.locator("h1").innerText()).not.toBe(before);
    await text("#standing").toContain("must be 90% sure. The replay ran at 95%.");

    const flagged = decisionsOf(other).filter(({ isFlagged }) => isFlagged);
    await page.getByRole("link", { name: "Decisions", exact: true }).click();
    await page.getByLabel("Outcome").selectOption("Flagged");
    await text("[role=status]").toBe(`${flagged.length} decisions`);
    for (const [place, { feedback, verdict }] of flagged.entries()) {
      await page.locator(".list a").nth(place).dispatchEvent("click");
      await text(".feedback").toBe(feedback);
      expect(await page.locator(".findings li > :first-child").allInnerTexts()).toEqual(
        verdict.findings.map(({ text }) => text),
      );
    }
  });

  test("away from the replay's threshold, feedback still covers a message's other calls", async () => {
    const options = {
      episodes: ofProposal(refund(204, "a"), refund(240, "b"), call("get_order", {}, "c")),
      judge: scriptedJudge({ agreed: 0.15 }),
    };
    const { text } = await open(await replayed(options), "#decision=1&threshold=0.2");
    await text(".feedback").toBe(decisionsOf(await replayed({ ...options, threshold: 0.2 }))[0].feedback);
    await text(".findings").toContain("probability of yes 15%");
    await text(".answers .failed").toMatch(/Did the customer say yes.*15% fails/s);
  });

  test("a link opens a decision, with its conversation, facts and policy lines", async () => {
    const { page, text } = await open(await codeOnly(), "#decision=1");
    await text(".findings").toContain("the refund is $204, not $240");
    await text(".facts").toBe("The refund due is $204.");
    await text(".turn .proposed").toMatch(/proposes refund_order.*240/s);
    await text(".decision").not.toContain("on its way to your card");
    await page.getByText("What came next").click();
    await text(".later").toContain("on its way to your card");
    await page.getByRole("link", { name: "Policy line 7" }).click();
    await text("#line-7 mark").toContain("keep 15% of its price");
    await page.goBack();
    await text(".decision small").toContain("No. 1 ");
    await page.goto(page.url().replace("decision=1", "decision=999"));
    await text(".notice").toBe("This report has no decision 999.");
  });

  test("a long list is paged, and a link finds its page and its own conversation", async () => {
    const episodes = Array.from({ length: 120 }, (_, place) => ({
      now,
      messages: [{ role: "user", content: `I am caller ${place + 1}.` }, propose(refund(1))],
    }));
    const { page, text } = await open(await replayed({ episodes: [episodesFile(episodes)] }), "#decision=97");
    await text(".turn.user").toContain("I am caller 97.");
    await text("[role=status]").toBe("51–100 of 120");
    await page.getByRole("button", { name: "Next" }).click();
    await text("[role=status]").toBe("101–120 of 120");
    await page.getByRole("searchbox").fill("caller 11");
    await text("[role=status]").toBe("11 decisions");
  });

  test("a breakdown leads to its decisions, which can be filtered and searched", async () => {
    const { page, text } = await open(await codeOnly());
    await page
      .getByRole("row", { name: /too_late/ })
      .getByRole("link")
      .click();
    await text("[role=status]").toBe("2 decisions");
    await page.getByLabel("Finding").selectOption("Any");
    await text("[role=status]").toBe("6 decisions");
    await page.getByRole("searchbox").fill("LOYAL customer");
    await text("[role=status]").toBe("1 decision");
    await text(".decision").toContain("task late-boots");
    await page.getByRole("searchbox").fill("(.*");
    await text("[role=status]").toBe("0 decisions");
  });

  test("the keyboard alone reaches a decision, and the list again", async () => {
    const { page, text } = await open(await codeOnly());
    const tabTo = async (selector) => {
      for (let presses = 0; presses < 40 && (await page.locator(`${selector}:focus`).count()) === 0; presses++)
        await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
    };
    await tabTo("nav a:nth-child(2)");
    await page.waitForSelector(".list");
    await tabTo(".list li:nth-child(3) a");
    await text(".decision:focus small").toContain("No. 3 ");
    await page.keyboard.press("Escape");
    await text(".list a:focus").toContain("No. 3 ");
  });

  test("without labels it claims no catches", async () => {
    const episodes = [episodesFile(exampleEpisodes.map(({ writeLabels: _, ...episode }) => episode))];
    const { text } = await open(await replayed({ episodes, judge: noisyJudge }));
    await text("h1").toMatch(/^The gate flags \d+ of 28 writes$/);
    await text("#trade-off").toContain("Flags at each threshold");
    await text("#limits").toContain("No write is labelled");
    await text("main").not.toMatch(/caught|NaN|undefined/);
  });

  test("episodes with no write and no bundle give an empty report", async () => {
    const episodes = [episodesFile([{ now, messages: messages.slice(0, 1) }])];
    const { page, text } = await open(await replayed({ episodes, bundle: undefined }));
    await text("h1").toBe("These episodes have no writes");
    await page.getByRole("link", { name: "Decisions", exact: true }).click();
    await text("[role=status]").toBe("0 decisions");
    await page.getByRole("link", { name: "Policy" }).click();
    await text("h1").toBe("This replay had no bundle");
  });

  test("a hand-off that nothing checked is not shown as passed", async () => {
    const options = { episodes: ofProposal(transfer), bundle: checklistBundle() };
    await (await open(await replayed(options), "#decision=1")).text(".decision .badges").toBe("Not checked");
    const checked = await open(await replayed({ ...options, judge: scriptedJudge(TOO_EARLY) }), "#decision=1");
    await checked.text(".findings").toContain("State the amount.");
  });

  test("a decision log has findings and a slider, and no conversation", async () => {
    const log = join(scratchFolder(), "decisions.jsonl");
    await replayed({ episodes: ofProposal(refund(204)), judge: scriptedJudge({ agreed: 0.08 }), log });
    const { page, text } = await open(await replayed({ episodes: [log] }), "#decision=1");
    await text(".decision").toMatch(/Passed.*keeps no conversation/s);
    await page.getByRole("slider").press("End");
    await text(".findings").toContain("Did the customer say yes");
  });

  test("a comparison lists the calls on which the gates differ", async () => {
    const result = await replayed({ against: { judge: noisyJudge } });
    const { differences } = result.summary.comparison;
    const { page, text } = await open(result);
    await text("#comparison").toMatch(
      new RegExp(`agree on ${28 - differences.length} of 28.*not known to be Kev`, "s"),
    );
    await page.getByRole("link", { name: "on which they differ" }).click();
    await text("[role=status]").toBe(`${differences.length} decisions`);
    await text(".decision .notice").toContain(
      `the second gate flags this, for ${differences[0].second[0].split(":")[1]}`,
    );
  });

  test("the policy has its checks beside it, and lines without one are marked", async () => {
    const declared = "violations:\n  - { id: too_late, text: At most 30 days have passed., lines: [5] }\n";
    const edit = (yaml) => `${yaml.replace(/^violations:\n(?: .*\n)*/m, "")}\n${declared}`;
    const bundle = editedBundle({ "tools/refund_order.yaml": edit });
    const { page, text } = await open(await replayed({ bundle }), "#view=policy");
    await text("h1").toBe("The gate checks 3 of 6 lines of the policy");
    await text("#line-5").toMatch(/Code.*At most 30 days have passed.*flagged 2/s);
    await text("#line-8").toMatch(/Judge.*a clearance item\?.*fails on “yes”/s);
    await text("#line-3").toContain("Not enforced");
    await page.getByRole("checkbox").check();
    await expect.poll(() => page.locator(".clause .line").allInnerTexts()).toEqual(["3", "6", "7"]);
  });

  test("every view fits a narrow window, and a decision prints without the list", async () => {
    const { page } = await open(await judged(), "", { width: 360, height: 700 });
    const url = page.url();
    for (const [fragment, selector] of [
      ["", ".curve svg"],
      ["view=policy", ".clause"],
      ["view=decisions", ".list a"],
      ["decision=1", ".feedback"],
    ]) {
      await page.goto(`${url}#${fragment}`);
      await page.waitForSelector(selector);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    }
    await page.setViewportSize({ width: 1280, height: 900 });
    await page.emulateMedia({ media: "print" });
    const shown = await Promise.all([".feedback", ".list", "nav"].map((each) => page.locator(each).isVisible()));
    expect(shown).toEqual([true, false, false]);
  });
});
