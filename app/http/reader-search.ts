import { Hono } from "hono";
import { z } from "zod";
import { isNarrowed, SEARCH_MODES, type SearchOptions } from "../../search/search-types.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Frame } from "../reader/addresses.js";
import { hitsOf, quickHits, withCompletions } from "../reader/search/hits.js";
import { type Answer, MOST_HITS, searchView } from "../reader/views/search.js";
import { SearchRefused } from "../search-pool/search-pool.js";
import { WikiUnavailable } from "../unpublished.js";
import { parametersOf, wholeNumber } from "./parameters.js";
import type { ReaderFrames } from "./reader-frames.js";

/** A form sends its empty fields too. */
const field = z
  .string()
  .transform((typed) => typed.trim() || undefined)
  .optional();
const searchParameters = z.object({
  q: field,
  under: field,
  since: field,
  until: field,
  type: field,
  author: field,
  mode: z.enum(SEARCH_MODES).optional(),
  limit: wholeNumber(1, MOST_HITS).optional(),
});

/** The view of results, and the list under the search box. Both are what `search` gives, in its order. */
export function searchRoutes(frames: ReaderFrames): Hono {
  const routes = new Hono();
  const ask = async (query: string, options: SearchOptions): Promise<{ frame: Frame; answer: Answer }> => {
    try {
      // A question half typed is no use of a page.
      const uncounted = { ...options, recordsUse: false };
      const { served } = frames;
      const wiki = await served.currentOrObstacle();
      const searched = wiki instanceof WikiUnavailable ? undefined : wiki.contents().snapshot;
      // The reader shows no source before there is a version, so a hit in a first build's draft would lead nowhere.
      const result =
        wiki instanceof WikiUnavailable
          ? served.searchNotes(query, uncounted, wiki)
          : await served.reader.search(query, uncounted);
      const frame = await frames.live();
      // Another version went live meanwhile, and the hits may name pages that it lacks.
      if (frame.site.snapshot !== searched) return ask(query, options);
      const hits = hitsOf(frame.site, result);
      const wantsAnyPage = options.mode !== "search" && !isNarrowed(options);
      return { frame, answer: { result, hits: wantsAnyPage ? withCompletions(hits, frame.site, query) : hits } };
    } catch (error) {
      // It is shown under the form, where a mistyped filter can be put right.
      if (error instanceof DreamwikiError && !(error instanceof SearchRefused))
        return { frame: await frames.live(), answer: { problem: error.message } };
      throw error;
    }
  };

  routes.get("/search", async (context) => {
    const asked = parametersOf(context, searchParameters);
    const { q, ...options } = asked;
    if (q === undefined) return context.html(searchView(await frames.live(), asked));
    const { frame, answer } = await ask(q, options);
    return context.html(searchView(frame, asked, answer));
  });
  routes.get("/data/hits.json", async (context) => {
    const { frame, answer } = await ask(context.req.query("q") ?? "", {});
    return context.json("hits" in answer ? quickHits(frame.site, frame.addresses, answer.hits) : []);
  });
  return routes;
}
