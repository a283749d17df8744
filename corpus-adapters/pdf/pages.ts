import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import type { Run } from "./lines.js";

export type PdfDocument = Awaited<ReturnType<typeof getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<PdfDocument["getPage"]>>;

/** An image that covers this much of a page is the page. */
const SCAN_COVERAGE = 0.4;
/** Text that was turned into outlines takes a path for each letter or word; a border takes a few. */
const MIN_OUTLINE_PATHS = 100;

export function openPdf(bytes: Uint8Array): Promise<PdfDocument> {
  // PDF.js takes over the memory that it is given, and prints warnings to standard output unless told not to.
  return getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
}

export async function textRuns(page: PdfPage): Promise<Run[]> {
  const { items } = await page.getTextContent();
  return items.flatMap((item) => {
    if (!("str" in item) || item.str === "") return [];
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: number[] = item.transform;
    const angle = Math.atan2(b, a);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    // The skew of slanted type is no part of its height, and a scan's slight tilt is no turn.
    const size = Math.abs(d * cos - c * sin) || 1;
    const turn = Math.round(angle / (Math.PI / 2));
    const [along, across] = [Math.cos((turn * Math.PI) / 2), Math.sin((turn * Math.PI) / 2)];
    const [x, y] = [e * along + f * across, e * across - f * along];
    return [{ text: item.str, x, y, width: item.width, size, font: item.fontName, turn: (turn + 4) % 4 }];
  });
}

/** What was typed into a form is not part of its page's text. */
export async function formEntries(page: PdfPage): Promise<Run[]> {
  const fields: {
    fieldType?: string;
    fieldName?: string;
    alternativeText?: string;
    fieldValue?: unknown;
    rect: number[];
  }[] = await page.getAnnotations();
  return fields.flatMap(
    ({ fieldType, fieldName, alternativeText, fieldValue, rect: [left = 0, bottom = 0, right = 0] }) => {
      const value = [fieldValue ?? []].flat().join(", ");
      if (!fieldType || fieldType === "Sig" || value === "" || value === "Off") return [];
      const text = `${alternativeText || fieldName}: ${value}`;
      return [{ text, x: left, y: -bottom, width: right - left, size: 8, font: "form", turn: 0 }];
    },
  );
}

/** Whether a page with next to no text shows some all the same, as a picture. This decodes its images, so it is slow. */
export async function isPictured(page: PdfPage, hasText: boolean): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  const images = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const [left = 0, bottom = 0, right = 0, top = 0] = page.view;
  const saved: number[] = [];
  let [scale, covered, paths] = [1, 0, 0];
  for (const [index, operation] of fnArray.entries()) {
    if (operation === OPS.save) saved.push(scale);
    else if (operation === OPS.restore) scale = saved.pop() ?? 1;
    else if (operation === OPS.transform) {
      const [a, b, c, d] = argsArray[index];
      scale *= Math.abs(a * d - b * c);
    } else if (images.includes(operation)) covered += scale;
    else if (operation === OPS.constructPath) paths++;
    // Text was drawn and none came out: its font has no map to letters.
    else if (operation === OPS.setFont && !hasText && argsArray[index]?.[0] === "g_font_error") return true;
  }
  return (
    covered >= SCAN_COVERAGE * (right - left) * (top - bottom) ||
    (!hasText && (covered > 0 || paths >= MIN_OUTLINE_PATHS))
  );
}
