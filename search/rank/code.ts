import path from "node:path";
import { uniqueBy } from "../../wiki/ordering.js";
import { contentTerms } from "../../wiki/text/stop-words.js";
import { termsOf } from "../../wiki/text/terms.js";
import { subjectKey } from "../../wiki/text/words.js";
import type { PassageIndex } from "../index/passage-index.js";
import type { Candidate, SourcePassages } from "../retrieve/source-passages.js";
import { type Evidence, remembering, sharesOf } from "./signal.js";
import type { Signals } from "./weights.js";

const KEYWORDS = "def class func function fn struct interface type enum trait const define".split(" ");
/** A keyword and its name, after a Go method's receiver; or, as in C, Java and a class's methods, a name whose brackets a block follows. */
const DEFINITION = new RegExp(
  String.raw`\b(?:${KEYWORDS.join("|")})\*? +(?:\([^()\n]*\) *)?([A-Za-z_$][\w$]*)|^[ \t]*(?:[\w<>[\]*&:,]+ +){0,5}\*?(?!(?:if|for|while|switch|catch)\b)([A-Za-z_$][\w$]*) ?\([^;\n]{0,200}\)[^;=\n(]{0,60}\s\{`,
  "gm",
);
const IDENTIFIER = /[A-Za-z_$][\w$]*/g;
const LOOKS_LIKE_CODE = /[a-z\d][A-Z]|[A-Za-z\d]_|^_|^[A-Z]{2,}[a-z]{2}/;
/** A file in a question or in a stack trace, with its line if that follows. */
const FILE = /((?:[\w.@-]+[/\\])*[\w-][\w.-]*\.[A-Za-z]\w{0,4})\b(?:(?:", line |:|\()(\d+))?/g;
const ASKS_FOR = {
  test: /\btests?\b|\btest_|\bTest[A-Z]|\btesting\b|测试/,
  changelog: /\b(?:change ?log|releases?|version|added|removed|deprecated|since when)\b|\d\.\d/i,
  translation: /\b(?:translat|locale|i18n)/i,
};
const ABOUT_CODE =
  /\b(?:class|method|function|module|implement\w*|attribute|parameter|argument|variable|defined|returns?|calls?)\b/i;
const MAX_SOUGHT = 6;
const FOR_EACH_NAME = 4;
/** Fewer lines than this before a definition are its surroundings, such as its class or its imports. */
const MIN_LINES_SKIPPED = 20;
const MAX_FRAMES = 12;
/** A header that thousands include is no likelier an answer than one that this many do. */
const MANY_IMPORTERS = 200;

/** In a corpus with code: what a passage defines, which files the question names, and what each file is for. */
export const code: Evidence = ({ passages, matches, index }) => {
  const { query, ranker, scope, graph } = passages;
  const roleOf = ({ item }: Candidate): string => scope.kindOf(item.hash).role;
  const isCode = (candidate: Candidate): boolean => roleOf(candidate) === "code" || roleOf(candidate) === "test";
  const files = filesNamedIn(passages, index);
  if (!matches.some(isCode) && files.size === 0) return undefined;

  const identifiers = identifiersIn(query.text);
  const isAboutCode = identifiers.length > 0 || ABOUT_CODE.test(query.text);
  const purposeOf = (candidate: Candidate, definesAsked = false): Signals => {
    const role = roleOf(candidate);
    const isAskedFor = ASKS_FOR[role as keyof typeof ASKS_FOR]?.test(query.text) ?? false;
    return {
      test: Number(role === "test" && !isAskedFor && !definesAsked),
      sideline: Number(role !== "code" && role !== "test" && role !== "prose" && !isAskedFor),
    };
  };
  // Whoever asks a repository is asking about its code. Among many projects and their manuals, only their words show that.
  if (ranker.isLarge && !isAboutCode && files.size === 0) return { measure: () => purposeOf };

  const reached = new Map<Candidate, string | null>(
    Array.from(files, ([candidate, written]) => [candidate, `the path ${written}`]),
  );
  for (const name of identifiers.slice(0, MAX_SOUGHT)) {
    for (const candidate of likelyDefinitions(name, passages))
      if (!reached.has(candidate)) reached.set(candidate, `the definition of ${name}`);
  }
  // Where code is scarce among the matches, it is sought by itself.
  const wanted = ranker.isLarge && matches.filter(isCode).length >= matches.length / 4 ? 0 : matches.length / 2;
  for (const candidate of passages.search(wanted, [], (_, { hash }) => scope.kindOf(hash).role === "code"))
    if (!reached.has(candidate)) reached.set(candidate, null);

  const asked = new Set(query.terms);
  const unit = ranker.rarity(1);
  /** How much of the query a name spells, discounted for its other parts. */
  const spelt = remembering((name: string): number => {
    const all = [...contentTerms(name)];
    const parts = all.length > 2 && /[a-z][A-Z]/.test(name) ? all.slice(1) : all;
    const held = parts.filter((term) => asked.has(term));
    return (
      (held.reduce((sum, term) => sum + ranker.weight(term), 0) / unit) * (held.length / Math.max(1, parts.length)) ** 2
    );
  });
  const spaced = ` ${query.terms.join(" ")} `;
  const isNamed = remembering((name: string): boolean => {
    const parts = termsOf(name.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
    return identifiers.includes(name) || (parts.length > 1 && spaced.includes(` ${parts.join(" ")} `));
  });
  const importers = remembering((source: string) => Math.log(1 + graph.countLinksTo(source, MANY_IMPORTERS)));
  return {
    reached,
    startOf: (candidate) =>
      isCode(candidate) && !files.has(candidate) ? startOfDefinition(candidate, isNamed) : undefined,
    measure(pool) {
      const defined = new Map(pool.map((it) => [it, isCode(it) ? definitionsIn(it.item.passage.text) : []]));
      const definers = remembering(
        (name: string) =>
          new Set(pool.filter((it) => defined.get(it)?.includes(name)).map(({ item }) => item.hash)).size,
      );
      const spelling = sharesOf(pool, (it) => Math.max(0, ...(defined.get(it) ?? []).map(spelt)));
      const namedSources = new Set(Array.from(files.keys(), ({ item }) => item.source));
      return (candidate) => {
        const { source } = candidate.item;
        const role = roleOf(candidate);
        const own = [...new Set(defined.get(candidate))].filter(isNamed);
        const { name: stem, dir } = path.posix.parse(source);
        return {
          definition: Math.min(
            1.5,
            own.reduce((sum, name) => sum + 1 / definers(name), 0),
          ),
          definitionInWords: spelling.get(candidate),
          namedPath: Number(namedSources.has(source)) + Number(files.has(candidate)),
          fileName: isCode(candidate) ? spelt(stem) : 0,
          folderName: isCode(candidate) ? spelt(path.posix.basename(dir)) : 0,
          importers: role === "code" ? importers(source) / 5 : 0,
          ...purposeOf(candidate, own.length > 0),
          proseForCode: Number(isAboutCode && role === "prose"),
        };
      };
    },
  };
};

function likelyDefinitions(name: string, passages: SourcePassages): Candidate[] {
  const uses = (count: number): Candidate[] => passages.search(count, [[termsOf(name)]]);
  if (!passages.ranker.isLarge) {
    const declared = passages.search(FOR_EACH_NAME, [KEYWORDS.map((keyword) => termsOf(`${keyword} ${name}`))]);
    return declared.length > 0 ? declared : uses(FOR_EACH_NAME);
  }
  // A phrase for each keyword is slow in a large index. The graph has only a file's first symbols, so uses are read too.
  const known: Candidate[] = [];
  for (const { hash, passage } of passages.graph.definitionsOf(subjectKey(name))) {
    const candidate = passages.at({ hash, ordinal: passage });
    if (candidate && known.push(candidate) === FOR_EACH_NAME) break;
  }
  return [...known, ...uses(3 * FOR_EACH_NAME)];
}

/** The words that are written as code, by their form or by what stands around them. */
function identifiersIn(text: string): string[] {
  const found = Array.from(text.matchAll(IDENTIFIER), ({ 0: word, index }) => {
    const [before, after] = [
      text.slice(Math.max(0, index - 2), index),
      text.slice(index + word.length, index + word.length + 10),
    ];
    const isMarked =
      /`$|\w\.$/.test(before) ||
      /^(?:\(|`|\.\w)/.test(after) ||
      (/^[A-Z]/.test(word) && /^ (?:class|struct|type|interface)/.test(after));
    return (LOOKS_LIKE_CODE.test(word) || isMarked) && word.length > 2 && termsOf(word).length > 0 ? [word] : [];
  });
  return [...new Set(found.flat())];
}

function definitionsIn(text: string): string[] {
  return Array.from(text.matchAll(DEFINITION), ([, declared, name = declared ?? ""]) => name);
}

/** The line of the first definition that is asked for, or of the comments and decorators above it. */
function startOfDefinition({ item: { passage } }: Candidate, isNamed: (name: string) => boolean): number | undefined {
  const found = [...passage.text.matchAll(DEFINITION)].find(([, declared, name = declared ?? ""]) => isNamed(name));
  const above = found ? passage.text.slice(0, found.index).split("\n").slice(0, -1) : [];
  const skipped = 1 + above.findLastIndex((line) => !/^\s*(?:\/[/*]|[*#@])/.test(line));
  return skipped >= MIN_LINES_SKIPPED ? passage.startLine + skipped : undefined;
}

/** For each file that the query names, the passage at the line that it gives. A trace's paths may start above the corpus's root. */
function filesNamedIn(passages: SourcePassages, index: PassageIndex): Map<Candidate, string> {
  const frames = uniqueBy(passages.query.text.matchAll(FILE), ([whole]) => whole).slice(0, MAX_FRAMES);
  const found = frames.flatMap(([whole, written = "", line = "1"]) => {
    const wanted = written.split(/[/\\]/).reverse();
    const shared = (id: string): number => {
      const own = id.split("/").reverse();
      const differs = own.findIndex((part, at) => part !== wanted[at]);
      return differs < 0 ? own.length : differs;
    };
    const ids = termsOf(path.posix.parse(wanted[0] ?? "").name).flatMap((term) => index.fileNames.holding(term));
    const most = Math.max(1, ...ids.map(shared));
    const meant = [...new Set(ids)].filter((id) => shared(id) === most);
    return meant.length > 2
      ? []
      : meant.flatMap((id) => passages.atLine(id, Number(line)) ?? []).map((it): [Candidate, string] => [it, whole]);
  });
  return new Map(found);
}
