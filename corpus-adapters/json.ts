import type { Capture } from "./adapter.js";
import { captureData } from "./data.js";
import { decodeText } from "./decode.js";
import { parseJson } from "./json-values.js";
import { captureTranscript, turnsOf } from "./transcript.js";

/** A saved conversation is rendered. Anything else, valid or not, keeps its own lines. */
export function capture(bytes: Uint8Array): Capture {
  const text = decodeText(bytes);
  const turns = text.includes('"role"') ? turnsOf(parseJson(text)) : undefined;
  return turns ? captureTranscript(turns) : captureJsonText(text);
}

/** Many writers escape every letter outside ASCII, which no search would find. */
export function captureJsonText(text: string): Capture {
  if (!text.includes("\\u")) return captureData(text);
  const readable = text.replace(/\\\\|\\u([\da-f]{4})/gi, (written, hex?: string) => {
    const code = Number.parseInt(hex ?? "0", 16);
    return code >= 0xa0 && code !== 0x2028 && code !== 0x2029 ? String.fromCharCode(code) : written;
  });
  return captureData(readable.toWellFormed());
}
