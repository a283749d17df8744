import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exactIdsIn } from "../../search/retrieve/exact-ids.js";
import { isInPeriod } from "../../search/retrieve/scope.js";
import { timeAskedBy } from "../../search/retrieve/time-wording.js";
import { parseSynonyms, readUserWords } from "../../search/retrieve/user-words.js";
import { folderWith, writeFiles } from "../support/files.js";
import { SHIPYARD } from "../support/shipyard.js";
import { built, dreamwiki } from "../support/wikis.js";

const { wiki, folder } = await built({
  ...SHIPYARD,
  "handbook.txt": "The slipway takes boats of up to forty tonnes.\n",
});
const sources = (query: string, options = {}) => [
  ...new Set(wiki.search(query, options).passages.map(({ source }) => source)),
];

describe("time", () => {
  test.each([
    ["What is the latest on the dry dock?", "minutes/2023-05-01.md"],
    ["When did the dry dock first come up?", "minutes/2019-03-04.md"],
    ["What was said about the dry dock in September 2021?", "minutes/2021-09-06.md"],
    ["What was said about the dry dock in 2020?", "minutes/2020-06-01.md"],
  ])("%s", (question, source) => expect(sources(question)[0]).toBe(source));

  test("a hit has its date, if it has one", () => {
    expect(wiki.search("riveting").passages[0].date).toBe("2024-01-08");
    expect(wiki.search("tonnes").passages[0]).not.toHaveProperty("date");
  });
});

describe("filters", () => {
  test.each([
    [{ since: "2021" }, ["2021-09-06", "2023-05-01"]],
    [{ until: "2020-06" }, ["2019-03-04", "2020-06-01"]],
    [{ since: "1 June 2020", until: "2020-06-01" }, ["2020-06-01"]],
  ])("%j", (filters, days) => {
    const expected = days.map((day) => `minutes/${day}.md`);
    for (const mode of ["both", "search"]) expect(sources("dry dock", { ...filters, mode }).sort()).toEqual(expected);
    expect(wiki.files("dry dock", filters)).toEqual(expected);
    expect(wiki.search("dry dock", filters).pages).toEqual([]);
  });

  test.each(["u102", "Omar Pike", "omar"])("an author by %s", (author) => {
    expect(sources("plating", { author })).toEqual(["reports/hull-b.md"]);
    expect(sources("KeelTrack", { author })).toHaveLength(3);
  });

  test.each(["txt", ".TXT", "*.txt, pdf"])("a type as %s", (type) =>
    expect(sources("slipway", { type })).toEqual(["handbook.txt"]),
  );

  test.each([
    [{ since: "3/4/2021" }, "could be either"],
    [{ until: "soon" }, "is no date"],
    [{ since: "2022", until: "2021" }, "is after"],
    [{ type: "a/b" }, "file endings"],
    [{ author: " " }, "author must be"],
  ])("%j is refused", (filters, message) => expect(() => wiki.search("dock", filters)).toThrow(message));

  test("the command takes them, and shows dates and signals", () => {
    const { stdout } = dreamwiki(
      "search",
      "dry dock",
      "--since",
      "2023",
      "--type",
      "record",
      "--explain",
      "--wiki",
      folder,
    );
    expect(stdout.match(/^minutes.*/gm)).toEqual([
      expect.stringMatching(/^minutes\/2023-05-01.md:\d+-\d+ .*\(2023-05-01\)$/),
    ]);
    expect(stdout).toMatch(/^Signals: .*match \+/m);
  });
});

describe("other names", () => {
  test("a former name finds what has only the present one, and says so", () => {
    const hit = wiki.search("WeldLog").passages.find(({ source }) => source.endsWith("04-01.md"));
    expect(hit.via).toBe("KeelTrack for WeldLog");
  });

  test("a person's name finds their id", () => {
    expect(sources("What did Omar Pike write?")).toContain("reports/hull-b.md");
  });

  test("a word that is in no source gets a suggestion, as the sources spell it", () => {
    expect(wiki.search("aprentice shceme").suggestion).toBe("apprentice scheme");
    expect(wiki.search("apprentice zzqqx")).not.toHaveProperty("suggestion");
  });

  test("a suggestion may have another ending, but is not a longer word whose stem is alike", () => {
    expect(wiki.search("neigbour").suggestion).toBe("neighbours");
    expect(wiki.search("insrect")).not.toHaveProperty("suggestion");
  });
});

