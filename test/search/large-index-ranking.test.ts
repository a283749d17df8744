import { expect, test } from "vitest";
import { built } from "../support/wikis.js";

/** A section of this length is a passage of its own. */
const section = (title: string, words: string) => `## ${title}\n\n${words} ${"~".repeat(500)}\n\n`;
const sections = (count: number, wordsOf: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => section("Entry", wordsOf(at))).join("");

test("among 50,000 passages, common words still count, and the document about a question beats its passing mentions", async () => {
  const { wiki } = await built({
    "log.md": sections(52_000, (at) => `harbour ${at % 2 ? "crew" : "ship"} w${at}`),
    ...Object.fromEntries(
      Array.from({ length: 60 }, (_, at) => [
        `notes/n${at}.md`,
        section("Day", `Ballast, ballast, ballast: northwestern n${at}.`),
      ]),
    ),
    "notes/whole.md": section("Day", "Ballast, ballast, ballast: the harbour crew."),
    "manual/ballast.md": `# Ballast\n\n${sections(6, (at) => `Step ${at} moves ballast ${"from one tank to the next ".repeat(4)}`)}`,
  });
  const first = (query: string, mode: "search" | "both") => wiki.search(query, { mode }).passages[0].source;
  expect(first("What is ballast?", "both")).toBe("manual/ballast.md");
  // That passage is behind sixty others by the rare word, and the only one with the common ones too.
  expect(first("harbour crew ballast", "search")).toBe("notes/whole.md");
  expect(wiki.search('"harbour crew" w51999', { mode: "search" }).passages[0].text).toContain("w51999");
  expect(wiki.search('"harbour ship" ballast', { mode: "search" }).passages[0].source).toBe("log.md");
}, 120_000);
