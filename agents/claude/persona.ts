import { linksAround } from "../../graph/neighbours.js";
import { grep } from "../../search/explore/grep.js";
import { listFolder } from "../../search/explore/list-folder.js";
import { lookUpSymbol } from "../../search/explore/look-up-symbol.js";
import { readUserWords } from "../../search/retrieve/user-words.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Model } from "../../wiki/folder/settings.js";
import { read } from "../../wiki/read.js";
import type { Task } from "../../wiki/store/task-table.js";
import { kindNamed } from "../tasks/kinds.js";
import { paragraphs } from "../tasks/parts/prompt-parts.js";
import { instructionsFor } from "../tasks/task-kind.js";
import { readingTools } from "../tools/reading-tools.js";
import { proposalOf, showTool } from "../tools/show-tool.js";
import type { Tool } from "../tools/tool.js";
import { jsonSchemaOf } from "../tools/tool.js";
import type { WikiReader } from "../tools/wiki-reader.js";
import type { WikiView } from "../wiki-view.js";
import type { Persona } from "./conversation.js";
import { SUBMIT_TOOL } from "./conversation.js";

export function personaFor({ kind: name, input }: Task, model: Model, tools: Tool[], wiki: WikiView): Persona {
  const kind = kindNamed(name);
  const submit = {
    name: SUBMIT_TOOL,
    description: `Hand in your work, which ends the task. Code checks it, and lists any problems for you to mend. For example:\n${kind.example}`,
    inputSchema: jsonSchemaOf(kind.schema),
  };
  return {
    model,
    usualTurns: kind.effort.turns,
    instructions: paragraphs(instructionsFor(kind), kind.background?.(input, wiki)),
    tools: [...tools, submit].map(({ name: tool, description, inputSchema }) => ({
      name: tool,
      description,
      input_schema: inputSchema,
    })),
  };
}

/** The wiki as an agent's tools see it. A task may hide the pages, or the sources, to measure what they add. */
export function toolsFor({ kind: name, input }: Task, wiki: WikiView): Tool[] {
  const { snapshot, searcher, graph } = wiki;
  const kind = kindNamed(name);
  const mode = kind.searchMode?.(input) ?? "both";
  const assertAllowed = (what: string): void => {
    if (mode !== "both" && (mode === "wiki") !== (what === "page"))
      throw new DreamwikiError(`no ${what} can be read in this task`);
  };
  const allowed = <Answer>(what: string, answer: Answer): Answer => {
    assertAllowed(what);
    return answer;
  };
  const ofItsKind = <Answer extends { kind: string }>(answer: Answer): Answer => allowed(answer.kind, answer);
  const reader: WikiReader = {
    search: (query, options) =>
      searcher.search(query, mode === "both" ? options : { ...options, mode }, readUserWords(wiki.folder)),
    files: (query, filters) => searcher.files(query, filters),
    read: (id, options) => ofItsKind(read(snapshot, id, options)),
    links: (id) => ofItsKind(linksAround(graph, id)),
    grep: (pattern, options) => allowed(options.pages ? "page" : "source", grep(snapshot, pattern, options)),
    list: (folder) => allowed("source", listFolder(snapshot, folder)),
    symbol: (symbol, options) => allowed("source", lookUpSymbol(graph, symbol, options)),
    status: () => ({
      version: snapshot.version,
      publishedAt: "(in this run)",
      sources: [...snapshot.sources()].length,
      pages: snapshot.pages().length,
      skipped: snapshot.skipped(),
    }),
  };
  return [...readingTools(reader), ...(kind.searchMode ? [] : [showTool("show", (page) => proposalOf(page, wiki))])];
}
