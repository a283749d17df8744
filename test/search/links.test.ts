import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, freshPath, writeFiles } from "../support/files.js";
import { built, dreamwiki, opening } from "../support/wikis.js";

const ARTICLES = {
  "Salt Harbour": "Salt Harbour is a 1961 film directed by Odile Verrane and starring Tom Baskerly.",
  "Odile Verrane": "Odile Marie Verrane (1920–1999) was a maker of pictures who grew up in Quillfort.",
  "Tom Baskerly": "Tom Baskerly was a stage actor with a long career.",
  Quillfort: "Quillfort is a walled town on the banks of the Ammerlode.",
  Ammerlode: "The Ammerlode is a waterway that empties into the Grey Gulf.",
  "Iron Orchard": "Iron Orchard is a 1974 film directed by Hesper Lundqvane.",
  "Hesper Lundqvane": "Hesper Lundqvane (1941–2010) was a maker of documentaries.",
};
// These share the questions' plain words, so that plain search prefers them to the right second document.
const DISTRACTORS = Array.from({ length: 60 }, (_, n) => {
  const fact = [
    "the film director was born and spent a childhood",
    "the river meets the sea by a town",
    "an older film director died",
  ][n % 3];
  return [`Record ${n}`, `Record ${n} tells where ${fact}.`];
});

function encyclopedia(isTitled: boolean) {
  const articles = [...Object.entries(ARTICLES), ...DISTRACTORS];
  return Object.fromEntries(
    articles.map(([title, text], n) => [`${n}.md`, isTitled ? `# ${title}\n\n${text}\n` : `${text}\n`]),
  );
}
const fileOf = (title: string) => `${Object.keys(ARTICLES).indexOf(title)}.md`;

describe.each([
  ["with titles", true],
  ["without titles", false],
])("%s", async (_, isTitled) => {
  const { wiki } = await built(encyclopedia(isTitled));
  const top = (query: string, mode = "both") =>
    wiki.search(query, { mode, limit: 5 }).passages.map(({ source }) => source);

  test("a second document that shares no word with the question is found, and says how", () => {
    const query = "Where did the director of the film Salt Harbour spend a childhood?";
    expect(top(query, "search")).not.toContain(fileOf("Odile Verrane"));
    const [first, ...others] = wiki.search(query, { limit: 4 }).passages;
    expect(first).toMatchObject({ source: fileOf("Salt Harbour"), via: null });
    expect(others).toContainEqual(
      expect.objectContaining({ source: fileOf("Odile Verrane"), via: `Odile Verrane in ${fileOf("Salt Harbour")}` }),
    );
  });

  test("a comparison gets both of its sides", () => {
    const needed = ["Salt Harbour", "Odile Verrane", "Iron Orchard", "Hesper Lundqvane"].map(fileOf);
    expect(top("Which film has the older director, Salt Harbour or Iron Orchard?")).toEqual(
      expect.arrayContaining(needed),
    );
  });

  test("a chain of four documents is followed", () => {
    const query = "Which gulf takes the waterway by the walled town where the director of Salt Harbour grew up?";
    const needed = ["Salt Harbour", "Odile Verrane", "Quillfort", "Ammerlode"].map(fileOf);
    expect(top(query)).toEqual(expect.arrayContaining(needed));
  });

  test("a question that one document covers gets that document first", () => {
    expect(top("Which stage actor had a long career?")[0]).toBe(fileOf("Tom Baskerly"));
  });
});

