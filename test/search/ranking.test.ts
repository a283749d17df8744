import { describe, expect, test } from "vitest";
import { captureMarkdown } from "../../corpus-adapters/markdown.js";
import { roleOf } from "../../graph/role.js";
import { parseQuery } from "../../search/retrieve/query.js";
import { handIn } from "../core/writer.js";
import { built } from "../support/wikis.js";

const sourcesOf = ({ passages }) => [...new Set(passages.map(({ source }) => source))];

describe("a question that names a document", async () => {
  const filler = (party: string, count: number) =>
    Array.from(
      { length: count },
      (_, at) =>
        `${at + 2}. Schedule ${at}. ${`${party} shall keep the records of delivery number ${at} in good order. `.repeat(14)}`,
    ).join("\n\n");
  const contract = (a: string, b: string, months: string) =>
    `SUPPLY AGREEMENT\n\nThis agreement is made between ${a} and ${b}. ${a} sells and ${b} buys.\n\n${filler("The Supplier", 3)}\n\n9. Solicitation. Neither party may solicit the staff of the other for ${months} months. ${"This holds for agents too. ".repeat(20)}\n\n${filler("The Buyer", 2)}\n\nSigned for ${a}. Signed for ${b}. The agreement between ${a} and ${b} ends here.\n`;
  const { wiki } = await built({
    "one.txt": contract("Alder Freight", "Borel Hulls", "twelve"),
    "two.txt": contract("Corvin Mills", "Dunmore Steel", "six"),
    "three.txt": contract("Elgin Rope", "Farrow Paint", "nine"),
  });

  test.each([
    "In the agreement between Corvin Mills and Dunmore Steel, may staff be solicited?",
    "Consider the Dunmore Steel agreement; does the document state whether staff may be solicited?",
    "Can Corvin Mills solicit staff?",
  ])("%s gets its clause, and not the title page", (question) => {
    const [first] = wiki.search(question).passages;
    expect([first.source, first.text]).toEqual(["two.txt", expect.stringContaining("for six months")]);
  });

  test("one that names none is spread over the sources", () => {
    expect(sourcesOf(wiki.search("Which records of delivery are kept?", { limit: 4 }))).toHaveLength(3);
  });

  test("explain gives each signal's share, in the order of the hits", () => {
    const { passages } = wiki.search("Can Corvin Mills solicit staff?", { explain: true });
    const sums = passages.map(({ signals }) => Object.values(signals).reduce((sum, share) => sum + share, 0));
    expect(passages[0].signals).toMatchObject({ namedDocument: expect.any(Number), place: expect.any(Number) });
    expect(sums.every((sum, at) => at === 0 || sum <= sums[at - 1] + 0.1)).toBe(true);
    expect(wiki.search("solicit staff").passages[0]).not.toHaveProperty("signals");
  });
});

describe("code", async () => {
  const padding = Array.from({ length: 120 }, (_, at) => `def step_${at}(load):\n    return load + ${at}\n`).join("\n");
  const { wiki } = await built({
    "src/retry.py": `${padding}\ndef compute_backoff(attempt):\n    return 2 ** attempt\n`,
    "src/client.py":
      "from retry import compute_backoff\n\ndef send():\n    # compute_backoff is called, and compute_backoff again\n    compute_backoff(1)\n    compute_backoff(2)\n",
    "checks/waiting.py":
      "from retry import compute_backoff\n\ndef test_waits():\n    assert compute_backoff(1) == 2\n    assert compute_backoff(2) == 4\n",
    "NEWS.md":
      "# News\n\n## 1.2.0\n\nFixed compute_backoff.\n\n## 1.1.0\n\nChanged compute_backoff.\n\n## 1.0.0\n\nAdded compute_backoff.\n",
  });

  test.each(["compute_backoff", "How does compute_backoff work?", "Which function computes the backoff?"])(
    "%s finds the definition first, and tests and changelogs last",
    (query) => {
      const found = wiki.search(query);
      expect(found.passages[0].text).toMatch(/^def compute_backoff/);
      expect(sourcesOf(found).slice(0, 2)).toEqual(["src/retry.py", "src/client.py"]);
    },
  );

  test("a test is found when it is asked for", () => {
    expect(sourcesOf(wiki.search("What does test_waits assert?"))[0]).toBe("checks/waiting.py");
  });

  test("a stack trace leads to its line, whatever lies above the root", () => {
    const [first] = wiki.search(
      'Traceback: File "/srv/app/src/retry.py", line 361, in <module> OverflowError',
    ).passages;
    expect([first.source, first.startLine <= 361 && 361 <= first.endLine]).toEqual(["src/retry.py", true]);
  });

  test("so does one line of a trace, whose quoted path is no phrase to be found", () => {
    expect(sourcesOf(wiki.search('File "/srv/app/src/retry.py", line 361'))[0]).toBe("src/retry.py");
  });

  test("a role comes from what a file holds", () => {
    expect(wiki.files("compute_backoff", { type: "test" })).toEqual(["checks/waiting.py"]);
    expect(wiki.files("compute_backoff", { type: "changelog" })).toEqual(["NEWS.md"]);
    expect(
      roleOf(captureMarkdown("# Spec\n\n## 1.1.1 Scope\n\nIt is wide.\n\n## 1.1.2 Terms\n\n## 1.1.3 Limits\n")),
    ).toBe("prose");
  });
});

