export interface FrontMatter {
  /** How many lines it takes, delimiters included; 0 when there is none. */
  lineCount: number;
  title: string | undefined;
  /** The line of a description that fits on one. */
  descriptionLine?: number;
}

const FIELD = /^(?:["']?[\w$.-][\w$. -]*["']?\s?[:=]|\[)/;
const DESCRIPTION_FIELD = /^description ?[:=] +["']?[^\s>|[{"']/;
const TITLE_FIELD = /^title ?[:=]/i;

/** Finds YAML or TOML front matter without parsing it, so that a syntax error there costs at most the title. */
export function readFrontMatter(lines: string[]): FrontMatter {
  const none = { lineCount: 0, title: undefined };
  const delimiter = lines[0]?.trimEnd();
  if (delimiter !== "---" && delimiter !== "+++") return none;
  const end = lines.findIndex((line, index) => index > 0 && [delimiter, "..."].includes(line.trimEnd()));
  if (end < 0) return none;

  const fields = lines.slice(1, end);
  // A document may also open with a horizontal rule and have another further down.
  const first = fields.find((line) => line.trim() !== "" && !line.startsWith("#"));
  if (first !== undefined && !FIELD.test(first)) return none;
  const title = fields.find((line) => TITLE_FIELD.test(line))?.replace(TITLE_FIELD, "");
  const description = fields.findIndex(
    (line, index) => DESCRIPTION_FIELD.test(line) && !/^\s+\S/.test(fields[index + 1] ?? ""),
  );
  return {
    lineCount: end + 1,
    title: title === undefined ? undefined : readScalar(title.trim()),
    descriptionLine: description < 0 ? undefined : description + 2,
  };
}

function readScalar(value: string): string | undefined {
  const quote = value[0];
  if (quote !== '"' && quote !== "'") return /^[^>|[{]/.test(value) ? value.split(" #")[0] : undefined;
  const end = value.lastIndexOf(quote);
  if (end === 0) return undefined;
  return value.slice(1, end).replaceAll(quote === '"' ? '\\"' : "''", quote);
}