describe("in documents and code", async () => {
  const { wiki } = await built({
    ...HANDBOOK,
    "ops/outage.md": "# Outages\n\nWhen the card network is down, follow [these steps](./a17.md).\n",
    "ops/a17.md": "Page whoever is on duty, then flip the breaker flag.\n",
    "src/checkout.ts":
      "// Submits the basket when the shopper confirms.\nexport function submit() { return applyVatRules(); }\n",
    "src/x.ts": "export function applyVatRules() { return 0.2; }\n",
  });

  test.each([
    ["What to do when the card network is down?", "ops/a17.md", "these steps in ops/outage.md"],
    ["What happens to the basket when the shopper confirms?", "src/x.ts", "applyVatRules in src/checkout.ts"],
  ])("%s leads to %s", (query, source, via) => {
    expect(wiki.search(query, { limit: 3 }).passages).toContainEqual(expect.objectContaining({ source, via }));
  });

  test("each mode returns its own kind of hit", () => {
    const kinds = ["wiki", "search", "both"].map((mode) => {
      const { pages, passages } = wiki.search("When does a settlement window close?", { mode });
      return [pages.length > 0, passages.length > 0];
    });
    expect(kinds).toEqual([
      [true, false],
      [false, true],
      [true, true],
    ]);
  });

  test("a page comes as its lead and the sections that matter, with their footnotes", () => {
    const [page] = wiki.search("settlement window bank holidays", { mode: "wiki" }).pages;
    expect(page.text).toMatch(
      /^# Settlement window\n[\s\S]*bank holidays[\s\S]*\[\^1\]: `billing\/settlement-window.md`/,
    );
    expect(page.text).not.toContain("## Related");
    expect(page.sources).toEqual(["billing/settlement-window.md"]);
  });

  test("a quoted phrase is required among keywords, and only favoured in a question", () => {
    const sources = (query: string) => wiki.search(query).passages.map(({ source }) => source);
    expect(sources('"handling fee" payout')).toEqual(["support/chargeback.md"]);
    expect(wiki.search('"fee handling"')).toMatchObject({
      passages: [],
      notice: expect.stringContaining("exact phrase"),
    });
    expect(sources('Is the "handling fee" larger than "ten euros"?')).toEqual(
      expect.arrayContaining(["support/chargeback.md", "billing/payout.md"]),
    );
  });

  test("under keeps hits and hops within a folder, and refuses an unknown one", () => {
    const { passages } = wiki.search("settlement window payout", { under: "./ledger/" });
    expect(passages.map(({ source }) => source).sort()).toEqual([
      "ledger/ledger-service.md",
      "ledger/reconciliation.md",
    ]);
    expect(() => wiki.search("payout", { under: "ledg" })).toThrow('no source lies under "ledg"');
  });

  test.each([
    ["", "no words"],
    ["?!…", "no words"],
    ["zzyzx", "Nothing matches"],
    ["payout ".repeat(50_000), "only its start"],
  ])("an odd query gets a notice (%#)", (query, notice) => expect(wiki.search(query).notice).toContain(notice));

  test("a small budget gets the best lines of the best passage", () => {
    const { passages } = wiki.search("ninety days of trading", { mode: "search", maxTokens: 25, limit: 1 });
    expect(passages).toMatchObject([
      {
        startLine: 15,
        endLine: 15,
        text: "A merchant can ask for a second daily window after ninety days of trading.",
      },
    ]);
  });
});

test("copies of a passage appear once among hits, and all among files", async () => {
  const shared = `## Safety\n\n${"Wear goggles near the kiln. ".repeat(30)}\n`;
  const intro = (name: string) => `# ${name}\n\n${`About the ${name} workshop. `.repeat(30)}\n\n`;
  const { wiki } = await built({
    "a.md": intro("north") + shared,
    "b.md": intro("south") + shared,
    "old/a.md": intro("north") + shared,
  });
  expect(wiki.search("goggles", { mode: "search" }).passages).toHaveLength(1);
  expect(wiki.files("goggles")).toEqual(["a.md", "b.md", "old/a.md"]);
  expect(wiki.files("goggles north")).toEqual(["a.md", "old/a.md"]);
  expect(wiki.files("goggles", { under: "old" })).toEqual(["old/a.md"]);
});

test("a hit says when its file has changed or gone, but not when it was only touched or is out of reach", async () => {
  const { wiki, corpus, folder } = await built({
    "same.txt": "heron one",
    "touched.txt": "heron two",
    "edited.txt": "heron six",
    "gone.txt": "heron ten",
  });
  const stale = (from = wiki) =>
    from
      .search("heron")
      .passages.flatMap((hit) => (hit.stale ? [hit.source] : []))
      .sort();
  fs.utimesSync(path.join(corpus, "touched.txt"), 1, 1);
  writeFiles(corpus, { "edited.txt": "heron sox" });
  fs.rmSync(path.join(corpus, "gone.txt"));
  expect(stale()).toEqual(["edited.txt", "gone.txt"]);
  fs.rmSync(corpus, { recursive: true });
  expect(stale(opening(folder))).toEqual([]);
});

describe("eval", () => {
  const wiki = freshPath();
  dreamwiki("build", folderWith(HANDBOOK), "--wiki", wiki);
  const evaluate = (text: string, ...flags: string[]) =>
    dreamwiki("eval", path.join(folderWith({ "q.jsonl": text }), "q.jsonl"), "--wiki", wiki, ...flags);
  const questions = [
    {
      question: "What fee does a chargeback carry?",
      gold: ["support/chargeback", "nowhere.md"],
      answer: "Fifteen  euros",
    },
    { question: "Who gets the alarm for a missing payout?", gold: "ledger/reconciliation.md", answer: "the king" },
    { question: "Is a refund free?", answer: "yes" },
  ];
  const lines = `\ufeff${questions.map((question) => JSON.stringify(question)).join("\r\n\r\n")}`;

  test("scores each mode, and warns of gold sources that do not exist", () => {
    const { stdout, stderr } = evaluate(lines, "--json");
    const { modes } = JSON.parse(stdout);
    expect(modes.map(({ mode }) => mode)).toEqual(["wiki", "search", "both"]);
    expect(modes[1]).toMatchObject({ recallAt5: 75, allAt5: 50, answerInContext: 50 });
    expect(stderr).toContain("lacks 1 gold source, such as nowhere.md");
    expect(evaluate(lines).stdout).toMatch(/\| search \| +75\.0 \| +75\.0 \| +50\.0 \| +50\.0 \| +\d+ \|/);
  });

  test("refuses a bad file with its line", () =>
    expect(evaluate('\n{"question": "a"}')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("line 2: it needs"),
    }));
});
