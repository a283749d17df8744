import { Hono } from "hono";
import { z } from "zod";
import { filtersSchema } from "../../agents/tools/search-tool.js";
import { SEARCH_MODES } from "../../search/search-types.js";
import { NotFound } from "../../wiki/read.js";
import { feedbackSchema, keepFeedback } from "../asked/feedback.js";
import { keepingQuestions } from "../asked/keep-questions.js";
import { notePages } from "../reader/site-page.js";
import type { ServedWiki } from "../served-wiki.js";
import { bodyOf, parametersOf, wholeNumber } from "./parameters.js";

const MAX_LINES = 5000;

const slice = { offset: wholeNumber(0).default(0), limit: wholeNumber(1, 10_000).default(1000) };
const query = { q: z.string({ error: "give the query as ?q=" }), ...filtersSchema.shape };

const searchParameters = z.strictObject({
  ...query,
  mode: z.enum(SEARCH_MODES).optional(),
  limit: wholeNumber(1, 100).optional(),
  explain: z.stringbool().optional(),
  maxTokens: wholeNumber(1, 100_000).optional(),
});
const filesParameters = z.strictObject({ ...query, ...slice });
const pagesParameters = z.strictObject(slice);
const symbolParameters = z.strictObject({ under: query.under });
const sourceParameters = z.strictObject({ startLine: wholeNumber(1).default(1), endLine: wholeNumber(1).optional() });

/** The JSON API. Its answers are the library's own, and all come from the store: no request names a file on disk. */
export function apiRoutes(served: ServedWiki): Hono {
  const api = new Hono();
  const reader = keepingQuestions(served);

  api.get("/search", async (context) => {
    const { q, ...options } = parametersOf(context, searchParameters);
    return context.json(await reader.search(q, options));
  });

  api.post("/feedback", async (context) => {
    await keepFeedback(served, await bodyOf(context, feedbackSchema));
    return context.json({ ok: true }, 201);
  });

  api.get("/files", async (context) => {
    const { q, offset, limit, ...filters } = parametersOf(context, filesParameters);
    const files = await reader.files(q, filters);
    return context.json({ total: files.length, offset, files: files.slice(offset, offset + limit) });
  });

  api.get("/pages", async (context) => {
    const { offset, limit } = parametersOf(context, pagesParameters);
    const wiki = await served.current();
    const all = wiki.contents().snapshot.pages();
    const pages = wiki
      .somePages(() => all.slice(offset, offset + limit))
      .map(({ name, type, title, aliases, author }) => ({ name, type, title, aliases, author }));
    return context.json({ total: all.length, offset, pages });
  });

  api.get("/pages/:name", async (context) => {
    const note = notePages(served.folder).find(({ name }) => name === context.req.param("name"));
    if (note) {
      const { name, type, title, aliases, author, markdown, links, citations } = note;
      return context.json({ name, type, title, aliases, author, markdown, links, citations });
    }
    const wiki = await served.current();
    // In brackets, a name is a page's even when a source has the same path.
    const { id } = wiki.read(`[[${context.req.param("name")}]]`);
    const [page] = wiki.somePages((snapshot) => [snapshot.page(id) ?? []].flat());
    if (!page) throw new NotFound(`no page is called ${id}`);
    return context.json(page);
  });

  api.get("/sources/:id{.+}", async (context) => {
    const { startLine, endLine = Number.POSITIVE_INFINITY } = parametersOf(context, sourceParameters);
    const range = { startLine, endLine: Math.min(endLine, startLine + MAX_LINES - 1) };
    const result = (await served.searchable()).read(context.req.param("id"), range);
    if (result.kind === "page") throw new NotFound(`${result.id} is a page; it is at /api/pages/${result.id}`);
    return context.json(result);
  });

  api.get("/links/:id{.+}", async (context) => context.json((await served.current()).links(context.req.param("id"))));

  api.get("/symbols/:name", async (context) =>
    context.json(
      (await served.searchable()).symbol(context.req.param("name"), parametersOf(context, symbolParameters)),
    ),
  );

  api.get("/status", async (context) => context.json((await served.current()).status()));

  return api;
}
