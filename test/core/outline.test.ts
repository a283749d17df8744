import fs from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { dreamRounds } from "../../pipeline/dream-rounds.js";
import { submitTask, takeTask } from "../../pipeline/tasks/outside-agents.js";
import { HANDBOOK } from "../support/corpora.js";
import { edited, nightly, reading } from "../support/nights.js";
import { dreamwiki } from "../support/wikis.js";
import { AUTHOR, attempt, handIn, PAYOUT, pageOf, queued, take, writtenWiki } from "./writer.js";

const FEES = "A chargeback costs fifteen euros.[@support/chargeback.md:5]";
const outlined = async (outline: object, files = HANDBOOK) => {
  const wiki = await nightly(files, { agent: "external" });
  await handIn(wiki.folder, { kind: "plan" }, outline);
  return wiki;
};

test("an outline's pages are written first, then its overviews, then the front page", async () => {
  const { folder, night } = await outlined({
    add: ["Ceilings at a glance", { title: "How money moves", brief: "Follow a payment.", overview: true }],
    for_all: "Sums are in euros.",
    drop: ["*"],
  });
  const texts = {
    write: FEES,
    overview:
      "What it costs, fifteen euros, is on [[ceilings-at-a-glance]]. Merchants are paid by transfer.[@billing/payout.md:3]",
    front: "| Question | Page |\n| - | - |\n| What does it cost? | [[ceilings-at-a-glance]] |",
  };
  for (const [kind, markdown] of Object.entries(texts)) {
    const task = await take(folder, {});
    expect([task.kind, task.prompt.includes("Sums are in euros.")]).toEqual([kind, kind !== "front"]);
    // The next kind waits for this one.
    expect((await takeTask(folder)).task?.kind ?? "review").toBe("review");
    expect(await submitTask(folder, task.ticket, markdown, AUTHOR)).toEqual({ status: "accepted" });
  }
  await night();

  await reading(folder, (wiki) => {
    const topics = wiki.pages().flatMap(({ type, name }) => (type === "topic" ? [name] : []));
    expect([topics, wiki.check()]).toEqual([["ceilings-at-a-glance", "how-money-moves"], []]);
    expect(wiki.diff().pages.find(({ name }) => name === "payout").reason).toContain(`the outline by ${AUTHOR}`);
  });
  for (const file of ["index.md", "MEMORY.md"])
    expect(fs.readFileSync(path.join(folder, file), "utf8")).toContain("| What does it cost? | [[ceilings-at-a-glance");
});

test("a front page may use the names in the titles of its pages, and no other uncited name", async () => {
  const { folder } = await outlined({ add: ["PayDesk fees"] });
  await handIn(folder, { page: "paydesk-fees" }, FEES);
  const front = "Fees are on [[paydesk-fees]].\n\nFor PayDesk and CashDesk:\n\n- [[refund]]";
  expect(await attempt(folder, { kind: "front" }, front)).toEqual([
    'line 3: the identifier "CashDesk" is not in any cited line',
  ]);
});

test("an outline's spelling of a topic's title is the one that is published", async () => {
  const { folder, night } = await outlined({ add: ["PayOut"] });
  await handIn(folder, { page: "payout" }, PAYOUT);
  await night();
  expect((await pageOf(folder, "payout")).title).toBe("PayOut");
});

test("a long title gives a name of whole words", async () => {
  const { folder } = await outlined({ add: ["Payments: decisions, competitors, demonstrations and shared links"] });
  expect((await take(folder, {})).page).toBe("payments-decisions-competitors-demonstrations");
});

test("the plan says why it refuses each thing that it does", async () => {
  const { folder } = await nightly(HANDBOOK, { agent: "external" });
  const add = ["Fees", "fees", "Index", { title: "Rates", sources: ["rates/*.md"] }];
  expect(await attempt(folder, { kind: "plan" }, { add, drop: ["billing", "nowhere"] })).toEqual([
    'add.1 ("fees"): it is added twice',
    expect.stringContaining("the front page is written last"),
    'add.3 ("Rates"): no source matches "rates/*.md"',
    expect.stringContaining("billing is not a topic"),
    'drop.1: the plan has no page "nowhere"',
  ]);
});

const lease = (tenant: string, years: number, hasBreak: boolean) =>
  `# Lease\n\nThe tenant is ${tenant}.\n\nThe term is ${years} years.\n${hasBreak ? "\nEither side may use the break option.\n" : ""}`;
const LEASES = {
  "leases/a.md": lease("Alder", 3, true),
  "leases/b.md": lease("=Birch", 5, false),
  "leases/c.md": lease("Cedar", 3, false),
};
const TABLE = { rows: { sources: ["leases/"] }, columns: ["Tenant", "Term", "Break option"], groupBy: ["Term"] };

function rowsFor(prompt: string, files: Record<string, string>) {
  const rows = Array.from(prompt.matchAll(/^(\d+)\. (leases\/\S+)/gm), ([, number, file]) => {
    const [, tenant, term] = /tenant is (\S+)\.\n\nThe term is (.+)\./.exec(files[file]);
    const option = files[file].includes("break") ? `Either side[@${file}:7]` : "not found";
    return `| ${number} | ${tenant}[@${file}:3] | ${term}[@${file}:5] | ${option} |`;
  });
  return ["| # | Tenant | Term | Break option |", "| - | - | - | - |", ...rows].join("\n");
}

