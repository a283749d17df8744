import { type Capture, UnreadableFile } from "./adapter.js";
import { captureEmbeddedText } from "./embedded-text.js";
import { fieldLines, isObject, type JsonObject } from "./json-values.js";
import type { ReadingOptions } from "./reading-options.js";
import { captureTranscript, turnsOf } from "./transcript.js";
import { CaptureWriter } from "./writer.js";

type RecordFields = ReadingOptions["recordFields"];

/** Most likely first, and matched in any case. */
const USUAL_NAMES = {
  id: ["id", "_id", "doc_id", "docid", "document_id", "uuid", "key", "slug", "url"],
  title: ["title", "subject", "headline", "name"],
  text: ["text", "content", "contents", "body", "page_content", "markdown", "passage", "abstract", "description"],
};
/** A string this long is running text, whatever its field is called. */
const PROSE_LENGTH = 200;

export function recordId(record: JsonObject, fields: RecordFields): string | undefined {
  const id = valueAt(record, fields.id ?? usualField(record, "id"));
  // MongoDB exports an id as `{"$oid": "…"}`.
  const [plain] = isObject(id) ? Object.values(id) : [id];
  return typeof plain === "string" || typeof plain === "number" ? String(plain).trim() || undefined : undefined;
}

/** Whether a record is a document in itself, rather than a row of a log or a table. */
export function isDocument(record: JsonObject, fields: RecordFields): boolean {
  const named = [fields.id, fields.title, ...(fields.text ?? [])];
  const usual = [usualField(record, "id"), usualField(record, "title"), usualField(record, "text")];
  if ([...named, ...usual].some((field) => valueAt(record, field) !== undefined)) return true;
  return turnsOf(record) !== undefined || Object.values(record).some(isProse);
}

/** The title, the text, and then the other fields, unless the settings say which fields are the text. */
export function captureRecord(record: JsonObject, fields: RecordFields): Capture {
  const turns = fields.text?.length ? undefined : turnsOf(record);
  if (turns) return captureTranscript(turns);

  const titleField = fields.title ?? usualField(record, "title");
  const title = fieldLines(valueAt(record, titleField)).join(" ");
  const named = fields.text?.length ? fields.text : undefined;
  if (named?.every((field) => valueAt(record, field) === undefined)) {
    const present = Object.keys(record).slice(0, 20).join(", ");
    throw new UnreadableFile(`the record has no field ${named.join(" or ")}, only ${present}: set recordFields.text`);
  }
  const textFields = named ?? Object.keys(record).filter((key) => key !== titleField && isText(key, record[key]));
  const texts = textFields.map((field) => captureEmbeddedText(paragraphsOf(valueAt(record, field))));

  const writer = new CaptureWriter();
  if (texts[0]?.headings[0]?.text !== title) writer.addHeading(1, title);
  for (const text of texts) writer.addCapture(text, title === "" || text.title === title ? 0 : 1);
  const idField = fields.id ?? usualField(record, "id");
  const shown = new Set([idField, titleField, ...textFields]);
  if (!named)
    writer.addLines(Object.keys(record).flatMap((key) => (shown.has(key) ? [] : fieldLines(record[key], key))));
  return writer.toCapture(
    title || texts[0]?.title,
    texts.some(({ markup }) => markup === "markdown") ? "markdown" : "plain",
  );
}

function usualField(record: JsonObject, role: keyof typeof USUAL_NAMES): string | undefined {
  const keys = Object.keys(record).filter((key) => record[key] !== null);
  for (const name of USUAL_NAMES[role]) {
    const key = keys.find((candidate) => candidate.toLowerCase() === name);
    if (key !== undefined) return key;
  }
  return undefined;
}

/** `field` is a key, or a path of keys joined by dots. */
function valueAt(record: JsonObject, field: string | undefined): unknown {
  if (field === undefined) return undefined;
  if (Object.hasOwn(record, field)) return record[field];
  const step = (value: unknown, key: string): unknown =>
    isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return field.split(".").reduce(step, record);
}

function isText(key: string, value: unknown): boolean {
  return USUAL_NAMES.text.includes(key.toLowerCase()) || isProse(value);
}

function isProse(value: unknown): boolean {
  return typeof value === "string" && value.length >= PROSE_LENGTH;
}

function paragraphsOf(value: unknown): string {
  return [value]
    .flat()
    .map((item) => fieldLines(item).join("\n"))
    .join("\n\n");
}
