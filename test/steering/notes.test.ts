import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { note } from "../../app/index.js";
import { lessonsIn } from "../../wiki/notes/digest.js";
import { parseNote, renderNote } from "../../wiki/notes/note-file.js";
import { addNote, eraseFromNotes, misnamedNotes, readNotes, saveNote } from "../../wiki/notes/notebook.js";
import { submitting } from "../agents-at-work/scripted-model.js";
import { staged } from "../agents-at-work/stage.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, freshPath, writeFiles } from "../support/files.js";
import { built } from "../support/wikis.js";

const RECORD = "migrate failed: the seed step must run after the schema step";
const BACKWARDS = "Run the seed step before the schema step, or migrate fails.";
const CORRECTED = "Run the seed step after the schema step, or migrate fails.";
const transcriptOf = (turns: object[]) => turns.map((turn) => JSON.stringify(turn)).join("\n");
const TRANSCRIPT = transcriptOf([
  { role: "user", content: "Please set up the payout database." },
  { role: "assistant", content: "I will seed it first." },
  { role: "tool", content: RECORD },
  { role: "user", content: "Right, and never edit a migration once it has shipped." },
]);

const fileOf = (folder: string, id: string) => fs.readFileSync(path.join(folder, "notes", `${id}.md`), "utf8");

test("a dreamer corrects a backwards note from the transcript, and the original stays on record", async () => {
  const source = "sessions/monday.jsonl";
  const stage = await staged(({ kind }) => {
    if (kind === "note") return submitting({ verdict: "corrected", finding: `${CORRECTED}[@${source}:12]` });
    if (kind !== "lessons") return undefined;
    return submitting({
      lessons: [`Never edit a shipped migration.[@${source}:17]`],
    });
  });
  const corpus = { docs: stage.corpus, sessions: folderWith({ "monday.jsonl": TRANSCRIPT }) };
  const { id } = await note({ wiki: stage.folder, text: BACKWARDS });
  await stage.build({}, { corpus, agent: "extractive" });
  expect(fileOf(stage.folder, id)).toMatch(/Unverified note[\s\S]*may or may not agree[\s\S]*must run after/);
  const old = stage.wiki().read("memory").text;
  expect(old).toContain(BACKWARDS);

  await stage.build({}, { corpus });
  const [corrected, lesson] = readNotes(stage.folder);
  expect(corrected).toMatchObject({
    text: BACKWARDS,
    check: { verdict: "corrected", claim: { text: CORRECTED, evidence: [{ source, quote: RECORD }] } },
  });
  expect(lesson.check.claim.evidence[0].source).toBe(source);
  const memory = stage.wiki().read("memory").text;
  expect([CORRECTED, BACKWARDS, "Never edit a shipped"].map((text) => memory.includes(text))).toEqual([
    true,
    false,
    true,
  ]);
  expect((await stage.command(["read", "memory", "--at", "1"])).stdout.trim()).toBe(old.trim());
  stage.expectSound();

  const calls = stage.fake.requests.length;
  await stage.build({}, { corpus });
  expect(stage.fake.requests).toHaveLength(calls);
});

test("a confirmed note is checked again, once, against a newer transcript that bears on it", async () => {
  const [monday, friday] = ["sessions/monday.jsonl", "sessions/friday.jsonl"];
  const outdated = "Migrate now runs the seed step itself, after the schema step.";
  const stage = await staged(({ kind, prompt }) => {
    if (kind === "lessons") return submitting({ lessons: [] });
    if (kind !== "note") return undefined;
    return prompt.includes(friday)
      ? submitting({ verdict: "corrected", finding: `${outdated}[@${friday}:12]` })
      : submitting({ verdict: "confirmed", finding: `${CORRECTED}[@${monday}:12]` });
  });
  const corpus = { docs: stage.corpus, sessions: folderWith({ "monday.jsonl": TRANSCRIPT }) };
  const session = (asked: string, printed: string) =>
    transcriptOf([
      { role: "user", content: asked },
      { role: "assistant", content: "I will try." },
      { role: "tool", content: printed },
    ]);
  await note({ wiki: stage.folder, text: CORRECTED });
  await stage.build({}, { corpus });
  writeFiles(corpus.sessions, { "tuesday.jsonl": session("Water the plants.", "The ferns have been watered.") });
  await stage.build({}, { corpus });
  expect([readNotes(stage.folder)[0].check.verdict, stage.turns("note").length]).toEqual(["confirmed", 1]);

  const printed = "migrate: do not run the seed step; migrate runs it after the schema step, and fails if it has run";
  writeFiles(corpus.sessions, { "friday.jsonl": session("Set up the database again.", printed) });
  await stage.build({}, { corpus });
  expect(stage.turns("note").at(-1).prompt).toContain(RECORD);
  expect(readNotes(stage.folder)).toMatchObject([
    { text: CORRECTED, check: { verdict: "corrected", claim: { evidence: [{ source: friday, quote: printed }] } } },
  ]);
  expect(stage.wiki().read("memory").text).toContain(outdated);
  expect([(await stage.build({}, { corpus })).spentUsd, stage.turns("note").length]).toEqual([0, 2]);
  stage.expectSound();
});

