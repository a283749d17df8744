import { type CorpusAdapter, UnreadableFile } from "../adapter.js";
import { packageReason } from "../refusals.js";
import { DOCUMENT_ADAPTERS } from "../registry.js";
import type { Opening, Part } from "./container.js";
import { type Member, ZipArchive } from "./zip-archive.js";

const { docx, pptx, xlsx, epub } = DOCUMENT_ADAPTERS;

/** Documents that are ZIP files inside, by a member that marks them. */
const PACKAGED: [marker: RegExp, adapter: CorpusAdapter][] = [
  [/^word\/document\d*\.xml$/i, docx],
  [/^ppt\/presentation\.xml$/i, pptx],
  [/^xl\/workbook\.xml$/i, xlsx],
  [/^META-INF\/container\.xml$/, epub],
];

/** What file managers and version control add, and a scan would not enter either. */
const CLUTTER = /(?:^|\/)(?:(?:__MACOSX|\.git|\.hg|\.svn|\.dreamwiki)\/|(?:\.DS_Store|Thumbs\.db)$)/;

/** The members of an archive, or the one document that an Office file or a book is, whatever its name. */
export async function* zipParts(bytes: Uint8Array, { name, allowance }: Opening): AsyncIterable<Part> {
  const expected = PACKAGED.find(([, { extensions }]) =>
    extensions.some((ending) => name.toLowerCase().endsWith(ending)),
  );
  const archive = await ZipArchive.open(bytes, expected ? `${expected[1].name.toUpperCase()} file` : "ZIP archive");
  const paths = archive.members.map(({ path }) => path);

  const adapter = PACKAGED.find(([marker]) => paths.some((path) => marker.test(path)))?.[1];
  const refusal = adapter ? undefined : packageReason(name, paths);
  if (refusal) throw new UnreadableFile(refusal);

  const members = archive.members.filter(({ path }) => !CLUTTER.test(path));
  allowance.spend(members.reduce((sum: number, { entry }: Member) => sum + entry.uncompressedSize, 0));
  if (adapter) return yield { kind: "document", record: undefined, adapter, bytes };
  for (const member of members) {
    yield { kind: "file", record: member.path, name: member.path, open: () => archive.read(member) };
  }
}
