import { expect, test } from "vitest";
import { HANDBOOK } from "../support/corpora.js";
import { visibleFiles, writeFiles } from "../support/files.js";
import { topicNames } from "../support/wikis.js";
import { apiError, calling, claim, model, OWN_WORDS, pageFor, submitting } from "./scripted-model.js";
import { staged, TOPICS, WRITER } from "./stage.js";

const UNRELATED = { "ledger/notes.csv": "coffee,tea\n" };

test("the planner adds, renames and drops pages, and a build without a model keeps to that", async () => {
  const plans = {
    billing: { add: ["Merchant", "Unicorn"], rename: [{ page: "payout", title: "Merchant payout" }] },
    support: { drop: ["chargeback"] },
  };
  const stage = await staged(({ kind, subject }) => (kind === "plan" ? submitting(plans[subject] ?? {}) : undefined));
  await stage.buildWithoutModel();
  expect((await stage.build()).agents).toMatchObject({ failed: [], remaining: [] });

  const expectPlanKept = () => {
    expect(topicNames(stage.wiki())).toEqual(["ledger-service", "merchant", "payout", "refund", "settlement-window"]);
    expect(stage.pagesBy(WRITER)).toEqual(topicNames(stage.wiki()));
    expect(stage.page("payout")).toMatchObject({ title: "Merchant payout", aliases: ["Payout"] });
    expect(stage.page("billing").links).toContain("merchant");
    expect(visibleFiles(stage.folder)["topics/chargeback.md"]).toBeUndefined();
    stage.expectSound();
  };
  expectPlanKept();
  expect(stage.turns("write", "chargeback")).toEqual([]);
  writeFiles(stage.corpus, UNRELATED);
  expect((await stage.buildWithoutModel()).version).toBe(3);
  expectPlanKept();
});

test("the dreamer removes unsupported claims and records contradictions, and suggestions are filed", async () => {
  const contradiction = {
    text: "One passage has windows close at five, and another at midnight.",
    evidence: ["Windows close at 17:00", "Settlement windows closed at midnight"].map((quote) => ({
      source: "billing/settlement-window.md",
      quote,
    })),
  };
  const reviews = {
    payout: { unsupported: [2] },
    chargeback: { unsupported: [1] },
    "settlement-window": { contradictions: [contradiction] },
  };
  const suggestion = claim("Each is tied to its payment.", "support/refund.md", "links each refund to the payment");
  const stage = await staged((turn) => {
    if (turn.kind === "review") return submitting(reviews[turn.subject] ?? {});
    if (turn.subject !== "ledger-service" || turn.turn === 0) return undefined;
    return submitting({ ...pageFor(turn), suggestions: [{ ...suggestion, page: "refund" }] });
  });
  expect((await stage.build()).agents).toMatchObject({ failed: [], remaining: [] });
  expect(stage.turns("review", "payout")[0].prompt).toContain("two working days");

  const expectVerdictsKept = () => {
    expect(stage.page("payout").markdown).toContain(OWN_WORDS);
    expect(stage.page("payout").markdown).not.toContain("two working days");
    // Without its definition, a page goes back to the extractive one.
    expect(stage.pagesBy("extractive")).toEqual(["chargeback"]);
    expect(stage.page("settlement-window").markdown).toContain(contradiction.text);
    expect(stage.page("settlement-window").citations.slice(-2)).toMatchObject(contradiction.evidence);
    expect(stage.page("refund").markdown).toContain(suggestion.text);
    stage.expectSound();
  };
  expectVerdictsKept();
  writeFiles(stage.corpus, UNRELATED);
  expect(await stage.build()).toMatchObject({ version: 2, spentUsd: 0 });
  expectVerdictsKept();
});

test.for([true, false])("the dreamer's verdict on a doubtful merge is followed, and bought once: %s", async (same) => {
  const stage = await staged((turn) => {
    if (turn.kind === "merge") return submitting({ same });
    const isAliased = turn.kind === "write" && turn.subject === "refund" && turn.turn > 0;
    return isAliased ? submitting({ ...pageFor(turn), aliases: ["Chargeback"] }) : undefined;
  });
  const expectVerdictKept = () => {
    expect(stage.turns("merge")).toHaveLength(1);
    expect(topicNames(stage.wiki())).toHaveLength(TOPICS.length - Number(same));
    const { markdown } = stage.page("chargeback") ?? stage.page("refund");
    expect(markdown.includes("is a reversal") && markdown.includes("is the return")).toBe(same);
    stage.expectSound();
  };
  await stage.build();
  expectVerdictKept();
  writeFiles(stage.corpus, UNRELATED);
  expect(await stage.build()).toMatchObject({ version: 2, spentUsd: 0 });
  expectVerdictKept();
});

test("a review that was left half done starts again if its page's claims have changed", async () => {
  const stage = await staged(({ kind, subject, turn }) => {
    if (kind !== "review" || subject !== "refund") return undefined;
    return turn === 0 ? calling("search", { query: "refund" }) : apiError(402, "billing_error", "Payment is needed.");
  });
  await stage.build();
  const source = "support/refund.md";
  writeFiles(stage.corpus, { [source]: HANDBOOK[source].replace("is deducted from the next one", "is invoiced") });
  stage.fake.script = model();
  await stage.build();
  const reviews = stage.turns("review", "refund");
  expect([reviews[0], reviews.at(-1)].map(({ prompt }) => prompt.includes("is deducted"))).toEqual([true, false]);
  expect(reviews.at(-1).turn).toBe(0);
});