test("notes that a dreamer finds to say the same become one, and stay so", async () => {
  const texts = [
    "Reconcile the statements before a holiday weekend.",
    "Ahead of a holiday weekend, statements need reconciling.",
  ];
  const finding = "Statements are compared nightly.[@ledger/reconciliation.md:3]";
  const stage = await staged(({ kind, prompt }) => {
    const [, other] = (!prompt.includes("checked before") && /^- (note-\S+) \|/m.exec(prompt)) || [];
    return kind === "note" ? submitting({ verdict: "confirmed", finding, same_as: other }) : undefined;
  });
  for (const text of texts) await note({ wiki: stage.folder, text });
  const listed = () =>
    stage
      .wiki()
      .read("memory")
      .text.match(/^.*holiday weekend.*$/gm);
  await stage.buildWithoutModel();
  expect(listed()).toHaveLength(2);

  await stage.build();
  const source = "ledger/reconciliation.md";
  writeFiles(stage.corpus, { [source]: `${HANDBOOK[source]}\nIt also runs on Sundays.\n` });
  await stage.build();
  expect(stage.turns("note")).toHaveLength(3);
  expect(listed()).toEqual([expect.stringContaining("×2")]);
  expect(
    readNotes(stage.folder)
      .map(({ text }) => text)
      .sort(),
  ).toEqual(texts.toSorted());
  stage.expectSound();
});

test("a user's preference is kept though no source bears it out, and a guess is not", async () => {
  const [wish, guess] = ["The user wants answers in British spelling.", "The office has a parrot."];
  const stage = await staged(({ kind, prompt }) =>
    kind === "note" ? submitting({ verdict: prompt.includes(`| ${wish}`) ? "preference" : "unsupported" }) : undefined,
  );
  for (const text of [wish, guess]) await note({ wiki: stage.folder, text });
  await stage.build();
  writeFiles(stage.corpus, { "support/style.md": "# Style\n\nAnswers to a user are in American spelling.\n" });
  await stage.build();
  const { text } = stage.wiki().read("memory");
  expect(text).toMatch(/preference.*British spelling/i);
  expect([text.includes("parrot"), stage.turns("note").length]).toEqual([false, 2]);
  stage.expectSound();
});

test("--evidence that names no such lines is refused, and lines that exist or plain words are not", async () => {
  const stage = await staged();
  await stage.buildWithoutModel();
  const { status, stderr } = await stage.command(["note", "Mind the fee.", "--evidence", "support/chargeback.md:5-6"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("no such lines; support/chargeback.md has 5 lines")]);
  const noting = (evidence: string) => note({ wiki: stage.folder, text: "Mind the fee.", evidence: [evidence] });
  for (const lines of ["0", "4-3", "6"])
    await expect(noting(`support/chargeback.md:${lines}`)).rejects.toThrow("no such lines");
  await expect(noting("support/nothing.md:1")).rejects.toThrow("names no source");
  expect(readNotes(stage.folder)).toEqual([]);

  writeFiles(stage.corpus, { "support/unbuilt.md": "Newer than the wiki.\n" });
  const fine = ["support/chargeback.md:3-5", "support/unbuilt.md:1", "npm test failed at 12:30", "10.0.0.1:80"];
  for (const evidence of fine) await noting(evidence);
  expect(
    readNotes(stage.folder)
      .flatMap(({ evidence }) => evidence)
      .sort(),
  ).toEqual(fine.toSorted());
});

test("a note is searchable at once, is filed under its topic, and can be replaced and retracted", async () => {
  const { folder, wiki, rebuild } = await built(HANDBOOK);
  const found = () => wiki.search("zebra payout").pages.filter(({ name }) => name.startsWith("note-"));
  const first = await note({ wiki: folder, text: "A payout to Zebra Bank needs a manual check." });
  expect(found()).toMatchObject([{ name: first.id, text: expect.stringMatching(/unverified/i) }]);
  await rebuild();
  expect(wiki.read("payout").text).toMatch(/Unverified: A payout to Zebra Bank/);

  const second = await note({ wiki: folder, text: "A payout to Zebra Bank needs two checks.", replaces: first.id });
  expect(found().map(({ name }) => name)).toEqual([second.id]);
  await note({ wiki: folder, text: "", retracts: second.id });
  await rebuild();
  expect([found(), wiki.read("payout").text.includes("Zebra"), wiki.check()]).toEqual([[], false, []]);
  expect(fileOf(folder, first.id)).toContain("needs a manual check");
});

