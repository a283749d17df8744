import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { openWiki } from "../../app/index.js";
import type { OpenWiki } from "../../app/wiki.js";
import { dreamRounds } from "../../pipeline/dream-rounds.js";
import type { Progress } from "../../pipeline/run/workers.js";
import { submitTask, takeTask } from "../../pipeline/tasks/outside-agents.js";
import { LARGE_CORPUS } from "../../wiki/plan/regions.js";
import { type Files, folderWith, freshPath, visibleFiles, writeFiles } from "../support/files.js";
import { filesHolding, quickBuild, reading } from "../support/nights.js";
import { minutes, SHIPYARD } from "../support/shipyard.js";
import { dreamwiki } from "../support/wikis.js";

const MACHINES = ["Tide Gauge", "Mooring Winch", "Fog Horn", "Sluice Gate", "Cargo Sling", "Bilge Pump"];
const manualOf = (name: string) => `harbour/manual/${name.toLowerCase().replace(" ", "-")}.md`;
const page = (name: string, purpose = "keeps the harbour working at night") =>
  `# ${name}\n\nThe ${name} is a machine that ${purpose}.\n\nEvery ${name} must be greased at the start of each month by the duty crew.\n\nA broken ${name} closes its berth until an engineer has signed the log.\n`;
const remark = (name: string, crew: string) =>
  `# Notes of the ${crew} crew\n\nThe ${crew} crew checks the ${name} twice before any tanker is allowed to dock.\n`;
const crates = (count: number, folder: string): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}/crate-${at}.txt`, `${folder} ${at}\n`]));

function corpusFiles(): Files {
  return {
    ...Object.fromEntries(MACHINES.map((name) => [manualOf(name), page(name)])),
    ...Object.fromEntries(MACHINES.map((name, at) => [`harbour/crews/note-${"abcdef"[at]}.md`, remark(name, "day")])),
    ...Object.fromEntries(Object.entries(SHIPYARD).map(([file, text]) => [`council/${file}`, text])),
    // Copies make a corpus large, and take none of its wiki's pages.
    ...Object.fromEntries(
      Object.keys({ ...crates(LARGE_CORPUS / 2, "depot"), ...crates(LARGE_CORPUS / 2, "yard") }).map((file) => [
        file,
        "0123456789\n".repeat(60),
      ]),
    ),
    ...crates(20, "harbour/stock"),
    ...crates(60, "council/store"),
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

  test("new records join the history of their matter, the page of their author and the table of their kind", async () => {
    const report = await night({
      "council/minutes/2025-02-03.md": minutes("2025-02-03", [
        "Dry dock return",
        "The board decided to lease the dry dock again, since the slipway is too short for ferries.",
      ]),
      "council/reports/hull-e.md":
        "# Hull Survey\n\nAuthor: u101\nDate: 2025-03-01\n**Status:** Final\n\nThe keel is bent.\n",
    });
    expect(report.wasPlannedWhole).toBe(false);
    expect(await text("dry-dock")).toContain("too short for ferries");
    expect(await text("hull-survey")).toMatch(/2025-03-01[\s\S]*2023\/09\/20/);
    expect(await text("lena-voss-u101")).toContain("hull-e.md");
    expect(report.changes.added).toEqual([]);
  });

  test("a document leaves the page of one who is no longer its author, and the table of what it no longer is", async () => {
    const report = await night({
      "council/reports/hull-e.md": "# Keel Memo\n\nAuthor: u102\nDate: 2025-03-01\n\nThe keel is bent.\n",
    });
    expect(report.wasPlannedWhole).toBe(false);
    expect((await text("lena-voss-u101")) + (await text("hull-survey"))).not.toContain("hull-e.md");
  });

  test("a topic follows its home to another area", async () => {
    await night({ [manualOf("Sluice Gate")]: null, "council/sluice-gate.md": page("Sluice Gate") });
    expect(await text("sluice-gate")).toContain("Part of [[council");
    expect([await text("council"), await text("harbour")].map((it) => it.includes("[[sluice-gate"))).toEqual([
      true,
      false,
    ]);
  });

  test("after those nights the wiki is sound and its counts are right, and a dream plans it whole, once", async () => {
    const wiki = openWiki(folder) as OpenWiki;
    const { snapshot } = wiki.contents();
    const bytes = [...wiki.sources()].reduce((sum, id) => sum + Buffer.byteLength(snapshot.sourceText(id)), 0);
    expect(wiki.status()).toMatchObject({ sources: [...wiki.sources()].length, textBytes: bytes });
    expect(wiki.check()).toEqual([]);
    await wiki.close();
    const before = await names();
    const dream = () => watching((onProgress) => dreamRounds({ wiki: folder, threads: 1, onProgress }));
    expect([(await dream()).wasPlannedWhole, (await dream()).wasPlannedWhole]).toEqual([true, false]);
    expect(await names()).toEqual(expect.arrayContaining(before));
  });

  test("the topics that an outline displaced stay away night after night, and come back when its page goes", async () => {
    await dreamRounds({ wiki: folder, threads: 1, agent: "external" });
    const submit = async (kind: string, answer: string) => {
      const { task } = await takeTask(folder, { kind });
      expect(await submitTask(folder, task.ticket, answer)).toMatchObject({ status: "accepted" });
    };
    await submit("plan", JSON.stringify({ add: ["Machines"], drop: ["*"] }));
    await submit("write", `The Tide Gauge measures the height of the sea.[@${manualOf("Tide Gauge")}:5]`);
    await night();
    expect((await night({ "depot/crate-8.txt": "depot eight\n" })).wasPlannedWhole).toBe(false);
    expect(await names()).not.toContain("tide-gauge");
    expect(dreamwiki("prune", "--page", "machines", "--wiki", folder).status).toBe(0);
    await night();
    expect(await names()).toContain("tide-gauge");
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
