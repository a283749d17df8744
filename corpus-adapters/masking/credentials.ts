import { createRequire } from "node:module";

/** Something that must not be shown, and where it first stands. */
export interface Secret {
  kind: string;
  value: string;
  index: number;
}

export const URL_PASSWORD = "password in a URL";
export const CURL_PASSWORD = "password for curl";

/** One command up to the colon of `-u name:`, over continued lines too. */
const CURL_USER = String.raw`\bcurl(?:\.exe)?(?=\s)(?:[^\n|&]|(?<!&)&(?!&)|(?<=[\\^\x60]\r?)\n){0,1000}?\s(?:-[A-Za-z]{0,6}[uU]|--(?:proxy-)?user)[ \t=]{0,4}["']?[^\s:"']{0,100}:`;
/** In quotes it may have spaces. A name such as `API_TOKEN` stands for one. */
const CURL_VALUE = String.raw`["']?(?![A-Z]+(?:_[A-Z]+)+\b)((?<=[ =u]["'][^\s:"']{0,100}:|:["'])[^\n"']{3,200}(?=["'])|[^\s"'\x60]{3,200})`;

/** The part of secretlint's interface that its token rules use. */
interface LintRule {
  meta: { id: string };
  create(context: object, options: object): { file(source: { content: string; filePath: string }): void };
}

/** What one of secretlint's tokens starts with or holds. Its rules take 30 passes over a text, and this takes one. */
const LINT_HINT =
  /(?:ccess|CCESS)_?[Kk][Ee][Yy]|(?:npm|gsk|hf|lin_api|ntn|shp[a-z]{2}|gh[pousr]|github_pat|glc|glsa|ops|vc[piark]|dckr_pat|figd)_[\w+/-]{20}|xox[bpaor]-|xapp-|hooks\.slack\.com|T3BlbkFJ|sk-ant-|SG\.\w|glpat-|hv[sbr]\.|dapi[\dA-Fa-f]{32}/;

/** These need a file on disk, take a whole address for the secret, or would let a comment in the corpus switch masking off. */
export const UNUSED_LINT_RULES = /-(?:gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;

/** What secretlint's last release for Node 20 lacks. The first group is the secret. */
const OWN_RULES: [kind: string, hint: RegExp, pattern: RegExp][] = [
  [URL_PASSWORD, /:\/\/[^\s/:]{0,100}:[^\s/]{4,200}@/, /:\/\/[^\s/:"'<>]{0,100}:([^\s/"'<>]{4,200})@[\w[]/g],
  [CURL_PASSWORD, /curl(?:\.exe)?\s/, new RegExp(CURL_USER + CURL_VALUE, "g")],
  ["private key", /PRIVATE KEY/, /-BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-{5}\s*([\w+/=][\w+/=\s]{62,10000}[\w+/=])/g],
  ["stripe", /k_live_/, /\b([sr]k_live_[\dA-Za-z]{20,250})/g],
  ["google", /AIza/, /\b(AIza[\w-]{35})(?![\w-])/g],
  ["aws", /A[KS]IA/, /\b(A[KS]IA[A-Z2-7]{16})\b/g],
  ["api key", /sk-[\w-]{32}/, /(?<![\w-])(sk-(?=[\w-]{0,100}[\dA-Za-z]{20})[\w-]{32,300})/g],
  ["dreamwiki", /dreamwiki_/, /\bdreamwiki_[\w.-]{1,64}_([\da-f]{64})\b/g],
  ["web token", /eyJ/, /(?<![\w-])(eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000})/g],
];

/** A long random value that its label gives away, as in "the API key is …". */
const LABELLED =
  /(?:(?:api|access|secret|auth)[ _-]?key|secret|token|passw(?:or)?d|bearer)(?: is)?[ \t"'`*:=>]{1,8}([\w+/-]{20,300}={0,2})(?![\w+/(-]|\.\w)/gi;

const HINT = new RegExp([LINT_HINT, ...OWN_RULES.map(([, hint]) => hint)].map(({ source }) => source).join("|"));

const PLACEHOLDER =
  /example|x{6}|\*{3}|•|your[_-]|^[$%{<[]|^(?:my|the|some)?[_-]?(?:pass(?:w(?:or)?d)?|secret|token)$/i;

/** The API keys, tokens and passwords in a text. Most texts cost two passes and load nothing. */
export function findCredentials(text: string): Secret[] {
  const labelled = matchesOf("labelled secret", LABELLED, text).filter(({ value }) => looksRandom(value));
  const shaped = HINT.test(text)
    ? [...lint(text), ...OWN_RULES.flatMap(([kind, , pattern]) => matchesOf(kind, pattern, text))]
    : [];
  return [...shaped, ...labelled].filter(({ value }) => !PLACEHOLDER.test(value));
}

function matchesOf(kind: string, pattern: RegExp, text: string): Secret[] {
  return Array.from(text.matchAll(pattern), ({ 1: value = "", index }) => ({
    kind,
    value,
    index: text.indexOf(value, index),
  }));
}

/** Names and paths have a few digits in one place, and a random value has them all over. */
function looksRandom(value: string): boolean {
  return (value.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0) >= 3 && new Set(value).size >= 10;
}

/** Calls the rules itself: secretlint's runner is asynchronous, and keeps timings of every call for good. */
function lint(content: string): Secret[] {
  if (!LINT_HINT.test(content)) return [];
  const { rules }: { rules: LintRule[] } = createRequire(import.meta.url)(
    "@secretlint/secretlint-rule-preset-recommend",
  );
  const found: Secret[] = [];
  for (const rule of rules.filter(({ meta }) => !UNUSED_LINT_RULES.test(meta.id))) {
    const kind = rule.meta.id.replace(/^.*-rule-/, "");
    const context = {
      createTranslator: () => (_: string, fields: Record<string, string>) => fields,
      report({ message, range: [start, end] }: { message: Record<string, string>; range: [number, number] }) {
        // The rule for AWS reports where the key's label starts.
        const value = message.KEY ?? content.slice(start, end);
        found.push({ kind, value, index: content.indexOf(value, start) });
      },
    };
    rule.create(context, {}).file({ content, filePath: "" });
  }
  return found;
}
