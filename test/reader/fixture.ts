import fs from "node:fs";
import path from "node:path";
import { parseDocument } from "htmlparser2";
import { note } from "../../app/notes.js";
import { HANDBOOK } from "../support/corpora.js";
import { writeFiles } from "../support/files.js";
import { built } from "../support/wikis.js";

export const HOSTILE = `<script>window.hacked=1</script><img src=x onerror="window.hacked=1"> [click](javascript:window.hacked=1)`;
export const ODD_SOURCE = `odd/100% "café" <b>#1?.md`;
export const REPOSITORY = "https://git.example/handbook/blob/main";

/** Two versions of a wiki, with a page for each source, a note, a page edited by hand, and markup wherever text goes. */
export async function readerWiki() {
  const wiki = await built(
    {
      ...HANDBOOK,
      [ODD_SOURCE]: `# Walrus \\<img src=x onerror=window.hacked=1\\>\n\nThe walrus is a mascot who signs every payout with \`${HOSTILE}\` in red ink.\n\n${HOSTILE}\n`,
      "ledger/log.md": "# Log\n\nThe log is the list of every entry that the ledger service has ever booked.\n",
      "long.txt": Array.from({ length: 4000 }, (_, line) => `Entry ${line + 1} of the long list.\n`).join(""),
      "photo.png": new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]),
    },
    { sourcePages: true, sourceUrls: { "": `${REPOSITORY}/{path}#L{start}-L{end}` } },
  );
  const { id: noteId } = await note({ wiki: wiki.folder, text: `Never rerun the zeppelin export. ${HOSTILE}` });
  writeFiles(wiki.corpus, {
    "billing/payout.md": HANDBOOK["billing/payout.md"].replace("two working", "five working"),
  });
  await wiki.rebuild();
  fs.appendFileSync(
    path.join(wiki.folder, "topics/ledger-service.md"),
    `\n## By hand\n\n${HOSTILE}\n\nSee [[nowhere]], [[Payout#Timing]], [this](../gone.md) and ![that](https://git.example/a.png).[^far][^past]\n\n` +
      "[^far]: `long.txt` lines 3500–3501\n[^past]: `long.txt` line 9000\n",
  );
  return { ...wiki, noteId };
}

type Parent = ReturnType<typeof parseDocument>;

export function elementsOf(html: string) {
  const walk = (nodes: Parent["children"]): { tag: string; attributes: Record<string, string> }[] =>
    nodes.flatMap((node) =>
      "attribs" in node ? [{ tag: node.name, attributes: node.attribs }, ...walk(node.children)] : [],
    );
  return walk(parseDocument(html).children);
}

/** Whatever in a document would run or load, apart from the reader's own assets. */
export function activeParts(html: string) {
  return elementsOf(html).filter(
    ({ tag, attributes }) =>
      ["img", "iframe", "style", "object"].includes(tag) ||
      (tag === "script" && !/^[./]+assets\/\w+\.js$/.test(attributes.src ?? "")) ||
      Object.keys(attributes).some((name) => /^on|^style$/.test(name)) ||
      /^\s*(?!https?:|mailto:)[\w\s]+:/i.test(attributes.href ?? ""),
  );
}
