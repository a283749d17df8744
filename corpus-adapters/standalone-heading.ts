import { UnderlineDepths } from "./lines.js";
import { isTitleCase, isTitleLike, readHeading } from "./plain-text/headings.js";

const MAX_LENGTH = 120;
const NUMBER = /^\d{1,2}(?:\.\d{1,3})*\.? /;
const DIVISION =
  /^(?:article|section|chapter|part|schedule|exhibit|annex|appendix) (?:[\dA-Z]|[\dIVX][\dIVX.]+)[.:]?$/i;
const HAN_DIVISION = /^第[一二三四五六七八九十百\d]+[章节節条條][^。；，]{0,30}$/;

/**
 * The depth of a block that is a heading although no style says so: it is numbered, in capitals or, if `standsOut`
 * by its type, worded like one.
 */
export function standaloneHeading(text: string, standsOut: boolean): number | undefined {
  if (text.length > MAX_LENGTH || text.startsWith("#")) return undefined;
  if (DIVISION.test(text) || HAN_DIVISION.test(text)) return 1;
  // A clause that opens with its name or leads into a list, a field of a form, or a lone "OR".
  const isClause =
    /\p{L}{2}\. .* \p{Ll}{4}|\p{Ll} \p{Ll}{2,}\b.*:$|\p{L}:\S/u.test(text) && !isTitleCase(text.replace(/:\S/, " x"));
  if (isClause || text.length < 4) return undefined;
  const depth = readHeading(text, "", new UnderlineDepths())?.depth;
  if (depth !== undefined || !standsOut) return depth;
  const number = NUMBER.exec(text)?.[0] ?? "";
  const name = text.slice(number.length);
  const isName = isTitleLike(name) || (name.endsWith(":") && isTitleCase(name) && isTitleLike(name.slice(0, -1)));
  return isName && /\p{L}{2}/u.test(name) ? (number.match(/\d+/g)?.length ?? 2) : undefined;
}
