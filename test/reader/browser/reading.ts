import fs from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { FORMULA, TERMS } from "../written-wiki.js";
import { arriveAt, KINDS, type Stage, textsOf } from "./stage.js";

export function reading(stage: Stage) {
  describe.each(KINDS)("the %s reader", (kind) => {
    const visitDues = () => stage.visit(stage.pageAddress(kind, "written", "harbour-dues"));

    test("sorts a table by value, filters it, and saves what is left with its citations", async () => {
      const page = await visitDues();
      const merchants = async () => (await textsOf(page, "tbody tr:visible td:first-child")).join(" ");
      const sortedBy = (name: string) => page.getByRole("button", { name, exact: true }).click().then(merchants);
      expect(await page.locator(".table.wide td .cite").count()).toBe(24);
      expect(await sortedBy("Amount")).toBe("Émeu Shag Gull Tern Skua Auk");
      expect(await sortedBy("Amount")).toBe("Auk Skua Tern Gull Shag Émeu");
      expect(await sortedBy("Amount")).toBe("Tern Gull Skua Émeu Auk Shag");
      expect(await sortedBy("Due")).toBe("Auk Gull Skua Émeu Tern Shag");

      const filteredBy = (words: string) => page.getByLabel("Filter the rows").fill(words).then(merchants);
      expect(await filteredBy("LATE paid")).toBe("Auk Skua");
      expect(await filteredBy("emeu")).toBe("Émeu");
      await page.getByLabel("Column to filter").selectOption("Remark");
      expect(await filteredBy("r")).toBe("Gull Émeu Tern");
      expect(await textsOf(page, "output")).toEqual(["3 of 6 rows"]);

      const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
      expect(download.suggestedFilename()).toBe("Harbour dues.csv");
      const rows = parse(fs.readFileSync(await download.path()), { bom: true, columns: true });
      expect(rows).toMatchObject([
        {
          Merchant: "Gull",
          Remark: "Array<string>",
          Citations: expect.stringMatching(/^Amount: dues.txt line 2; Due/),
        },
        { Merchant: "Émeu" },
        { Merchant: "Tern", Amount: "$1,200", Remark: `'${FORMULA}` },
      ]);
    });

    test("draws a diagram and a timeline, highlights code, and keeps angle brackets and titles", async () => {
      const page = await visitDues();
      const labels = (await textsOf(page, ".diagram svg text")).join(" ").replaceAll(" ", "");
      for (const label of ["Merchant", "pays", "Array<string><imgsrc=xonerror=y>"]) expect(labels).toContain(label);
      const styleOf = (selector: string, name: string) =>
        page
          .locator(selector)
          .last()
          .evaluate((it, name) => getComputedStyle(it).getPropertyValue(name), name);
      expect(await styleOf(".diagram rect", "fill")).not.toBe(await styleOf(".diagram text", "fill"));
      expect(await styleOf("pre .hljs-keyword", "color")).not.toBe(await styleOf("pre", "color"));
      expect((await textsOf(page, "pre"))[0]).toContain('return ["<b>none</b>"];');
      expect(await textsOf(page, ".timeline > li > strong")).toEqual(["9 December 2023", "2024-11-30"]);
      expect(await page.locator(".prose").textContent()).toContain("Dues come back as Array<string> from");
      expect((await textsOf(page, ".prose p a"))[0]).toBe("Settlement window");
      expect(await page.evaluate("[...document.scripts].map(({ src }) => src.split('/').at(-1))")).toEqual([
        "theme.js",
        "reader.js",
      ]);
    });

    test("shows a long quote whole and a PDF's page, and goes by keyboard to the marked lines", async () => {
      const page = await visitDues();
      const [terms, charter] = await page.locator("#h-terms + p .cite").all();
      const preview = page.getByRole("tooltip");
      await terms.hover();
      expect(await preview.locator("blockquote").innerText()).toBe(TERMS.join("\n"));
      expect(await preview.evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
      await preview.hover();
      expect(await preview.evaluate((it) => it.getBoundingClientRect().top + scrollY)).toBeGreaterThan(0);

      await terms.focus();
      await page.keyboard.press("Tab");
      expect(await charter.evaluate((it) => it === document.activeElement)).toBe(true);
      expect(await preview.locator("cite").textContent()).toBe("charter.pdf line 3 (page 2)");
      await page.keyboard.press("Enter");
      await arriveAt(page, "charter.pdf");
      expect(await textsOf(page, ".marked")).toEqual(["page 2The harbour master may waive dues."]);
    });

    test("finds a page on the map by its alias, its name or its title, and opens it with a click", async () => {
      const page = await stage.visit(stage.pageAddress(kind, "written"));
      await page.getByRole("link", { name: "Map", exact: true }).click();
      await page.locator("#map[data-settled]").waitFor();
      const wanted = { "berth fees": "Harbour dues", "ledger-service": "Ledger service", PAYOUT: "Payout" };
      for (const [typed, title] of Object.entries(wanted)) {
        await page.getByLabel("Find a page").fill(typed);
        await page.keyboard.press("Enter");
        expect(await textsOf(page, "#map-selection h2")).toEqual([title]);
      }
      // The page that was found is in the middle.
      await page.locator("#map").click();
      await arriveAt(page, "Payout");
    });
  });

  test("a hit's heading, as search prints it, is an address", async () => {
    const page = await stage.visit(stage.address("handbook", "source/billing/settlement-window.md:6-7"));
    expect(await textsOf(page, ".marked")).toEqual([
      "A settlement window is the period in which captured payments are",
      "batched for [payout](payout.md). Every merchant has exactly one open window.",
    ]);
  });

  test("on a phone, marks and the tree's controls fit a finger, and a first tap shows the quote", async () => {
    const page = await stage.visit(stage.address("written", "wiki/payout"), "phone");
    const smallestOf = (selector: string) =>
      page.locator(selector).evaluateAll((all) => {
        const boxes = all.map((it) => it.getBoundingClientRect());
        return Math.min(...boxes.flatMap(({ width, height }) => [width, height]), all.length * 100);
      });
    expect(await smallestOf(".cite")).toBeGreaterThanOrEqual(24);
    await page.getByRole("button", { name: "Menu" }).tap();
    expect(await smallestOf(".tree :is(summary, a):visible")).toBeGreaterThanOrEqual(44);
    await page.getByRole("button", { name: "Menu" }).tap();

    await page.locator(".cite").first().tap();
    expect(await page.getByRole("tooltip").textContent()).toContain("A payout is a bank transfer");
    await page.locator(".cite").first().tap();
    await arriveAt(page, "billing/payout.md");
  });

  test("on a phone no view overflows, the map's legend is whole, and the theme is remembered", async () => {
    const page = await stage.visit(stage.address("written", "map"), "phone");
    await page.locator("#map[data-settled]").waitFor();
    const hidden = await page.locator("#map-legend").evaluate((legend) => {
      for (let copy = 0; copy < 30; copy++) legend.append(legend.children[0].cloneNode(true));
      const below =
        legend.lastElementChild.getBoundingClientRect().bottom + scrollY - document.documentElement.scrollHeight;
      return Math.max(0, below, legend.scrollHeight - legend.clientHeight);
    });
    expect(hidden).toBe(0);
    await page.getByRole("button", { name: "light and dark" }).tap();
    for (const route of [
      "runs",
      "runs/diff",
      "agents",
      "wiki/harbour-dues",
      "source/dues.ts",
      "search?q=Skua",
      "at/1/",
    ]) {
      await page.goto(stage.address("written", route));
      expect(await page.evaluate("document.documentElement.scrollWidth"), route).toBe(360);
    }
    expect(await page.evaluate("getComputedStyle(document.body).colorScheme")).toBe("dark");
  });
}
