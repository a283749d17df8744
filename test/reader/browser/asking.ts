import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { reading } from "../../support/nights.js";
import { arriveAt, type Stage, textsOf } from "./stage.js";

/** Presses Enter before any list can have come. */
async function ask(page: Page, question: string) {
  await page.keyboard.press("/");
  await page.keyboard.insertText(question);
  await page.keyboard.press("Enter");
}

export function asking(stage: Stage) {
  test("a question and Enter give the lines that answer it first, in the order of search, with its words marked", async () => {
    const question = "Who gets an alarm when a payout is missing?";
    const page = await stage.visit(stage.address("written"));
    await ask(page, question);
    await arriveAt(page, "Search");
    expect((await textsOf(page, ".results > li"))[0]).toContain("raises an alarm for the treasurer on duty");
    const marked = new Set((await textsOf(page, "mark")).map((word) => word.toLowerCase()));
    expect(["alarm", "missing", "payout", "is", "a", "when"].filter((word) => marked.has(word))).toEqual([
      "alarm",
      "missing",
      "payout",
    ]);

    const { pages, passages } = await reading(stage.written.folder, (wiki) => wiki.search(question));
    const expected = [...pages.map(({ title }) => title), ...passages.map(({ source }) => source)];
    const listed = async (selector: string) =>
      (await textsOf(page, selector)).map((it) => it.replace(/:\d+-\d+.*/, ""));
    expect(expected.length).toBeGreaterThan(2);
    expect(await listed(".results h2")).toEqual(expected);
    await page.getByRole("button", { name: "Search", exact: true }).first().click();
    await page.keyboard.insertText(question);
    await page.locator("#hits a").first().waitFor();
    expect(await listed("#hits strong")).toEqual(expected);
  });

  test("a question that a table answers gives its row, with the columns and the citations", async () => {
    const page = await stage.visit(stage.address("written", "search?q=What+are+Skua's+dues%3F"));
    const first = page.locator(".results > li").first();
    expect(await first.locator("th").first().textContent()).toBe("Merchant");
    expect(await first.locator("td:first-child").allTextContents()).toEqual(["Skua"]);
    await first.locator(".cite").first().click();
    await arriveAt(page, "dues.txt");
    expect(await textsOf(page, ".marked")).toEqual([expect.stringContaining("Skua at")]);
  });

  test('"What is X?" gives the page named X, by its lead, and the start of a name finds it too', async () => {
    const page = await stage.visit(stage.address("written", "search?q=What+is+a+settlement+window%3F"));
    expect((await textsOf(page, ".results h2"))[0]).toBe("Settlement window");
    expect((await textsOf(page, ".results .prose p"))[0]).toMatch(/^A settlement window is the period/);
    await page.getByLabel("Question", { exact: true }).fill("settlem");
    await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
    expect(await textsOf(page, ".results h2")).toEqual(["Settlement window"]);
  });

  test("the results say whether the sources cover the question, and which of its words they lack", async () => {
    const page = await stage.visit(stage.address("written", "search?q=What+is+a+payout%3F"));
    expect(await textsOf(page, "#coverage")).toEqual(["The sources cover this."]);
    await page.goto(stage.address("written", "search?q=How+do+volcanoes+erupt%3F"));
    expect(await textsOf(page, "#coverage")).toEqual([expect.stringMatching(/do not cover.*“volcanoes”, “erupt”/)]);
  });

  test("an export waits for its list when Enter comes early, and ignores the filler words", async () => {
    const page = await stage.visit(stage.pageAddress("exported", "handbook"));
    await ask(page, "What is a refund?");
    await arriveAt(page, "Refund");
    await page.keyboard.press("/");
    await page.keyboard.insertText("When do the windows close in a time zo");
    await page.locator("#hits a").first().waitFor();
    expect((await textsOf(page, "#hits small"))[0]).toContain("Windows close at 17:00");
    expect(await textsOf(page, "#hits mark")).not.toContain("the");
  });

  test("the filters of search narrow the list, and a mistyped one is explained beside the form", async () => {
    const page = await stage.visit(stage.address("written", "search?q=harbour+dues"));
    const filter = async (label: string, value: string) => {
      await page.getByLabel(label).fill(value);
      await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
    };
    await page.getByText("Filters").click();
    await filter("Type", "pdf");
    expect(await textsOf(page, ".results h2")).toEqual([expect.stringMatching(/^charter\.pdf:\d+-\d+ \(page \d\)$/)]);
    await filter("Since", "soon");
    expect(await textsOf(page, ".notice")).toEqual([expect.stringContaining('"soon" is no date')]);
    expect(await page.getByLabel("Type").inputValue()).toBe("pdf");
  });

  test("the arrows choose a hit, notes are found, and markup is shown as text", async () => {
    const page = await stage.visit(stage.address("handbook"));
    await page.getByRole("button", { name: "Search" }).click();
    await page.getByRole("combobox").fill("zeppelin");
    expect(await page.getByRole("option").first().textContent()).toMatch(/unverified note.*<script>/);
    await page.getByRole("combobox").fill("walrus");
    await page.locator("#hits strong", { hasText: /^odd\/100%/ }).waitFor();
    const position = (await textsOf(page, "#hits .badge")).indexOf("source");
    for (let step = 0; step <= position; step++) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(/\/source\/odd/);
    expect((await textsOf(page, ".marked")).join()).toContain("<script>window.hacked=1</script>");
    expect(await page.evaluate("window.hacked")).toBeUndefined();
  });
}