describe("ids and versions", async () => {
  const { wiki } = await built({
    "invoice.md": "Invoice 0412 was paid by ops. Ops thanked ops for 0412.\n",
    "ticket.md": "Ticket OPS-0412 is about a leak in the roof of the old boat shed by the river.\n",
    "a.md": "We shipped v4.7.2 on Monday.\n",
    "b.md": "They run 3.12.1 and 14.7.2 and 4.7.21.\n",
    "c.md": "We run 3.1.12.\n",
  });

  test.each(["search", "both"] as const)("are exact in %s", (mode) => {
    const found = (query: string) => sourcesOf(wiki.search(query, { mode }));
    expect(found("OPS-0412")[0]).toBe("ticket.md");
    expect([found("4.7.2"), found("v4.7.2"), found("3.1.12"), found("v3.1.12")]).toEqual([
      ["a.md"],
      ["a.md"],
      ["c.md"],
      ["c.md"],
    ]);
    expect(found("12.3.1")).toEqual([]);
  });
});

test("a written page leads to the lines that it cites, which have none of the question's words", async () => {
  const { wiki, folder, rebuild } = await built(
    {
      "log/march.md": "# March\n\nAlder Freight rang about the export, which stops at row ten thousand.\n",
      "log/april.md":
        "# April\n\nThe customers of the canteen had no complaints, and nor had the customers of the shop.\n",
      "export.md": "# Export\n\nThe export is a job that writes every order to a spreadsheet.\n",
    },
    { agent: "external" },
  );
  const markdown =
    "The export writes orders.[@export.md:3]\n\n## Complaints by customers\n\n- Alder Freight: the export stops early.[@log/march.md:3]\n";
  await handIn(folder, { page: "export" }, markdown);
  await rebuild();
  const question = "Which customers made complaints?";
  expect(wiki.search(question, { limit: 5 }).passages[0]).toMatchObject({
    source: "log/march.md",
    via: "the page export",
  });
  expect(sourcesOf(wiki.search(question, { mode: "search" }))).toEqual(["log/april.md"]);
});

test("a source that every row of a page cites comes after the one that the matching row alone cites", async () => {
  const hulls = Array.from({ length: 30 }, (_, at) => `H${at}`);
  const { wiki, folder, rebuild } = await built(
    {
      "staff.md": "# Staff\n\nIda Brandt is the inspector.\n",
      "export.md": "# Export\n\nThe export is a job that writes every order to a spreadsheet.\n",
      ...Object.fromEntries(
        hulls.map((hull) => [`log/${hull}.md`, `${hull} was looked over, and it took in water.\n`]),
      ),
    },
    { agent: "external" },
  );
  const rows = hulls.map(
    (hull) => `| Ida Brandt[@staff.md:3] | ${hull} ${hull === "H7" ? "leaks" : "is wet"}[@log/${hull}.md:1] |`,
  );
  await handIn(
    folder,
    { page: "export" },
    `The export writes orders.[@export.md:3]\n\n## Findings\n\n| By | What |\n| --- | --- |\n${rows.join("\n")}\n`,
  );
  await rebuild();
  expect(sourcesOf(wiki.search("Which hull leaks?", { limit: 5 })).slice(0, 2)).toEqual(["log/H7.md", "staff.md"]);
});

test("a question's names are its capitalised words and identifiers", () => {
  expect([...parseQuery("When do I ask Oslo about the slip_way?").names]).toEqual(parseQuery("Oslo slip_way").terms);
});

test("a question about a name in Chinese is matched without its asking words", () => {
  for (const question of ["什么是组件？", "组件是什么"])
    expect(parseQuery(question).terms).toEqual(parseQuery("组件").terms);
});
