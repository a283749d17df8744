import type { z } from "zod";
import { shortened } from "../../wiki/markdown-text.js";
import { nameKey } from "../../wiki/names.js";
import { uniqueBy } from "../../wiki/ordering.js";
import type { Claim, Page } from "../../wiki/page.js";
import { renderPage } from "../../wiki/render-page.js";
import type { Snapshot } from "../../wiki/snapshot.js";
import type { TaskResult, TaskSubject } from "../../wiki/task-table.js";
import { splitSentences } from "../extractive/sentences.js";
import { ClaimChecker } from "./claim-checker.js";
import { SUBMISSIONS } from "./roles.js";

export type Verdict = { result: TaskResult } | { problems: string[] };

type Subject<Kind> = Extract<TaskSubject, { kind: Kind }>;
type Submission<Kind extends keyof typeof SUBMISSIONS> = z.output<(typeof SUBMISSIONS)[Kind]>;

const MAX_DESCRIPTION_LENGTH = 220;

/** The one gate between any agent and the wiki. A result speaks only of its own task's pages, and every quote in it holds. */
export function checkSubmission(subject: TaskSubject, input: unknown, snapshot: Snapshot): Verdict {
  const parsed = SUBMISSIONS[subject.kind].safeParse(input);
  if (!parsed.success)
    return {
      problems: parsed.error.issues.map(({ path, message }) => `${path.join(".") || "submission"}: ${message}`),
    };
  const checker = new ClaimChecker(snapshot);
  const result = resultOf(subject, input, checker);
  return checker.problems.length > 0 ? { problems: checker.problems } : { result };
}

function resultOf(subject: TaskSubject, input: unknown, checker: ClaimChecker): TaskResult {
  switch (subject.kind) {
    case "plan":
      return checkPlan(subject, SUBMISSIONS.plan.parse(input), checker);
    case "write":
      return checkPage(subject, SUBMISSIONS.write.parse(input), checker);
    case "review":
      return checkReview(subject, SUBMISSIONS.review.parse(input), checker);
    case "merge":
      return { kind: "merge", pages: subject.pages, isSame: SUBMISSIONS.merge.parse(input).same };
    case "answer":
      return {
        kind: "answer",
        claims: SUBMISSIONS.answer.parse(input).answer.map((it, index) => checker.claim(it, `answer[${index}]`)),
      };
  }
}

function checkPlan(
  { area, pages }: Subject<"plan">,
  { add, rename, drop }: Submission<"plan">,
  checker: ClaimChecker,
): TaskResult {
  const { problems } = checker;
  checker.webAddresses([...add, ...rename.map(({ title }) => title)].join(" "), "titles");
  for (const page of [...rename.map((it) => it.page), ...drop]) {
    if (!pages.includes(page))
      problems.push(`${shortened(page, 80)} is not among this area's pages, and only those are yours to change`);
  }
  if (drop.length > Math.max(3, pages.length / 2)) problems.push("drop at most half of the area's pages");
  return { kind: "plan", area, add, rename, drop };
}

function checkPage(
  { frame, maxBytes }: Subject<"write">,
  submission: Submission<"write">,
  checker: ClaimChecker,
): TaskResult {
  const lead = submission.lead.map((claim, index) => checker.claim(claim, `lead[${index}]`, frame.name));
  const sections = submission.sections.map(({ heading, claims }, section) => ({
    heading,
    entries: claims.map((claim, index) => checker.claim(claim, `sections[${section}].claims[${index}]`, frame.name)),
  }));
  checker.webAddresses(sections.map(({ heading }) => heading).join(" "), "headings");
  checker.webAddresses(submission.aliases.join(" "), "aliases");
  const aliases = uniqueBy([frame.title, ...frame.aliases, ...submission.aliases], nameKey).slice(1);
  const page: Page = {
    ...frame,
    description: descriptionFrom(lead[0]),
    aliases,
    lead,
    sections: [...sections, ...frame.sections],
  };
  const excess = Buffer.byteLength(renderPage(page)) - maxBytes;
  if (excess > 0)
    checker.problems.push(`the page is ${excess} bytes over its limit; drop or shorten the least important claims`);

  const suggestions = submission.suggestions.map((suggestion, index) => {
    const place = `suggestions[${index}]`;
    const target = checker.suggestedPage(suggestion.page, place, frame.name) ?? "";
    return { page: target, claim: checker.claim(suggestion, place, target) };
  });
  return { kind: "write", page, suggestions, wanted: submission.wanted_pages };
}

/** A description has no citation of its own, so it is taken from a claim that has. */
function descriptionFrom(claim: Claim | undefined): string {
  const text = (claim?.text ?? "").replace(/\\(.)|\[\[(?:[^\]|]*\|)?|\]\]|\*\*|`/g, "$1");
  return shortened(text.slice(0, splitSentences({ text, marks: [] })[0]?.end), MAX_DESCRIPTION_LENGTH);
}

function checkReview(
  { page, claims }: Subject<"review">,
  submission: Submission<"review">,
  checker: ClaimChecker,
): TaskResult {
  if (submission.unsupported.some((number) => number > claims.length))
    checker.problems.push(`unsupported: the claims are numbered 1 to ${claims.length}`);
  const contradictions = submission.contradictions.map((it, index) => {
    const claim = checker.claim(it, `contradictions[${index}]`, page);
    if (new Set(it.evidence.map(({ quote }) => quote)).size < 2)
      checker.problems.push(`contradictions[${index}]: quote both sides`);
    return claim;
  });
  return {
    kind: "review",
    page,
    unsupported: claims.filter((_, index) => submission.unsupported.includes(index + 1)),
    contradictions,
  };
}