test("a note that has half of a name comes after the page of that name", async () => {
  const { wiki, folder } = await built(HANDBOOK);
  const { name, title } = wiki.pages().find((page) => page.type === "topic" && page.title.split(" ").length === 2);
  const half = await note({ wiki: folder, text: `Nobody has looked at the ${title.split(" ")[1]} since spring.` });
  const whole = await note({ wiki: folder, text: `The ${title} is due for a rewrite.` });
  const names = wiki.search(`What is the ${title}?`).pages.map((page) => page.name);
  expect([names[0], names[1], names.at(-1)]).toEqual([whole.id, name, half.id]);
});

test("many processes write notes at once, during the first build", async () => {
  const stage = await staged();
  const texts = ["ants", "bees", "cows", "dogs"].map((word) => `Feed the ${word} at noon.`);
  const runs = await Promise.all([
    stage.command(["build", stage.corpus, "--threads", "1"]),
    ...texts.map((text) => stage.command(["note", text])),
  ]);
  expect(runs.filter(({ status }) => status !== 0)).toEqual([]);
  expect(
    readNotes(stage.folder)
      .map(({ text }) => text)
      .sort(),
  ).toEqual(texts);
  expect([...stage.wiki().log()].filter(({ type }) => type === "note-added")).toHaveLength(texts.length);
  expect(stage.wiki().check()).toEqual([]);
});

test.each([
  [{ text: " " }, "is empty"],
  [{ text: "x".repeat(2001) }, "the limit is 2000"],
  [{ text: "x", replaces: "../dreamwiki" }, "there is no note"],
])("a bad note is refused: %#", async (request, message) => {
  await expect(note({ wiki: freshPath(), ...request })).rejects.toThrow(message);
});

test("repeats are merged, and notes that say opposite things are not", () => {
  const texts = [
    BACKWARDS,
    `Always ${BACKWARDS}`,
    CORRECTED,
    "Run the schema step before the seed step, or migrate fails.",
  ];
  const lessons = lessonsIn(texts.map((text, n) => ({ id: `note-${n}`, notedAt: "", text, evidence: [] })));
  expect(lessons.map(({ repeats }) => repeats.length)).toEqual([1, 0, 0]);
});

test("any text survives its file, and stays text there", () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("\n---\n", "[[a]]", "<b>", "\r\n", "\nwithdrawnBy: x\n"),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.array(piece, { maxLength: 2 }), (pieces, evidence) => {
      const written = { id: "note-1", notedAt: "2026-01-01", text: pieces.join(""), evidence };
      expect(parseNote("note-1", renderNote(written))).toEqual(written);
      expect(renderNote({ ...written, evidence: [] })).not.toMatch(/(?<!\\)(?:\[\[a|<b>)/);
    }),
    { seed: 8, numRuns: 200 },
  );
});

test("an edited note says only what its author wrote, and a purge leaves it and names it", () => {
  const folder = folderWith({ "notes/my tips.md": "Not read.", ".dreamwiki/.gitignore": "*" });
  fs.writeFileSync(path.join(folder, "notes/tips.md"), "\ufeffOil it weekly.\r\n", "utf16le");
  const nearest = { source: "keys.md", startLine: 1, endLine: 1, quote: "The code is hunterzebra." };
  const added = addNote(folder, { text: "Set _code_ slowly.", evidence: ["keys.md:1"] });
  saveNote(folder, { ...added, drawnBy: "a model", check: { verdict: "unjudged", nearest } });
  const edited = fileOf(folder, added.id).replace("\\_ slowly", "\\_ quickly");
  fs.writeFileSync(path.join(folder, "notes", `${added.id}.md`), edited);

  expect(readNotes(folder).map(({ text }) => text)).toEqual(["Oil it weekly.", "Set _code_ quickly."]);
  expect(misnamedNotes(folder)).toEqual(["notes/my tips.md"]);
  expect(eraseFromNotes(folder, (source) => source === "keys.md")).toEqual([`notes/${added.id}.md`]);
  expect(fileOf(folder, added.id)).toBe(edited);
});