test("code assembles a table from cited rows, counts them, exports them, and redoes a changed row alone", async () => {
  const { folder, corpus, night } = await outlined({ add: [{ title: "Leases at a glance", table: TABLE }] }, LEASES);
  const { ticket, prompt } = await take(folder, { page: "leases-at-a-glance" });
  const rows = rowsFor(prompt, LEASES);
  const faulty = rows.replace("[@leases/a.md:5]", "").replace(/\n\| 3 .*/, "");
  expect((await submitTask(folder, ticket, faulty)).problems).toEqual(
    expect.arrayContaining([expect.stringContaining('under "Term" has no citation'), "row 3, leases/c.md, is missing"]),
  );
  expect(await submitTask(folder, ticket, rows, AUTHOR)).toEqual({ status: "accepted" });
  await night();
  expect((await pageOf(folder, "leases-at-a-glance")).markdown).toContain("| 3 years | 2 |\n| 5 years | 1 |");

  const csv = () =>
    parse(dreamwiki("export", "--format", "csv", "--table", "leases-at-a-glance", "--wiki", folder).stdout);
  expect(csv().map((row) => row.slice(0, 4))).toEqual([
    ["Document", "Tenant", "Term", "Break option"],
    ["leases/a.md", "Alder", "3 years", "Either side"],
    ["leases/b.md", "'=Birch", "5 years", "Not found"],
    ["leases/c.md", "Cedar", "3 years", "Not found"],
  ]);

  const changed = { "leases/c.md": lease("Cedar", 9, true) };
  await night(changed);
  expect(csv().map((row) => row[4])).toEqual(["Changed since it was read", "", "", "✓"]);
  expect((await queued(folder, corpus)).filter((label) => label.startsWith("fill"))).toEqual([
    "fill 1 row of leases-at-a-glance, from leases/c.md",
  ]);
  const again = await take(folder, { kind: "rows" });
  await submitTask(folder, again.ticket, rowsFor(again.prompt, changed), AUTHOR);
  await night();
  expect(csv().map((row) => row[2])).toEqual(["Term", "3 years", "5 years", "9 years"]);
});

test("a table follows its folder when that is renamed, and is set aside while it is missing", async () => {
  const { folder, night } = await outlined(
    { add: [{ title: "Leases at a glance", table: TABLE }] },
    { ...HANDBOOK, ...LEASES },
  );
  const { ticket, prompt } = await take(folder, { kind: "rows" });
  await submitTask(folder, ticket, rowsFor(prompt, LEASES), AUTHOR);
  await night();
  const { setAside } = await night({ leases: null });
  expect(setAside).toEqual([{ name: "leases-at-a-glance", reason: "the sources of its rows are gone" }]);

  const moved = Object.entries({ ...LEASES, "leases/d.md": lease("Damson", 1, false) });
  await night(Object.fromEntries(moved.map(([file, text]) => [file.replace("leases", "tenancies"), text])));
  const { markdown } = await pageOf(folder, "leases-at-a-glance");
  for (const row of ["`tenancies/a.md` | Alder[", "`tenancies/d.md` | Not read"]) expect(markdown).toContain(row);
});

test('a cell that explains its "not found" is shown, and not counted as a find', async () => {
  const { folder, night } = await outlined({ add: [{ title: "Leases at a glance", table: TABLE }] }, LEASES);
  const { ticket, prompt } = await take(folder, { kind: "rows" });
  const rows = rowsFor(prompt, LEASES).replace("not found", "not found: it runs its whole term[@leases/b.md:5]");
  expect((await submitTask(folder, ticket, rows.replace("| 5 years", "| 6 years"))).problems).toEqual([
    'line 4: the number "6" is not in leases/b.md:5, under "Term"',
  ]);
  await submitTask(folder, ticket, rows, AUTHOR);
  await night();
  const { markdown } = await pageOf(folder, "leases-at-a-glance");
  for (const words of ["Break option (found in 1)", "not found: it runs its whole term["])
    expect(markdown).toContain(words);
});

test("without a model, a table in the settings is filled by matching words, and says so", async () => {
  const { folder, night } = await nightly(LEASES);
  const file = path.join(folder, "dreamwiki.json");
  const settings = JSON.parse(fs.readFileSync(file, "utf8"));
  fs.writeFileSync(file, JSON.stringify({ ...settings, tables: [{ title: "All leases", ...TABLE }] }));
  await night();
  const rows = (await pageOf(folder, "all-leases")).markdown.split("\n").filter((line) => line.startsWith("| `leases"));
  expect(rows.map((row) => /≈ [^|]*break option/.test(row))).toEqual([true, false, false]);

  // An outline can add to the user's table, and cannot take anything from it.
  await night({}, { agent: "external" });
  const table = { rows: { sources: ["leases/a.md"] }, columns: [{ name: "Term", ask: "In years" }, "Rent"] };
  await handIn(folder, { kind: "plan" }, { add: [{ title: "All leases", table }] });
  const { prompt } = await take(folder, { kind: "rows" });
  expect(prompt).toContain('- "Tenant"\n- "Term", counted by its values | In years\n- "Break option"\n- "Rent"');
  expect(prompt).toContain("3. leases/c.md");
});