test("the user's synonyms and weights hold at once, in either mode", () => {
  const file = path.join(folder, "dreamwiki.json");
  const original = readFileSync(file, "utf8");
  const set = (more: object) =>
    writeFiles(folder, { "dreamwiki.json": JSON.stringify({ ...JSON.parse(original), ...more }) });
  writeFiles(folder, { "words.csv": '\ufeff# ours\r\n\r\n"Launching Ramp";slipway\r\n' });
  for (const mode of ["both", "search"]) {
    set({ synonyms: "words.csv", weights: { minutes: 20 } });
    expect(sources("launching ramps", { mode }).slice(0, 2)).toEqual(["minutes/2023-05-01.md", "handbook.txt"]);
    set({ synonyms: "words.csv", weights: { "*.txt": 20 } });
    expect(sources("launching ramps", { mode })[0]).toBe("handbook.txt");
  }
  writeFiles(folder, { ".dreamwiki/last-settings.json": readFileSync(file, "utf8"), "dreamwiki.json": "\0\0" });
  expect(sources("launching ramps")[0]).toBe("handbook.txt");
  set({ synonyms: "../words.csv" });
  expect(wiki.search("dock").notice).toContain("a file in the wiki's folder");
  set({ synonyms: "gone.csv" });
  expect(wiki.search("dock").notice).toContain("gone.csv");
  set({});
});

const SEEDED = { seed: 18, numRuns: 200 };

test.each([
  ["Where does the QUIC work stand now?", 1, undefined],
  ["When did QUIC first come up?", -1, undefined],
  ["What was said about QUIC in March 2021?", 0, { since: "2021-03", until: "2021-03" }],
  ["What was said about QUIC since 2021?", 0, { since: "2021", until: undefined }],
  ["What was said about QUIC in Q4 2016?", 0, { since: "2016-10", until: "2016-12" }],
  ["What was said about QUIC before q1 of 2016?", 0, { since: undefined, until: "2016-03" }],
])("%s asks of time what it says", (question, order, period) => {
  expect(timeAskedBy(question)).toEqual({ order, period, subject: expect.stringContaining("QUIC") });
});

test("a version matches itself and no other", () => {
  const version = fc.array(fc.nat(13), { minLength: 3, maxLength: 3 }).map((parts) => parts.join("."));
  fc.assert(
    fc.property(version, version, (asked, written) => {
      const [{ pattern }] = exactIdsIn(`what broke in v${asked}?`);
      expect([pattern.test(`Release ${asked}.`), pattern.test(`see v${written}, too`)]).toEqual([
        true,
        asked === written,
      ]);
    }),
    SEEDED,
  );
});

test("a day lies in its own day, month and year", () => {
  const day = fc
    .date({ min: new Date("1990-01-01"), max: new Date("2090-01-01"), noInvalidDate: true })
    .map((it) => it.toISOString().slice(0, 10));
  fc.assert(
    fc.property(day, day, fc.constantFrom(4, 7, 10), (date, other, length) => {
      const period = other.slice(0, length);
      expect(isInPeriod({ date }, { since: period, until: period })).toBe(date.startsWith(period));
    }),
    SEEDED,
  );
});

test("synonyms are the same whatever parts them", () => {
  const groups = fc.array(fc.array(fc.stringMatching(/^[a-z]+( [a-z]+)?$/), { minLength: 2, maxLength: 4 }));
  fc.assert(
    fc.property(
      groups,
      fc.constantFrom(", ", ";", "\t", " = ", "，"),
      fc.constantFrom("\n", "\r\n", "\n\n"),
      (names, comma, lineEnd) => {
        expect(parseSynonyms(names.map((group) => group.join(comma)).join(lineEnd))).toEqual(names);
      },
    ),
    SEEDED,
  );
});

test("a file of synonyms may be UTF-16, and one that cannot be read is named", () => {
  const read = (bytes: Buffer) => {
    const folder = folderWith({ "dreamwiki.json": JSON.stringify({ synonyms: "words.txt" }) });
    writeFileSync(path.join(folder, "words.txt"), bytes);
    return readUserWords(folder);
  };
  expect(read(Buffer.from("\ufeffcongé, leave\r\n", "utf16le")).synonyms).toEqual([["congé", "leave"]]);
  expect(read(Buffer.from("congé, leave\n", "latin1")).problem).toContain("words.txt, must be saved as UTF-8");
});

test("no spelling is suggested that only stemming brings near", async () => {
  const { wiki: own } = await built({ "browsers.txt": "It runs in Safari.\n" });
  expect(own.search("salary").suggestion).toBeUndefined();
  expect(own.search("safarri").suggestion).toBe("safari");
});
