import { EXTRACTIVE_AUTHOR } from "../../wiki/page.js";
import type { Brief, Draft, Host } from "../tasks.js";
import { writeArea } from "./write-area.js";
import { writeTopic } from "./write-topic.js";

/** Writes a page from quotes alone: free, offline, and the same every time. */
export async function writeExtractively(brief: Brief, host: Host): Promise<Draft | undefined> {
  const draft = brief.type === "topic" ? await writeTopic(brief, host) : await writeArea(brief, host);
  return draft && { author: EXTRACTIVE_AUTHOR, ...draft };
}
