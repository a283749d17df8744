import { describe, expect, test } from "vitest";
import { HANDBOOK, lookAlikes } from "../support/corpora.js";
import { built, topicNames } from "../support/wikis.js";

describe("structured docs", async () => {
  const { wiki } = await built({ ...HANDBOOK, "archive/copy/of/refund.md": HANDBOOK["support/refund.md"] });
  const page = wiki.read("settlement-window").text;

  test("the topics are the subjects, and no template heading", () => {
    expect(topicNames(wiki)).toEqual(
      expect.arrayContaining(["chargeback", "ledger-service", "payout", "refund", "settlement-window"]),
    );
    expect(topicNames(wiki).filter((name) => /see-also|changelog|rules|timing/.test(name))).toEqual([]);
  });

  test("a page opens with its definition, cited to the file's own lines", () => {
    expect(page).toContain(
      "# Settlement window\n\nA settlement window is the period in which captured payments are batched for",
    );
    expect(page).toContain("[^1]: `billing/settlement-window.md` lines 6–7");
  });

  test("it borrows its home's headings and joins other sources, with links", () => {
    expect(page).toContain("## Scheduling\n- Windows close at 17:00");
    expect(page).toContain("rejects entries dated inside a closed settlement window.");
    expect(page).toContain("[[ledger-service|Ledger service]]");
  });

  test.each(["However", "following command", "midnight", "owner: finance", "](payout.md)"])(
    "it leaves out %s",
    (text) => {
      expect(page).not.toContain(text);
    },
  );

  test("copies of a source are one piece of evidence", () => {
    expect(page.match(/deducted from the next one/g)).toHaveLength(1);
    expect(page).not.toContain("archive/");
  });

  test("areas follow the folders and open with their README", () => {
    const area = wiki.pages().find(({ type, title }) => type === "area" && title === "Billing");
    expect(area.markdown).toContain("Billing covers everything between a captured payment");
    expect(area.links).toEqual(expect.arrayContaining(["payout", "settlement-window"]));
  });
});

test("an everyday word holds one meaning", async () => {
  const { wiki } = await built({
    "session.md": "# session\n\nA session is the store of cookies and cache that a group of windows shares.\n",
    "proxy.md": "# Proxy\n\nEach `session` can be given a proxy of its own at run time.\n",
    "power.md": "# Power\n\nThe desktop session ends when the user logs out of the machine.\n",
  });
  expect(wiki.read("session").text).toContain("a proxy of its own");
  expect(wiki.read("session").text).not.toContain("logs out");
});

test("a flat folder of look-alikes is clustered, and a definition is credited to its own document", async () => {
  const { wiki } = await built(lookAlikes(36));
  const kindsByArea = wiki
    .pages()
    .filter(({ type }) => type === "area")
    .map(
      ({ markdown }) =>
        new Set(Array.from(markdown.matchAll(/`doc(\d+)\.md`/g), ([, number]) => Number(number) % 3)).size,
    );
  expect(kindsByArea).toEqual([1, 1, 1]);
  expect(topicNames(wiki)).not.toContain("abstract");
  expect(wiki.read("notice-period").text).toMatch(/\n\*\*Record 100\d\d\*\*: "Notice Period" means the \d+ days/);
});

test("code is explained by its doc comments, not its licence or its remarks", async () => {
  const licence = "// Copyright 2020 The Example Authors. All rights reserved.\n\n";
  const { wiki } = await built({
    "queue/ring.go": `${licence}package queue

// RingBuffer is a fixed-size queue that overwrites its oldest
// entry when it is full. It is safe for one reader and one writer.
type RingBuffer struct {
	// The RingBuffer head is advanced by the writer alone.
	head int
}
`,
    "queue/drain.go": `${licence}package queue

// Drainer empties a RingBuffer into a file once every second.
type Drainer struct{}
`,
  });
  const { text } = wiki.read("RingBuffer");
  expect(text).toContain("RingBuffer is a fixed-size queue that overwrites its oldest entry when it is full.");
  expect(text).toContain("empties a RingBuffer into a file");
  expect(text).not.toMatch(/Copyright|head is advanced|\/\//);
});

test("a Chinese corpus gets Chinese names, links and headings", async () => {
  const { wiki } = await built({
    "快照.md": "# 快照\n\n快照是一种在某一时刻保存下来的只读数据副本。\n",
    "备份策略.md":
      "# 备份策略\n\n备份策略是一套决定何时创建快照、保留多久的规则。\n\n快照在每天凌晨三点自动创建，并保留十四天。\n",
  });
  expect(wiki.read("快照").text).toMatch(/# 快照\n\n快照是一种.*\[\^1\]\n\n## 来自《备份策略》/);
  expect(wiki.read("备份策略").text).toContain("何时创建[[快照]]");
});

test("namesakes get a page each", async () => {
  const { wiki } = await built({
    "a.md": "# Mercury (planet)\n\nMercury is the smallest planet and the closest to the Sun.\n",
    "b.md": "# Mercury (element)\n\nMercury is a heavy metal that is liquid at room temperature.\n",
  });
  expect(topicNames(wiki)).toEqual(["mercury-element", "mercury-planet"]);
  expect(wiki.read("mercury-planet").text).not.toContain("metal");
});

test("markup in a source stays text on its page", async () => {
  const { wiki } = await built({
    "form.txt":
      "Pelican Form\n============\n\nThe pelican form is a page that accepts [[not a page]] and <img src=x> and #tags from all of its many visitors.\n",
  });
  expect(wiki.read("pelican-form").text).toContain("accepts \\[\\[not a page\\]\\] and \\<img src=x> and \\#tags");
  expect(wiki.check()).toEqual([]);
});

test("a manual's pages lead with their description, never with a caveat or a paragraph that all share", async () => {
  const manual = (name: string, description: string) =>
    `---\ntitle: tool-${name}\ndescription: "${description}"\n---\n\nNote: Workspaces are ignored by every command of the tool.\n\nScripts are run by tool-start and tool-stop unless they are switched off.\n\nThis command will ${name} whatever package is in the folder.\n`;
  const names = ["start", "stop", "pack", "link", "view", "edit"];
  const { wiki } = await built(
    Object.fromEntries(names.map((name) => [`${name}.md`, manual(name, `Make a package ${name}`)])),
  );
  const { text } = wiki.read("tool-stop");
  expect(text).toContain("# tool-stop\n\nMake a package stop[^1]\n\nThis command will stop whatever package");
  expect(text).not.toMatch(/Workspaces|switched off/);
  expect(wiki.check()).toEqual([]);
});

test("a comment on a file's first constant does not describe the file", async () => {
  const { wiki } = await built({
    "rate_limiter.ts": "/** The most requests that a client may send in one minute. */\nconst LIMIT = 60;\n",
  });
  expect(topicNames(wiki)).toEqual([]);
});
