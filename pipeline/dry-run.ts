import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { WikiView } from "../agents/wiki-view.js";
import type { Scan } from "../corpus-adapters/scan.js";
import type { Storage } from "../search/index/indexes.js";
import { LOCK_FILE, NOTES_FOLDER, SETTINGS_FILE } from "../wiki/folder/files.js";
import { Store } from "../wiki/store/store.js";
import { storeEntries, storeFolder, temporaryFile } from "../wiki/store/store-files.js";
import type { BuildOptions, RefreshOptions } from "./build.js";
import { afterScanning, usableFolder } from "./build.js";
import { embeddingCost } from "./embed/embed.js";
import { makeVersion } from "./make-version.js";
import { resolveClaude } from "./models/claude-options.js";
import type { Estimate } from "./models/estimate.js";
import { estimateWork } from "./models/estimate.js";
import type { RunOptions } from "./options/run-options.js";
import { folderOf, resolveWorkers } from "./options/run-options.js";
import type { ResolvedCorpus } from "./options/settings.js";
import { resolveBuild, resolveRefresh } from "./options/settings.js";
import { asRun, recordedSettings } from "./run/open-run.js";
import { lockWiki } from "./run/open-storage.js";
import type { Workers } from "./run/workers.js";

/** What Claude agents would cost in a build. */
export async function estimateBuild(options: BuildOptions): Promise<Estimate> {
  return dryRun(options, resolveBuild(usableFolder(options), options.corpus, options));
}

export async function estimateRefresh(options: RefreshOptions): Promise<Estimate> {
  return dryRun(options, resolveRefresh(usableFolder(options), options.corpus, options));
}

export async function estimateDream(options: RunOptions): Promise<Estimate> {
  Store.assertExists(folderOf(options));
  return dryRun(options, undefined);
}

/** Does the free stages in a copy of the wiki, and prices the rest. The wiki itself is not touched. */
async function dryRun(options: RunOptions, resolved: ResolvedCorpus | undefined): Promise<Estimate> {
  const wikiFolder = folderOf(options);
  const settings = resolved?.settings ?? recordedSettings(wikiFolder);
  const claude = resolveClaude(
    typeof options.agent === "object" ? options.agent.claude : { budgetUsd: Number.POSITIVE_INFINITY },
    settings,
  );
  const estimate = async (storage: Storage, workers: Workers, scan?: Scan): Promise<Estimate> => {
    const corpus = scan && resolved && { scan, resolved };
    const { version } = await makeVersion(storage, workers, {
      settings,
      corpus,
      agents: undefined,
      publishAs: "live",
      skipsEmbedding: true,
    });
    const embedding = settings.embeddings && embeddingCost(storage, version, settings.embeddings);
    return { ...estimateWork(new WikiView(storage, version, settings), claude), ...(embedding && { embedding }) };
  };
  const copy = copyOfWiki(wikiFolder);
  try {
    const workers = resolveWorkers(options);
    if (resolved) return await afterScanning(wikiFolder, copy, workers, resolved, estimate);
    await workers.executor.prepare?.([]);
    return await asRun(new Store(copy), workers, estimate);
  } finally {
    fs.rmSync(copy, { recursive: true, force: true });
  }
}

/** Beside the store if there is one: that disk has room for it, and the next run clears what a killed one leaves there. */
function copyOfWiki(wikiFolder: string): string {
  const hasStore = fs.existsSync(storeFolder(wikiFolder));
  const lock = hasStore ? lockWiki(wikiFolder) : undefined;
  try {
    const copy = fs.mkdtempSync(hasStore ? `${temporaryFile(wikiFolder)}-` : path.join(os.tmpdir(), "dreamwiki-"));
    const stored = storeEntries(wikiFolder).filter((name) => /^format$|\.mdb$|\.sqlite(?:-wal)?$/.test(name));
    for (const name of [
      SETTINGS_FILE,
      LOCK_FILE,
      NOTES_FOLDER,
      ...stored.map((it) => path.relative(wikiFolder, path.join(storeFolder(wikiFolder), it))),
    ]) {
      const original = path.join(wikiFolder, name);
      if (fs.existsSync(original))
        fs.cpSync(original, path.join(copy, name), {
          recursive: true,
          dereference: true,
          mode: fs.constants.COPYFILE_FICLONE,
        });
    }
    return copy;
  } finally {
    lock?.close();
  }
}
