import fs from "node:fs";
import { expect, test } from "vitest";
import { formatUsd } from "../../../app/cli/terminal.js";
import { refresh } from "../../../app/index.js";
import type { OpenWiki } from "../../../app/wiki.js";
import { dreamRounds } from "../../../pipeline/dream-rounds.js";
import { ProgressFile } from "../../../pipeline/run/live-progress.js";
import { apiError } from "../../agents-at-work/scripted-model.js";
import { staged } from "../../agents-at-work/stage.js";
import { HANDBOOK } from "../../support/corpora.js";
import { folderWith, visibleFiles, writeFiles } from "../../support/files.js";
import { edited, quickBuild, reading, withFault } from "../../support/nights.js";
import { RETRACTED } from "../written-wiki.js";
import { arriveAt, type Stage, textsOf } from "./stage.js";

const PICTURE = new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]);

export function running(stage: Stage) {
  test("a retracted note is in no list and no export, though the live version still repeats it", async () => {
    const { folder, retractedId } = stage.written;
    const published = await reading(folder, (wiki) => (wiki as OpenWiki).contents().snapshot.pages());
    expect(published.filter(({ markdown }) => markdown.includes(RETRACTED))).toHaveLength(3);
    const traces = new RegExp(`dirigible|${retractedId}`);
    expect(Object.entries(visibleFiles(stage.exports.written)).filter((file) => traces.test(file.join()))).toEqual([]);
    const page = await stage.visit(stage.address("written"));
    for (const route of ["pages", "wiki/all-notes", "wiki/memory", "wiki/payout", "search?q=always+rerun+payout"]) {
      await page.goto(stage.address("written", route));
      expect(await page.content(), route).not.toMatch(traces);
    }
  });

  test("the runs view follows a build without being reloaded", async () => {
    const { folder, corpus, rebuild } = stage.handbook;
    const page = await stage.visit(stage.address("handbook", "runs"));
    const progress = new ProgressFile(folder, 3);
    progress.update({ stage: "write", done: 4, total: 9, unit: "pages" });
    await page.getByText("4 of 9 pages").waitFor();
    progress.close();
    writeFiles(corpus, { "later.md": "# Later\n\nThis came later.\n" });
    await rebuild();
    await page.getByRole("link", { name: "Changes since 2" }).click();
    await arriveAt(page, "From version 2 to 3");
    expect(await page.locator("main").textContent()).toContain("1 source added");
  });

  test("a killed run, a first build that awaits review and a failed run are all shown", async () => {
    const [wiki, corpus] = [stage.unbuilt, folderWith({ ...HANDBOOK, "photo.png": PICTURE })];
    const killed = await withFault({ at: "plan-made", action: "kill" }, wiki, "build", corpus, "--threads", "1");
    expect(killed.signal).toBe("SIGKILL");
    const page = await stage.visit(stage.address("unbuilt", "runs"));
    expect(await textsOf(page, "#last-run")).toEqual([
      expect.stringMatching(/was killed.*plan-made.*run the same command again/),
    ]);

    await quickBuild({ corpus, wiki, promote: false });
    await page.getByText("Version 1 awaits review").waitFor();
    expect(await textsOf(page, "#last-run")).toEqual([]);
    expect(await textsOf(page, "#history td:nth-child(2)")).toEqual(["made version 1", "killed"]);
    expect(await page.locator("main").textContent()).toContain("photo.png");

    await expect(withoutCorpus(corpus, () => refresh({ wiki }))).rejects.toThrow();
    await page.locator("#last-run", { hasText: /could not start.*put that right/ }).waitFor();
    expect((await textsOf(page, "#last-run"))[0]).toContain(corpus);

    await page.locator(".brand").click();
    await page.getByRole("link", { name: "Read version 1" }).click();
    await page.locator("main").getByRole("link", { name: "Payout", exact: true }).first().click();
    await arriveAt(page, "Payout");
    expect(await textsOf(page, ".pinned")).toEqual([expect.stringContaining("version 1, which awaits review")]);
  });

  test("a version that awaits review is compared with the live one, and its changes lead into it", async () => {
    const { corpus, night } = stage.written;
    await night({ "support/refund.md": null }, { promote: false });
    writeFiles(corpus, { "photo.png": PICTURE });
    await night(edited("billing/settlement-window.md", "17:00", "18:30"), { promote: false });
    const page = await stage.visit(stage.address("written", "runs"));
    expect(await page.locator("main").textContent()).toMatch(/Skipped files1 in version 4.*photo\.png/);
    await page
      .locator("tr", { hasText: /^Version 4/ })
      .getByRole("link", { name: "Changes since 2" })
      .click();
    await arriveAt(page, "From version 2 to 4");

    const removed = page.locator(".change:has(.removed):has(h3 a:text-is('Refund'))");
    expect(await removed.locator("p").textContent()).toMatch(/source/);
    expect(await removed.locator("h3 a").getAttribute("href")).toBe("/wikis/written/at/2/wiki/refund");
    await page.locator(".change h3").getByRole("link", { name: "Settlement window" }).click();
    await arriveAt(page, "Settlement window");
    await page.locator(".prose li", { hasText: "18:30" }).locator(".cite").click();
    await arriveAt(page, "billing/settlement-window.md");
    expect(await textsOf(page, ".marked")).toEqual([expect.stringContaining("18:30")]);
  });

  test("the agents' work is shown: outline, tasks, pages set aside or to recheck, and each round's score", async () => {
    const { folder, night } = stage.written;
    await night({ "ledger/ledger-service.md": null, ...edited("billing/payout.md", "two working", "five working") });
    const questions = ["a", "b", "c", "d", "e", "f", "g", "h", "i"].flatMap((source) => [
      { question: `What are Skua's dues (${source})?`, answer: "$15,000", gold: [source] },
      { question: `Who sails the ketch (${source})?`, answer: "Captain Oyelaran", gold: [source] },
    ]);
    const { rounds } = await dreamRounds({ wiki: folder, threads: 1, questions, agent: "external" });
    expect(rounds).toMatchObject([{ answered: rounds[0].heldBack / 2 }]);

    const page = await stage.visit(stage.address("written"));
    await page.getByRole("link", { name: "Agents", exact: true }).click();
    await arriveAt(page, "Agents");
    expect(await textsOf(page, "#outline tbody tr")).toEqual(
      expect.arrayContaining([
        "Harbour duesWritten by a-writer, not reviewedWhat each merchant owes, and when.a-writer",
        "PilotageNot written yetWho needs a pilot.a-writer",
      ]),
    );
    expect(await textsOf(page, "#set-aside td")).toEqual([
      "Ledger service",
      expect.stringContaining("ledger/ledger-service.md"),
      expect.any(String),
    ]);
    expect(await textsOf(page, "#rechecks a")).toEqual(["Payout"]);
    expect(await textsOf(page, "#rounds .share")).toEqual([expect.stringContaining("50%")]);
    expect(await textsOf(page, "#tasks tr")).toEqual(
      expect.arrayContaining(["write pilotageopen", expect.stringMatching(/^write harbour-duesdone/)]),
    );
  });

  test("a run of Claude's that the API stopped shows why, what it spent and what it left", async () => {
    const claude = await staged(({ kind }) =>
      kind === "review" ? apiError(401, "authentication_error", "No") : undefined,
    );
    const { spentUsd, agents } = await claude.build({ concurrency: 1 }, { wiki: stage.unbuilt });
    expect([agents.stop?.cause, spentUsd > 0]).toEqual(["api", true]);
    const page = await stage.visit(stage.address("unbuilt", "runs"));
    expect(await textsOf(page, "#last-run")).toEqual([expect.stringMatching(/stopped early.*The API answered 401\./)]);
    await page.getByRole("link", { name: "Agents", exact: true }).click();
    await arriveAt(page, "Agents");
    expect((await textsOf(page, ".charts dd")).slice(1)).toEqual([
      `${agents.done}`,
      `${agents.remaining.length}`,
      formatUsd(spentUsd),
    ]);
  });
}

async function withoutCorpus(corpus: string, work: () => Promise<unknown>) {
  fs.renameSync(corpus, `${corpus}-away`);
  try {
    await work();
  } finally {
    fs.renameSync(`${corpus}-away`, corpus);
  }
}
