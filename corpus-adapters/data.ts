import type { CorpusAdapter } from "./adapter.js";
import { decodeText } from "./decode.js";

/** Data, markup and generated files: worth searching, but with no sentences to quote. */
export const dataAdapter: CorpusAdapter = {
  name: "data",
  extensions: [
    ".json .jsonc .json5 .jsonl .ndjson .geojson .ipynb .map .yaml .yml .toml .ini .cfg .conf .config .properties .env",
    ".xml .xsd .xsl .xslt .dtd .plist .svg .rss .atom .csproj .ui .dot .csv .tsv .dat .po .pot .pem .crt .rtf .ps .eps",
    ".lock .sum .mod .min.js .min.mjs .bundle.js .css .scss .sass .less .log .out .stdout .stderr .golden .snap",
    ".diff .patch .gitignore .gitattributes .gitmodules .dockerignore .npmignore .editorconfig .mailmap",
  ].flatMap((group) => group.split(" ")),
  capture: (bytes) => ({
    text: decodeText(bytes, (opening) => /^<\?xml[^>]{0,100}encoding=["']([\w-]+)/.exec(opening)?.[1]),
    markup: "plain",
    title: undefined,
    headings: [],
    paragraphs: [],
    links: [],
    symbols: [],
  }),
};
