import { bestFirst, groupBy } from "../../../wiki/ordering.js";
import { PHRASEBOOKS } from "../../../wiki/page/phrasebook.js";
import type { SourceBrief } from "../../../wiki/plan/brief.js";
import { BY_USER } from "../../../wiki/plan/brief.js";
import type { Finding, Matcher } from "../../../wiki/plan/matcher.js";
import type { Snapshot } from "../../../wiki/store/snapshot.js";
import { MATCHING_SCORE } from "../match/score.js";
import { fileTitle, type Naming, type Survey, subjectTitle } from "./plan-subjects.js";
import type { TopicsAndAreas } from "./planner.js";

/** What a page takes besides its quotes, and what a quote takes besides its words. */
const PAGE_FRAME_BYTES = 110;
const LISTING_BYTES = 30;
const CITATION_BYTES = 36;
const HEADING_BYTES = 20;
const SUMMARY_BYTES = { least: 500, most: 5000, step: 250 };

/** A page for every document, within `bytes` between them. `isCut` says that passages which match did not all fit. */
export function planSourcePages(
  plan: TopicsAndAreas,
  snapshot: Snapshot,
  matchers: Matcher[],
  survey: Survey,
  bytes: number,
  { previousNames, namer }: Naming,
): { briefs: SourceBrief[]; isCut: boolean } {
  const areas = plan.areasOfSources?.() ?? new Map<string, undefined>();
  const frames = [...snapshot.sources()].map((source) => {
    const title =
      matchers.length > 0
        ? fileTitle(source.id)
        : (snapshot.documents.profile(source.hash).title?.slice(0, 80) ?? fileTitle(source.id));
    const identity = `source:${source.id}`;
    const name =
      previousNames.get(identity) ??
      previousNames.get(`source:${snapshot.formerPathOf(source)}`) ??
      namer.claim(fileTitle(source.id), `${fileTitle(source.id)} source`);
    previousNames.delete(`source:${snapshot.formerPathOf(source)}`);
    return {
      kind: "source",
      name,
      identity,
      title,
      language: plan.language,
      parent: areas.get(source.id),
      askedBy: BY_USER,
      why: "--source-pages gives every document a page",
      source,
    } as const;
  });
  const frameBytes = ({ name, title, source, parent }: (typeof frames)[number]): number =>
    PAGE_FRAME_BYTES +
    Buffer.byteLength(`${title}${title}${source.id}${parent?.page}${parent?.label}`) +
    Buffer.byteLength(name) * (matchers.length > 0 ? 1 : 2) +
    matchers.length * (Buffer.byteLength(name) + LISTING_BYTES);
  const room = frames.reduce((left, frame) => left - frameBytes(frame), bytes);

  if (matchers.length === 0) {
    const briefs = frames.map((frame) => {
      const share = (room * snapshot.documents.profile(frame.source.hash).textBytes) / plan.textBytes;
      const stepped = SUMMARY_BYTES.step * Math.floor((share + frameBytes(frame) / 2) / SUMMARY_BYTES.step);
      return {
        ...frame,
        passages: undefined,
        maxBytes: Math.max(SUMMARY_BYTES.least, Math.min(SUMMARY_BYTES.most, stepped)),
      };
    });
    return { briefs, isCut: false };
  }
  const { chosen, isCut } = allot(survey, matchers, room);
  const briefs = frames.map((frame) => ({
    ...frame,
    passages: sectionsOf(chosen.get(frame.source.id) ?? [], matchers, plan),
    maxBytes: Number.MAX_SAFE_INTEGER,
  }));
  return { briefs, isCut };
}

/**
 * Spends the room on the best statements of the whole corpus. A document's first few count for more than its tenth,
 * so that every document is heard before any is heard in full. Its best match for each subject is kept whatever the room.
 */
function allot(survey: Survey, matchers: Matcher[], bytes: number): { chosen: Map<string, Finding[]>; isCut: boolean } {
  const candidates = survey.flatMap(({ source, findings }) =>
    [...groupBy(findings, ({ subject }) => subject).values()].flatMap((own) =>
      own.map((finding, rank) => ({
        id: source.id,
        finding,
        rank,
        isEssential: rank === 0 && finding.score >= MATCHING_SCORE,
      })),
    ),
  );
  const chosen = new Map<string, Finding[]>();
  let [room, isCut] = [bytes, false];
  for (const { id, finding, isEssential } of bestFirst(
    candidates,
    (it) => 100 * Number(it.isEssential) + it.finding.score / (1 + it.rank / 4) / (it.finding.bytes + 40) ** 0.1,
  )) {
    const own = chosen.get(id) ?? [];
    if (!isEssential && own.some(({ statement }) => statement === finding.statement)) continue;
    const heading = own.some(({ subject }) => subject === finding.subject)
      ? 0
      : HEADING_BYTES + (matchers[finding.subject]?.label.length ?? 0);
    room -= finding.bytes + CITATION_BYTES + heading;
    if (room >= 0 || isEssential) chosen.set(id, [...own, finding]);
    else isCut ||= finding.score >= MATCHING_SCORE;
  }
  return { chosen, isCut };
}

/** What matches stands under its subject. What is only near stands apart, unless it carries on a passage that matches. */
function sectionsOf(findings: Finding[], matchers: Matcher[], { language }: TopicsAndAreas): SourceBrief["passages"] {
  const isMatch = ({ score }: Finding): boolean => score >= MATCHING_SCORE;
  const belongs = (finding: Finding): boolean =>
    findings.some(
      (other) =>
        isMatch(other) && other.subject === finding.subject && Math.abs(other.statement - finding.statement) <= 1,
    );
  const section = (heading: string, members: Finding[]): NonNullable<SourceBrief["passages"]> =>
    members.length > 0
      ? [{ heading, statements: members.map(({ statement }) => statement).sort((a, b) => a - b) }]
      : [];
  return [
    ...matchers.flatMap((matcher, subject) =>
      section(
        subjectTitle(matcher),
        findings.filter((it) => it.subject === subject && belongs(it)),
      ),
    ),
    ...section(
      PHRASEBOOKS[language].possiblyRelated,
      findings.filter((it) => !belongs(it)),
    ),
  ];
}
