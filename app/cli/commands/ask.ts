import type { Command } from "commander";
import type { ClaudeOptions } from "../../../pipeline/models/claude-options.js";
import { describeResult, describeVerdict, quotedName, quotedString } from "../../../search/describe-result.js";
import type { SearchResult, Verdict } from "../../../search/search-types.js";
import { readSourceUrls, withUrl } from "../../../wiki/folder/source-url.js";
import type { Claim } from "../../../wiki/page/page.js";
import type { OpenWiki } from "../../wiki.js";
import { type AgentFlags, addAgentFlags, claudeOptionsFrom } from "../agent-flags.js";
import { describeSpend, reportTrouble } from "../agent-summary.js";
import { addCommand, type CommonOptions, withWiki } from "../options.js";
import { print, printJson, warn } from "../terminal.js";

type Options = CommonOptions & AgentFlags & { anyway?: true };
type Asked = Verdict & { question: string };

const EVIDENCE_LIMITS = { limit: 4, maxTokens: 1500 };

export function addAskCommand(program: Command): void {
  const command = addCommand(
    program,
    "ask",
    "answer a question with checked citations; without a model, show the best evidence",
  )
    .argument("<question...>")
    .option("--anyway", "go on although the corpus does not seem to cover the question");
  addAgentFlags(command, ["extractive", "claude"]).action(async (words: string[], options: Options) => {
    const question = words.join(" ").trim();
    if (question === "") command.error("error: the question is empty");
    const claude = claudeOptionsFrom(options, command);
    const evidence = await withWiki(options, (wiki) => wiki.search(question, EVIDENCE_LIMITS));
    const asked = { question, coverage: evidence.coverage, missingWords: evidence.missingWords };
    if (evidence.coverage === "not covered" && !options.anyway) decline(asked, evidence, options);
    else if (claude) await askClaude(asked, options, claude);
    else showEvidence(asked, evidence, options);
  });
}

function decline(asked: Asked, evidence: SearchResult, options: Options): void {
  const hint = evidence.suggestion === undefined ? "" : ` Did you mean ${quotedString(evidence.suggestion)}?`;
  if (options.json) printJson({ ...asked, answer: null, evidence, spentUsd: 0 });
  else
    print(
      `The corpus does not seem to cover this.${hint} Try the words that it would use, or add --anyway.\n${describeVerdict(asked)}`,
    );
}

function showEvidence(asked: Asked, evidence: SearchResult, options: Options): void {
  if (options.json) printJson({ ...asked, answer: null, evidence, spentUsd: 0 });
  else
    print(
      `This is the best evidence, not an answer: no model was asked. For one, add --agent claude --budget 1.\n\n${describeResult(evidence)}`,
    );
}

async function askClaude(asked: Asked, options: Options, claude: ClaudeOptions): Promise<void> {
  // Loaded here so that the other commands start quickly.
  const [{ answerQuestions }, { interruptible }] = await Promise.all([
    import("../../../pipeline/models/answers.js"),
    import("../interruptible.js"),
  ]);
  const outcome = await interruptible(({ signal }) =>
    answerQuestions({ wiki: options.wiki, threads: 1, signal }, claude, [{ question: asked.question, mode: "both" }]),
  );
  if (!outcome) return;
  const { answers, tally } = outcome;
  const answered = answers[0]?.claims;
  const claims = answered && (await withWiki(options, (wiki) => withLinks(answered, wiki)));
  if (options.json) {
    const answer = claims?.map(({ text, evidence }) => ({ text, citations: evidence })) ?? null;
    printJson({ ...asked, answer, evidence: null, spentUsd: tally.spentUsd });
  } else {
    if (claims) print(describeAnswer(claims));
    warn(`Spent ${describeSpend(tally.spentUsd, tally.unconfirmedUsd)}.`);
  }
  reportTrouble(tally);
}

function withLinks(claims: Claim[], wiki: OpenWiki): Claim[] {
  const { store, snapshot } = wiki.contents();
  const urls = readSourceUrls(store.wikiFolder);
  return claims.map((claim) => ({ ...claim, evidence: claim.evidence.map((it) => withUrl(urls, it, snapshot)) }));
}

function describeAnswer(claims: Claim[]): string {
  if (claims.length === 0) return "The model found no answer in the corpus.";
  const places = (claim: Claim): string[] =>
    claim.evidence.map(
      ({ source, startLine, endLine, url }) => `${quotedName(source)}:${startLine}-${endLine}${url ? ` <${url}>` : ""}`,
    );
  return claims.map((claim) => `${claim.text}\n  (${[...new Set(places(claim))].join(", ")})`).join("\n\n");
}
