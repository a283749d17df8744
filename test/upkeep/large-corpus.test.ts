import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { openWiki } from "../../app/index.js";
import { dreamRounds } from "../../pipeline/dream-rounds.js";
import type { Progress } from "../../pipeline/run/workers.js";
import { LARGE_CORPUS } from "../../wiki/plan/regions.js";
import { type Files, folderWith, freshPath, visibleFiles, writeFiles } from "../support/files.js";
import { filesHolding, quickBuild, reading } from "../support/nights.js";
import { dreamwiki } from "../support/wikis.js";

const MACHINES = ["Tide Gauge", "Mooring Winch", "Fog Horn", "Sluice Gate", "Cargo Sling", "Bilge Pump"];
const manualOf = (name: string) => `harbour/manual/${name.toLowerCase().replace(" ", "-")}.md`;
const page = (name: string, purpose = "keeps the harbour working at night") =>
  `# ${name}\n\nThe ${name} is a machine that ${purpose}.\n\nEvery ${name} must be greased at the start of each month by the duty crew.\n\nA broken ${name} closes its berth until an engineer has signed the log.\n`;
const remark = (name: string, crew: string) =>
  `# Notes of the ${crew} crew\n\nThe ${crew} crew checks the ${name} twice before any tanker is allowed to dock.\n`;
const minutes = (day: string, decision: string) =>
  `# Council meeting ${day}\n\nDate: ${day}\nAttendees: Ada Quill, Bo Marsh\n\n## Agenda\n\n- Dredging budget\n- Lantern repairs\n\n## Dredging budget\n\n${decision}\n\n## Lantern repairs\n\nThe council agreed that Lantern repairs continue on ${day}.\n`;
