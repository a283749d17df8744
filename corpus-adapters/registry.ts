import type { CorpusAdapter } from "./adapter.js";
import { dataAdapter } from "./data.js";
import { htmlAdapter } from "./html.js";
import { markdownAdapter } from "./markdown.js";
import { plainTextAdapter } from "./plain-text.js";
import { rstAdapter } from "./rst.js";
import { sourceCodeAdapters } from "./source-code.js";

export const ADAPTERS: CorpusAdapter[] = [
  markdownAdapter,
  rstAdapter,
  htmlAdapter,
  plainTextAdapter,
  dataAdapter,
  ...sourceCodeAdapters,
];

const BY_ENDING = new Map(ADAPTERS.flatMap((adapter) => adapter.extensions.map((ending) => [ending, adapter])));

/** Files known by name, alone or before an ending that says nothing (`Dockerfile.dev`), and the ending they stand for. */
const WELL_KNOWN_NAMES: [name: RegExp, ending: string][] = [
  [/^(?:(?:gnu)?makefile|kbuild|kconfig|dockerfile|containerfile|justfile|procfile|codeowners)(?:\.|$)/, ".mk"],
  [/^(?:gemfile|rakefile|vagrantfile|podfile|brewfile)$/, ".rb"],
  [/^(?:sconstruct|sconscript|build\.bazel)$/, ".py"],
  [/^jenkinsfile$/, ".groovy"],
  [/^\.(?:bashrc|zshrc|profile|bash_profile)$/, ".sh"],
  [/(?:^|_)defconfig$/, ".config"],
];

const INTERPRETERS: [command: RegExp, ending: string][] = [
  [/python|\buv\b/, ".py"],
  [/\b(?:node|deno|bun|tsx)\b/, ".js"],
  [/ruby/, ".rb"],
  [/\b(?:ba|da|k|z)?sh\b/, ".sh"],
  [/^#! ?\//, ".pl"],
];

/** Chooses by the longest known ending, then by a well-known name or a shebang. Anything else is plain text. */
export function adapterFor(fileName: string, bytes: Uint8Array): CorpusAdapter {
  const name = fileName.slice(fileName.lastIndexOf("/") + 1).toLowerCase();
  return BY_ENDING.get(knownEnding(name) ?? impliedEnding(name, bytes) ?? "") ?? plainTextAdapter;
}

function knownEnding(name: string): string | undefined {
  if (name === "cmakelists.txt") return ".cmake";
  for (let dot = name.indexOf("."); dot >= 0; dot = name.indexOf(".", dot + 1)) {
    if (BY_ENDING.has(name.slice(dot))) return name.slice(dot);
  }
  return undefined;
}

function impliedEnding(name: string, bytes: Uint8Array): string | undefined {
  const byName = WELL_KNOWN_NAMES.find(([pattern]) => pattern.test(name));
  if (byName) return byName[1];
  const [firstLine = ""] = String.fromCharCode(...bytes.subarray(0, 100)).split("\n");
  return firstLine.startsWith("#!") ? INTERPRETERS.find(([command]) => command.test(firstLine))?.[1] : undefined;
}
