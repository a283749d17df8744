/**
 * What each signal adds to the log-odds that a passage answers. A signal is mostly from 0 to 1.
 * `npm run bench:ranking -- --write` fits these; docs/benchmarks.md has the method, and what each is worth.
 */
export const WEIGHTS = {
  /** Its BM25 score, against the best one's. */
  match: 3.4,
  /** The share of the query's names and identifiers that it has. */
  names: 0.6,
  /** The share of the query's words that it has in the same inflection. */
  spelling: 2,
  /** How well its whole document matches. */
  documentMatch: 1.9,
  /** A long text matches more by chance, and takes more of the reader's room. */
  length: -0.6,

  /** In a large corpus: how often its document matches for its length, and how well its file's name or its title does. */
  recurrence: 1.5,
  documentName: 1.5,

  /** The chance that the question names its document. */
  namedDocument: 2,
  /** Takes back its match when a document is named, since that came from the words which name it. */
  namingWords: 3.4,
  /** Within that document: how well it matches the rest of the question, by its text and by a heading or a defined term. */
  place: 2.6,
  placeHeading: 1.8,

  /** It defines an identifier that the question has. */
  definition: 2,
  /** It defines one that the question spells in plain words. */
  definitionInWords: 1.7,
  /** The question or its stack trace names its file, and twice that for its line. */
  namedPath: 3,
  /** The question spells the name of its file of code, or of that file's folder. */
  fileName: 0.5,
  folderName: 1,
  /** How many files import it, as a logarithm. */
  importers: 1.9,
  /** It is a test, or else a changelog, a translation or data, and the question asks for none. */
  test: -0.5,
  sideline: -1.1,
  /** It is prose, and the question is about code. */
  proseForCode: -2.1,

  /** Its date lies in the period that the question names. */
  inPeriod: 3.1,
  /** Of the passages on the subject it is among the latest, or the first, as the question asks. */
  inOrder: 3.5,

  /** A matching section or row cites it: of an extractive page, and of a written one. */
  page: 1,
  writtenPage: 12,

  /** It is in the likely chains of linked passages: anywhere, among short entries, and among those from a name in the question. */
  chain: 0.7,
  chainEntries: 1.4,
  chainFromName: 30,

  /** With embeddings: how near it is in meaning to the question and, in a named document, to the rest of the question. */
  meaning: 6,
  placeMeaning: 2,
  /** Takes back its match when the question has no name, since meaning then tells more than words do. */
  meaningOverWords: 3.4,

  /** The logarithm of the weight that the user gave its source. */
  userWeight: 3,
  /** For each better passage of its source. */
  sameSource: -0.5,
};

export type Weights = typeof WEIGHTS;
export type SignalName = keyof Weights;
export type Signals = Partial<Record<SignalName, number | undefined>>;