const noticeOn = async (folder: string) =>
  (await reading(folder, (wiki) => wiki.search("what merchants get as one transfer").pages[0])).notice;

test("a page awaits review when the section around its evidence changes, until a reviewer has read it", async () => {
  const { folder, corpus, night } = await writtenWiki();
  await handIn(folder, { kind: "review" }, { unsupported: [] });
  await night(edited("billing/payout.md", "- [Settlement", "- See [Settlement"));
  expect([await noticeOn(folder), await queued(folder, corpus)]).toEqual([
    undefined,
    expect.not.arrayContaining(["review payout"]),
  ]);

  await night(edited("billing/payout.md", "## Timing\n\n", "## Timing\n\nThe following no longer holds.\n"), {
    agent: "external",
  });
  expect(await noticeOn(folder)).toMatch(/review/);
  expect((await pageOf(folder, "payout")).markdown).toContain(await noticeOn(folder));
  const { ticket, prompt } = await take(folder, { kind: "review" });
  expect([prompt.includes("no longer holds"), prompt.includes("Claim 2")]).toEqual([true, false]);

  await submitTask(folder, ticket, { unsupported: [1] });
  await night();
  expect(await noticeOn(folder)).toBeUndefined();
  expect((await pageOf(folder, "payout")).markdown).not.toContain("two working days");
});

test('a claim goes when "not" is put into its evidence, and the page is queued again', async () => {
  const { folder, corpus, night } = await writtenWiki();
  await night(edited("billing/payout.md", "Each payout leaves", "Not each payout leaves"));
  expect(await noticeOn(folder)).toMatch(/review/);
  expect((await queued(folder, corpus)).filter((label) => label.endsWith(" payout"))).not.toEqual([]);
});

test("a new source that bears on a page sends it to review, which can have it written again", async () => {
  const { folder, night } = await writtenWiki();
  await night({ "news/cats.md": "# Cats\n\nThe office has a cat.\n" });
  expect(await noticeOn(folder)).toBeUndefined();

  await night(
    { "news/instant.md": "# News\n\nAn instant payout now arrives within minutes.\n" },
    { agent: "external" },
  );
  expect(await noticeOn(folder)).toMatch(/new/);
  const { ticket, prompt } = await take(folder, { kind: "review" });
  expect(prompt).toContain("news/instant.md");
  await submitTask(folder, ticket, { rewrite: "Add instant payouts." });
  const rewrite = await take(folder, { kind: "write" });
  expect([rewrite.page, rewrite.prompt.includes("Add instant payouts.")]).toEqual(["payout", true]);

  await submitTask(folder, rewrite.ticket, `${PAYOUT}\n\nIt can be instant.[@news/instant.md:3]`, AUTHOR);
  await night();
  expect(await noticeOn(folder)).toBeUndefined();
});

test("a dream mends the wiki from failed questions, and is scored on others that it never shows", async () => {
  const depots = Array.from({ length: 9 }, (_, at) => ({ file: `log/${at}.txt`, depot: `d${at}x`, keeper: `k${at}y` }));
  const files = Object.fromEntries(
    depots.map(({ file, depot, keeper }) => [file, `ask ${keeper}, who keeps ${depot}\n`]),
  );
  const { folder } = await outlined({ drop: ["*"] }, { ...HANDBOOK, ...files });
  const dream = (questions = []) => dreamRounds({ wiki: folder, threads: 1, agent: "external", questions });

  const first = await dream(
    depots.map(({ file, depot, keeper }) => ({ question: `Who keeps ${depot}?`, answer: keeper, gold: [file] })),
  );
  const [{ heldBack, answered }] = first.rounds;
  expect([heldBack > 0, answered]).toEqual([true, 0]);
  const { ticket, prompt } = await take(folder, { kind: "mend" });
  expect(prompt.match(/Question: /g)).toHaveLength(depots.length - heldBack);

  await submitTask(folder, ticket, { add: [{ title: "Keepers", sources: ["log/"] }] });
  const rows = depots.map(({ file, depot, keeper }) => `| ${depot} | ${keeper}[@${file}:1] |`);
  await handIn(folder, { kind: "write" }, `| Depot | Who keeps it |\n| - | - |\n${rows.join("\n")}`);
  expect((await dream()).rounds).toMatchObject([{ heldBack, answeredBefore: 0, answered: heldBack }]);

  // There are always more questions to pose, and their answers are held to the sources.
  const posed = { question: "What does a chargeback cost?", evidence: ["support/chargeback.md:5"] };
  const task = await take(folder, { kind: "questions" });
  const pose = (answer: string) => submitTask(folder, task.ticket, { questions: [{ ...posed, answer: [answer] }] });
  expect([(await pose("20 euros")).status, (await pose("15 euros")).status]).toEqual(["rejected", "accepted"]);
});
