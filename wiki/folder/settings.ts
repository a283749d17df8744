import path from "node:path";
import iconv from "iconv-lite";
import { findNodeAtLocation, type ParseError, parseTree } from "jsonc-parser";
import { z } from "zod";
import { DreamwikiError } from "../errors.js";
import { uniqueBy } from "../ordering.js";
import type { Table } from "../plan/brief.js";
import { countLineEnds } from "../text/markdown-text.js";
import { nameKey } from "../text/names.js";
import { isBlank, PLAIN_FILE_NAME, replaceFile, SETTINGS_COPY, SETTINGS_FILE, settingsText } from "./files.js";
import { templateFault } from "./url-template.js";

const roleSchema = z.enum(["planner", "writer", "dreamer", "answerer"]);
export type Role = z.infer<typeof roleSchema>;

const usd = z.number().nonnegative();
/** For a million tokens. Without a price of their own, cached tokens cost what input does. */
const priceSchema = z.strictObject({ input: usd, output: usd, cacheRead: usd.optional() });
export type Price = z.infer<typeof priceSchema>;

export interface Model {
  name: string;
  price: Price;
  /** What the whole call costs instead, when its prompt is over this many tokens. */
  longPrompt?: { overTokens: number; price: Price };
  takesEffort: boolean;
  /** Takes over a task that this one refuses. */
  fallback?: Model;
}

const text = z.string().trim().min(1);

/** A table page, as a user or a planner asks for it. */
export const tableSchema = z.strictObject({
  rows: z
    .union([
      z.strictObject({ sources: z.array(text).min(1) }),
      z.strictObject({ names: z.array(text.max(200)).min(1) }),
    ])
    .describe("A row for each source that these paths and globs select, or for each of these named things"),
  columns: z
    .array(z.union([text.max(60), z.strictObject({ name: text.max(60), ask: z.string().max(500).default("") })]))
    .min(1)
    .max(12)
    .describe("Each a name, or a name with what belongs in its cells. Code adds the first column, which names the row"),
  groupBy: z.array(text).default([]).describe("Columns with few values, by which code counts the rows"),
});

const embeddingsSchema = z.strictObject({
  /** A name on the Hugging Face hub, a folder that starts with `.` or `/`, or `endpoint:NAME`. */
  model: text.refine((model) => model !== "endpoint:", "needs the model's name, as endpoint:NAME"),
  /** How long one run may embed. */
  minutes: z.number().positive().optional(),
  /** What some models were trained to find before each text, such as `query: `. */
  queryPrefix: z.string().optional(),
  passagePrefix: z.string().optional(),
  pooling: z.enum(["mean", "cls"]).optional(),
});
export type EmbeddingSettings = z.infer<typeof embeddingsSchema>;

