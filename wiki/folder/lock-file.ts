import fs from "node:fs";
import path from "node:path";
import { z } from "zod";
import { contentHash } from "../content-hash.js";
import { DreamwikiError } from "../errors.js";
import { withdrawalsIn } from "../notes/withdrawals.js";
import { compareText } from "../ordering.js";
import { citationsOf, pageFile } from "../page/page.js";
import { pageNameSchema } from "../page/page-schemas.js";
import { TOPIC_GROUPS } from "../page/phrasebook.js";
import { citedPlace } from "../page/print-blocks.js";
import { choicesOf } from "../plan/choices.js";
import type { Matcher } from "../plan/matcher.js";
import type { Result, Seal } from "../store/result-table.js";
import { Snapshot } from "../store/snapshot.js";
import type { Store } from "../store/store.js";
import { STORE_FORMAT } from "../store/store-files.js";
import { LOCK_FILE, readFile, replaceFile } from "./files.js";

const CONFLICT_MARKER = /^(?:<{7}|\|{7}|={7}|>{7})(?: |\r?$)/;

const matcherSchema = z.object({
  label: z.string(),
  names: z.array(z.object({ words: z.array(z.array(z.string())), isNegated: z.boolean() })),
  falseFriends: z.array(z.string()),
  company: z.array(z.tuple([z.string(), z.number()])),
}) satisfies z.ZodType<Matcher>;

export const sealSchema = z.object({
  sources: z.array(z.string()),
  hints: z.array(z.string()),
  box: z.string(),
}) satisfies z.ZodType<Seal>;

const resultSchema = z.object({
  id: z.string().regex(/^[\da-f]{16}$/),
  type: z.string().regex(/^[a-z-]{1,40}$/),
  rank: z.int(),
  task: z.string().max(100),
  author: z.string(),
  replaces: z.array(z.string()),
  value: z.unknown(),
  sealed: sealSchema.optional(),
}) satisfies z.ZodType<Result>;

const choicesSchema = z.object({
  isPublished: z.boolean(),
  isComponent: z.boolean(),
  group: z.enum(TOPIC_GROUPS).optional(),
  parent: z.string().optional(),
  maxBytes: z.number(),
  lists: z.record(z.string(), z.array(z.string())),
});

const lineSchema = z.union([
  z.object({ format: z.int() }),
  z.object({ fileCounts: z.record(z.string(), z.number()) }),
  z.object({ subjects: z.string(), textBytes: z.number(), matchers: z.array(matcherSchema) }),
  z.object({
    name: pageNameSchema,
    identity: z.string().nullable(),
    favourite: z.number().optional(),
    citations: z.array(z.string()).optional(),
    choices: choicesSchema.optional(),
  }),
  z.object({ basis: z.string(), order: z.array(z.string()) }),
  resultSchema,
]);

export type LockLine = z.infer<typeof lineSchema>;

/**
 * Writes all that a store can be made again from, given the corpus: the names of a version's pages, and the results
 * that `shared` gives. Each line stands alone and their order means nothing, so two locks are merged by taking both.
 */
export function writeLockFile(store: Store, version: number, shared: () => Result[]): void {
  const { pages, plan } = store;
  const snapshot = new Snapshot(store, version);
  const names = new Set([...pages.hashes.entries(version), ...plan.briefs.entries(version)].map(([name]) => name));
  const withdrawals = withdrawalsIn(store.wikiFolder);
  const pageLines = [...names].sort().map((name) => {
    const page = snapshot.page(name);
    const brief = plan.briefs.get(name, version);
    const choices = brief && choicesOf(brief, pages.states.get(name, version)?.state === "accepted");
    return {
      ...(page && {
        file: pageFile(page),
        hash: contentHash(withdrawals.takeFrom(page).markdown),
        author: page.author,
      }),
      name,
      identity: brief?.identity ?? store.fact("inheritedNames")?.find((it) => it[1] === name)?.[0] ?? null,
      favourite: pages.favourites.get(name, version),
      citations: page && [...new Set(citationsOf(page).map(citedPlace))],
      choices: choices && { ...choices, identity: undefined },
    };
  });
  const { basis, briefs } = plan.read(version);
  const order = briefs.flatMap(({ kind, name }) => (kind === "topic" || kind === "area" ? [name] : []));
  const opening = [
    { format: STORE_FORMAT },
    { fileCounts: store.fact("fileCounts") ?? {} },
    plan.matchers(version) ?? [],
    basis === undefined ? [] : { basis, order },
  ].flat();
  // Under the store's write lock, so that no submission adds a line to the file that is being replaced.
  store.log.atomically(() => {
    const results = shared().sort((a, b) => compareText(a.id, b.id));
    replaceFile(store.wikiFolder, LOCK_FILE, linesOf([...opening, ...pageLines, ...results]));
  });
}

/** Puts results in the lock at once, so that they outlast a store that is deleted before its next run. */
export function appendToLockFile(wikiFolder: string, results: Result[]): void {
  const file = path.join(wikiFolder, LOCK_FILE);
  if (results.length > 0 && !fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
    fs.appendFileSync(file, `\n${linesOf(results)}`);
}

/**
 * The file may come from anyone's clone, and may hold both sides of a merge with git's markers between them.
 * A line that is not of this format is handed back in `others`, as JSON if it is that.
 */
export function readLockFile(wikiFolder: string): { lines: LockLine[]; others: unknown[] } {
  const texts = (readFile(wikiFolder, LOCK_FILE) ?? "").split("\n").map((text) => text.trim());
  const [lines, others]: [LockLine[], unknown[]] = [[], []];
  for (const text of new Set(texts.filter((it) => it !== "" && !CONFLICT_MARKER.test(it)))) {
    const value = jsonIn(text);
    const { data } = lineSchema.safeParse(value);
    if (data && "format" in data && data.format > STORE_FORMAT)
      throw new DreamwikiError(
        `${LOCK_FILE} has format ${data.format} and this release reads format ${STORE_FORMAT}; upgrade dreamwiki`,
      );
    if (data) lines.push(data);
    else others.push(value);
  }
  return { lines, others };
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function linesOf(values: unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}
