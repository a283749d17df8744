import { askedKey, type Feedback, readAsked, type Searched } from "../../wiki/asked/asked-log.js";
import { compareText } from "../../wiki/ordering.js";

/** All that was kept on one question. Where entries differ, the latest holds. */
export interface AskedQuestion {
  question: string;
  /** How many searches it had. */
  times: number;
  /** The day of the last search or feedback. */
  lastAsked: string;
  /** By the last feedback or, if there is none or the verdict has changed since, by the last verdict. */
  isMissed: boolean;
  coverage: string | null;
  missingWords: string[];
  /** How often agents said so. */
  helpful: number;
  unhelpful: number;
  /** Where agents say that the answer is, and what it is. */
  gold: string[];
  answer: string | null;
  comments: string[];
}

const MAX_COMMENTS = 3;

/** The missed ones first, and then the most asked. */
export function askedQuestions(wikiFolder: string): AskedQuestion[] {
  const byKey = new Map<string, AskedQuestion>();
  for (const entry of readAsked(wikiFolder, "served")) {
    const key = askedKey(entry.question);
    const known = { ...(byKey.get(key) ?? unasked(entry.question)), lastAsked: entry.at.slice(0, 10) };
    byKey.set(key, entry.type === "search" ? withSearch(known, entry) : withFeedback(known, entry));
  }
  return [...byKey.values()].sort(
    (a, b) => Number(b.isMissed) - Number(a.isMissed) || b.times - a.times || compareText(a.question, b.question),
  );
}

function unasked(question: string): AskedQuestion {
  const feedback = { helpful: 0, unhelpful: 0, gold: [], answer: null, comments: [] };
  return { question, times: 0, lastAsked: "", isMissed: false, coverage: null, missingWords: [], ...feedback };
}

function withSearch(known: AskedQuestion, { coverage, missingWords }: Searched): AskedQuestion {
  const counted = { ...known, times: known.times + 1 };
  if (coverage === undefined) return counted;
  // Feedback stands until the verdict changes, which means that the wiki has.
  const isJudged = known.helpful + known.unhelpful > 0 && [null, coverage].includes(known.coverage);
  return { ...counted, coverage, missingWords, isMissed: isJudged ? known.isMissed : coverage !== "covered" };
}

function withFeedback(known: AskedQuestion, { helpful, sources, answer, comment }: Feedback): AskedQuestion {
  return {
    ...known,
    isMissed: !helpful,
    helpful: known.helpful + Number(helpful),
    unhelpful: known.unhelpful + Number(!helpful),
    gold: sources.length > 0 ? sources : known.gold,
    answer: answer ?? known.answer,
    comments: comment ? [...new Set([...known.comments, comment])].slice(-MAX_COMMENTS) : known.comments,
  };
}