const settingsSchema = z.strictObject({
  title: z.string().min(1),
  /** A relative path starts at the wiki's folder. */
  roots: z.array(z.strictObject({ name: z.string().optional(), path: z.string() })),
  include: z.array(z.string().min(1)).default([]),
  exclude: z.array(z.string().min(1)).default([]),
  instructions: z.string().max(8000).optional(),
  sourcePages: z.boolean().optional(),
  tables: z.array(tableSchema.extend({ title: text.max(80) })).optional(),
  maxSizePercent: z.number().positive().default(25),
  maxPages: z.int().min(4).optional(),
  /** By a root's name, or "" for an unnamed one: where its files are on the web. */
  sourceUrls: z
    .record(
      z.string(),
      z.string().refine((url) => !templateFault(url), { error: ({ input }) => templateFault(String(input)) }),
    )
    .optional(),
  /** A file in the wiki's folder, with a group of synonyms on each line. */
  synonyms: z.string().regex(PLAIN_FILE_NAME, "must be the name of a file in the wiki's folder").optional(),
  /** By glob, or by a root's name: how many times their usual worth those sources have in search. */
  weights: z.record(z.string().min(1), z.number().positive().max(1000)).optional(),
  embeddings: embeddingsSchema.optional(),
  keepVersions: z.int().min(1).optional(),
  limits: z
    .partialRecord(
      z.enum(["fileMb", "expandedMb", "nesting", "secondsPerFile", "parsedCodeMb", "programMb"]),
      z.number().positive(),
    )
    .optional(),
  recordFields: z
    .strictObject({ id: z.string().optional(), title: z.string().optional(), text: z.array(z.string()).optional() })
    .optional(),
  /** By glob: the encoding of those text files, which is otherwise worked out from their bytes. */
  encodings: z
    .record(
      z.string().min(1),
      z
        .string()
        .refine((name): boolean => iconv.encodingExists(name), "is no known encoding; try windows-1252, koi8-r or gbk"),
    )
    .optional(),
  /** These two turn on programs that are known by name. No setting names one, or passes it anything but languages. */
  ocr: z
    .union([
      z.literal(false),
      z
        .string()
        .regex(
          /^[a-z]{3}(?:_[a-z]+)*(?:\+[a-z]{3}(?:_[a-z]+)*)*$/,
          "must be Tesseract's languages, such as eng or eng+deu",
        ),
    ])
    .optional(),
  libreOffice: z.boolean().optional(),
  readSecrets: z.boolean().optional(),
  /** For how many days a server keeps what it is asked. Without it, or with 0, it keeps nothing. */
  keepQuestionsDays: z.int().min(0).max(3650).optional(),
  /** File names alone. Code is run only when a command names it, never because a cloned file does. */
  adapters: z.array(z.string()).optional(),
  /** The files, folders and records that were purged, and are not read again. */
  purged: z.array(z.string().min(1)).optional(),
  /** By a purged path, fingerprints of what it held, so that it is known again when it moves. */
  purgedContent: z.record(z.string(), z.array(z.string())).optional(),
  /** The fingerprints of the texts that were purged, and are masked wherever they turn up. */
  purgedTexts: z.array(z.string().regex(/^\d+-\d+-[\da-f]+$/, "must be as purge --text wrote it")).optional(),
  models: z.partialRecord(roleSchema, z.string().min(1)).optional(),
  /** Takes over the tasks that a model refuses. With `false`, none does. */
  fallbackModel: z.union([z.string().min(1), z.literal(false)]).optional(),
  prices: z.record(z.string(), priceSchema).optional(),
});

/** The contents of `dreamwiki.json`, which people may edit. */
export type Settings = z.infer<typeof settingsSchema>;

/** Fills in the defaults. `origin` names where the values came from, and `json` is their text, for the error. */
export function parseSettings(values: unknown, origin: string, json = ""): Settings {
  const { data, error } = settingsSchema.safeParse(values);
  if (data) return data;
  const [issue] = error.issues;
  const fault = [origin, issue?.path.filter((key) => key !== "").join("."), issue?.message].filter(Boolean).join(": ");
  const tree = issue?.path.length ? parseTree(json) : undefined;
  const node = tree && findNodeAtLocation(tree, issue?.path as (string | number)[]);
  throw new DreamwikiError(fault + lineMark(json, node));
}

function lineMark(json: string, place: { offset: number } | undefined): string {
  return place ? ` (line ${1 + countLineEnds(json.slice(0, place.offset))})` : "";
}

export function readSettings(wikiFolder: string): Settings | undefined {
  const text = settingsText(wikiFolder);
  if (text === undefined) return undefined;
  const file = path.join(wikiFolder, SETTINGS_FILE);
  if (isBlank(text)) {
    throw new DreamwikiError(
      `${file} is empty and no copy is kept; restore it, or delete it and run "dreamwiki build CORPUS" with the same options as before`,
    );
  }
  try {
    return parseSettings(JSON.parse(text), file, text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // Whether Node's message has a line depends on its version and on the fault.
    const faults: ParseError[] = [];
    parseTree(text, faults, { disallowComments: true });
    const reason = error.message.replace(/ at position \d+.*$/, "");
    throw new DreamwikiError(`${file} is not valid JSON: ${reason}${lineMark(text, faults[0])}`);
  }
}

export function writeSettings(wikiFolder: string, settings: Settings): void {
  for (const file of [SETTINGS_FILE, SETTINGS_COPY])
    replaceFile(wikiFolder, file, `${JSON.stringify(settings, undefined, 2)}\n`);
}

export function toTable({ rows, columns, groupBy }: z.output<typeof tableSchema>): Table {
  return {
    rows: "names" in rows ? { names: uniqueBy(rows.names, nameKey) } : rows,
    columns: columns.map((column) => (typeof column === "string" ? { name: column, ask: "" } : column)),
    groupBy,
  };
}
