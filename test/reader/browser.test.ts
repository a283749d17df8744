import { afterAll, afterEach, beforeAll, describe, expect } from "vitest";
import { BROWSER, NO_BROWSER } from "../support/browser.js";
import { asking } from "./browser/asking.js";
import { reading } from "./browser/reading.js";
import { running } from "./browser/running.js";
import { openStage, type Stage } from "./browser/stage.js";

const isSkipped = !BROWSER && process.env.DREAMWIKI_REQUIRE_ALL_TESTS !== "1";
if (isSkipped) process.stderr.write(`Skipping the reader's browser tests: ${NO_BROWSER}.\n`);

describe.skipIf(isSkipped)("in a browser", () => {
  const stage = {} as Stage;
  beforeAll(async () => {
    Object.assign(stage, await openStage());
  });
  afterAll(() => stage.close?.());
  afterEach(() => expect(stage.takeComplaints()).toEqual([]));

  describe("asking", () => asking(stage));
  describe("reading", () => reading(stage));
  // These change the wikis, so they come last.
  describe("running", () => running(stage));
});