const DECISIONS = [
  "The council approved a Dredging budget of nine thousand crowns for the northern channel.",
  "Members agreed to freeze the Dredging budget until surveyors have sounded the estuary.",
  "A vote decided that fishing dues will pay for half of the Dredging budget from autumn.",
  "The treasurer announced an audit, since contractors overspent the Dredging budget twice.",
];
const crates = (count: number, folder: string): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}/crate-${at}.txt`, `${folder} ${at}\n`]));

function corpusFiles(): Files {
  const days = Array.from({ length: 18 }, (_, at) => `2031-0${(at >> 1) + 1}-${at % 2 ? 19 : "05"}`);
  return {
    ...Object.fromEntries(MACHINES.map((name) => [manualOf(name), page(name)])),
    ...Object.fromEntries(MACHINES.map((name, at) => [`harbour/crews/note-${"abcdef"[at]}.md`, remark(name, "day")])),
    ...Object.fromEntries(days.map((day, at) => [`council/${day}.md`, minutes(day, DECISIONS[at] ?? "No updates.")])),
    // Copies make a corpus large, and take none of its wiki's pages.
    ...Object.fromEntries(
      Object.keys({ ...crates(LARGE_CORPUS / 2, "depot"), ...crates(LARGE_CORPUS / 2, "yard") }).map((file) => [
        file,
        "0123456789\n".repeat(20),
      ]),
    ),
    ...crates(20, "harbour/stock"),
  };
}

describe("a night in a large corpus", () => {
  const [corpus, folder] = [folderWith(), freshPath()];
  const text = (name: string) => reading(folder, (wiki) => wiki.read(name, { citations: true }).text);
  const names = () => reading(folder, (wiki) => wiki.pages().map(({ name }) => name));
  /** Only planning the whole corpus takes long enough to report how far it has come. */
  const watching = async <Report>(run: (onProgress: (progress: Progress) => void) => Promise<Report>) => {
    const shares: number[] = [];
    const report = await run(({ stage, done, total }) => void (stage === "plan" && total > 0 && shares.push(done)));
    return { ...report, shares, wasPlannedWhole: shares.length > 0 };
  };
  const night = (changes: Record<string, string | Uint8Array | null> = {}) => {
    for (const [file, content] of Object.entries(changes)) {
      if (content === null) fs.rmSync(path.join(corpus, file), { recursive: true });
      else writeFiles(corpus, { [file]: content });
    }
    return watching((onProgress) => quickBuild({ corpus, wiki: folder, onProgress }));
  };

  beforeAll(async () => {
    const { shares } = await night(corpusFiles());
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(shares.length).toBeGreaterThan(1);
  }, 120_000);

  test("an edit rewrites its own page, with its new words and lines, and nothing is planned again", async () => {
    const edited = `\n\n${page("Tide Gauge", "measures the height of the sea at the quay")}`;
    const report = await night({ [manualOf("Tide Gauge")]: edited, "depot/crate-7.txt": "depot seven\n" });
    expect(report).toMatchObject({
      wasPlannedWhole: false,
      sources: { changed: 2 },
      changes: { added: [], removed: [] },
    });
    expect(report.changes.changed).not.toContain("fog-horn");
    expect(await text("tide-gauge")).toMatch(/height of the sea[\s\S]*tide-gauge.md` line 5/);
  });

  test("a moved home keeps its page, a new source joins one, and a lost source leaves one", async () => {
    const report = await night({
      [manualOf("Fog Horn")]: null,
      "harbour/manual/horn.md": page("Fog Horn"),
      "harbour/crews/night.md":
        "# Nights\n\nIn thick weather the Mooring Winch runs at half speed for the safety of the crew.\n",
      "harbour/crews/note-d.md": null,
    });
    expect(report).toMatchObject({ wasPlannedWhole: false, changes: { removed: [] } });
    expect(await text("fog-horn")).toContain("`harbour/manual/horn.md` line 3");
    expect(await text("mooring-winch")).toContain("half speed");
    expect(await text("sluice-gate")).not.toContain("tanker");
  });

  test("a home that is renamed and edited keeps its page, and one that is deleted loses it", async () => {
    const report = await night({
      [manualOf("Cargo Sling")]: null,
      "harbour/manual/sling.md": page("Cargo Sling", "lifts timber out of the holds of ships"),
      [manualOf("Bilge Pump")]: null,
    });
    expect(report).toMatchObject({ wasPlannedWhole: false, changes: { added: [], removed: ["bilge-pump"] } });
    expect(await text("cargo-sling")).toContain("lifts timber");
    expect(JSON.stringify(visibleFiles(folder))).not.toContain("[[bilge-pump");
  });

  test("a new subject that others speak of gets a page, in its area's list", async () => {
    const report = await night({
      [manualOf("Pilot Launch")]: page("Pilot Launch"),
      "harbour/crews/dawn.md": remark("Pilot Launch", "dawn"),
      "harbour/crews/dusk.md": remark("Pilot Launch", "dusk"),
    });
    expect(report).toMatchObject({ wasPlannedWhole: false, changes: { added: ["pilot-launch"] } });
    const linkedFrom = await reading(folder, (wiki) => wiki.links("pilot-launch").linkedFrom);
    expect(linkedFrom.map(({ type }) => type)).toContain("area");
  });

  test("a new meeting joins the history of its matters and the table of meetings", async () => {
    const decision = "The council rejected the Dredging budget for the outer basin after a long debate.";
    const report = await night({ "council/2031-11-05.md": minutes("2031-11-05", decision) });
    expect(report.wasPlannedWhole).toBe(false);
    expect(await text("dredging-budget")).toContain("outer basin");
    expect(await text("council")).toMatch(/\|[^\n]*2031-11-05[\s\S]*\|[^\n]*2031-09-05/);
  });

  test("after those nights the wiki is sound and its counts are right, and a dream plans it whole, once", async () => {
    const wiki = openWiki(folder);
    const bytes = [...wiki.sources()].reduce((sum, id) => sum + fs.statSync(path.join(corpus, id)).size, 0);
    expect(wiki.status()).toMatchObject({ sources: [...wiki.sources()].length, textBytes: bytes });
    expect(wiki.check()).toEqual([]);
    await wiki.close();
    const before = await names();
    const dream = () => watching((onProgress) => dreamRounds({ wiki: folder, threads: 1, onProgress }));
    expect([(await dream()).wasPlannedWhole, (await dream()).wasPlannedWhole]).toEqual([true, false]);
    expect(await names()).toEqual(expect.arrayContaining(before));
  });

  test("a new project is planned, and gets its area", async () => {
    const report = await night({ ...crates(150, "shipyard"), "shipyard/slip.md": page("Slip Cradle") });
    expect(report.wasPlannedWhole).toBe(true);
    expect(report.changes.added).toContain("shipyard");
  });

  test("an area goes with its last source, and a purged folder leaves no trace in what the next night starts from", async () => {
    expect(dreamwiki("purge", "shipyard", "--yes", "--wiki", folder).status).toBe(0);
    await night({ shipyard: null });
    expect(await names()).not.toContain("shipyard");
    expect(filesHolding(folder, "Slip Cradle")).toEqual([]);
    expect((await night({ council: null })).changes.removed).toContain("council");
  });
});
