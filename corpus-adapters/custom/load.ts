import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type Capture, type CorpusAdapter, UnreadableFile } from "../adapter.js";
import { fingerprint } from "../containers/record-names.js";
import { isObject } from "../json-values.js";
import { toCapture } from "./result.js";

/** What the default export of a user's adapter module may be. Every `CorpusAdapter` is one. */
export interface CustomAdapter {
  name: string;
  /** File name endings, such as ".rtf". */
  extensions: string[];
  /** A string is Markdown. So is `text` without a `markup`, and what is left out is found in it. */
  capture(bytes: Uint8Array): CustomCapture | Promise<CustomCapture>;
}

export type CustomCapture = string | (Pick<Capture, "text"> & Partial<Capture>);

/** A module that is no adapter. That is the fault of the settings, not of any file. */
export class InvalidAdapter extends Error {}

/** Imports and checks the modules at these absolute paths. Throws `InvalidAdapter`. */
export function loadAdapters(paths: string[]): Promise<CorpusAdapter[]> {
  return Promise.all(paths.map(loadAdapter));
}

/** A module is looked at again after this long, so that a process that outlives a build sees an edit. */
const FRESH_MS = 1000;
const loaded = new Map<string, { adapter: CorpusAdapter; at: number }>();

async function loadAdapter(path: string): Promise<CorpusAdapter> {
  const known = loaded.get(path);
  if (known && Date.now() - known.at < FRESH_MS) return known.adapter;
  try {
    const version = fingerprint(readFileSync(path));
    const module: { default?: unknown } = await import(`${pathToFileURL(path).href}?${version}`);
    const adapter = wrap(checked(module.default), version);
    loaded.set(path, { adapter, at: Date.now() });
    return adapter;
  } catch (error) {
    throw new InvalidAdapter(`The adapter ${path} cannot be used: ${messageOf(error)}`, { cause: error });
  }
}

function checked(exported: unknown): CustomAdapter {
  if (!isObject(exported)) throw new Error("its default export must be an object with name, extensions and capture");
  const { name, extensions, capture } = exported;
  if (typeof name !== "string" || name === "") throw new Error("its name must be a string that is not empty");
  const isEnding = (ending: unknown): boolean => typeof ending === "string" && /^\.[^/*]+$/.test(ending);
  if (!Array.isArray(extensions) || extensions.length === 0 || !extensions.every(isEnding)) {
    throw new Error('its extensions must list endings with their dots, such as [".rtf"]');
  }
  if (typeof capture !== "function") throw new Error("its capture must be a function that takes a file's bytes");
  return { name, extensions, capture: capture.bind(exported) };
}

function wrap({ name, extensions, capture }: CustomAdapter, version: string): CorpusAdapter {
  return {
    // With the module's version in the name, what an earlier one captured is not taken for this one's.
    name: `custom ${name} ${version}`,
    extensions: extensions.map((ending) => ending.toLowerCase()),
    async capture(bytes): Promise<Capture> {
      try {
        return await toCapture(await capture(bytes));
      } catch (error) {
        throw error instanceof UnreadableFile
          ? error
          : new UnreadableFile(`the ${name} adapter failed: ${messageOf(error)}`);
      }
    },
  };
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
