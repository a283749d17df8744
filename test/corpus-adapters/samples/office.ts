import { strToU8, zipSync } from "fflate";

export function zip(files: Record<string, string | Uint8Array>): Uint8Array {
  const entries = Object.entries(files).map(([path, data]) => [path, typeof data === "string" ? strToU8(data) : data]);
  return zipSync(Object.fromEntries(entries), { mtime: "2020-01-01" });
}

export function relationships(targets: [type: string, target: string][]): string {
  const list = targets.map(([type, target], index) => {
    const mode = type === "hyperlink" ? ' TargetMode="External"' : "";
    return `<Relationship Id="r${index}" Type="http://example.com/${type}" Target="${target}"${mode}/>`;
  });
  return `<Relationships>${list.join("")}</Relationships>`;
}

export const run = (text: string): string => `<w:r><w:t>${text}</w:t></w:r>`;
export const paragraph = (text: string, properties = ""): string =>
  `<w:p><w:pPr>${properties}</w:pPr>${text.startsWith("<") ? text : run(text)}</w:p>`;

/** `parts` are those beside the document, by their paths under `word/`. */
export function docx(body: string, parts: Record<string, string> = {}): Uint8Array {
  return zip({
    "word/document.xml": `<w:document><w:body>${body}<w:sectPr/></w:body></w:document>`,
    ...Object.fromEntries(Object.entries(parts).map(([path, xml]) => [`word/${path}`, xml])),
  });
}

export function shape(texts: string[], placeholder?: string): string {
  const role = placeholder ? `<p:nvSpPr><p:nvPr><p:ph type="${placeholder}"/></p:nvPr></p:nvSpPr>` : "";
  return `<p:sp>${role}<p:txBody>${texts.map((text) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`).join("")}</p:txBody></p:sp>`;
}

/** The slides' parts are numbered backwards, as after a reordering. */
export function pptx(slides: string[], parts: Record<string, string> = {}): Uint8Array {
  const paths = slides.map((_, index) => `slides/slide${slides.length - index}.xml`);
  const ids = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="r${index}"/>`).join("");
  return zip({
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${ids}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relationships(paths.map((path) => ["slide", path])),
    ...Object.fromEntries(
      paths.map((path, index) => [`ppt/${path}`, `<p:sld><p:spTree>${slides[index]}</p:spTree></p:sld>`]),
    ),
    ...parts,
  });
}

export type Cell = string | number | { value: number; format: string } | { formula: string };

export function xlsx(sheets: Record<string, Cell[][]>): Uint8Array {
  const strings: string[] = [];
  const formats = ["General"];
  const cellXml = (cell: Cell, at: string): string => {
    if (typeof cell === "string") return cell && `<c r="${at}" t="s"><v>${strings.push(cell) - 1}</v></c>`;
    if (typeof cell === "number") return `<c r="${at}"><v>${cell}</v></c>`;
    if ("formula" in cell) return `<c r="${at}"><f>${cell.formula}</f></c>`;
    return `<c r="${at}" s="${formats.push(cell.format) - 1}"><v>${cell.value}</v></c>`;
  };
  const rowXml = (row: Cell[], index: number): string =>
    `<row r="${index + 1}">${row.map((cell, column) => cellXml(cell, String.fromCharCode(65 + column) + (index + 1))).join("")}</row>`;
  const parts = Object.values(sheets).map((rows, index) => [
    `xl/sheet${index}.xml`,
    `<worksheet><sheetData>${rows.map(rowXml).join("")}</sheetData></worksheet>`,
  ]);
  const names = Object.keys(sheets).map((name, index) => `<sheet name="${name}" r:id="r${index}"/>`);
  const patterns = formats.map((code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code}"/>`);
  const styles = formats.map((_, index) => `<xf numFmtId="${164 + index}"/>`);
  return zip({
    "xl/workbook.xml": `<workbook><sheets>${names.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships([
      ...parts.map(([path]): [string, string] => ["worksheet", `/${path}`]),
      ["sharedStrings", "sharedStrings.xml"],
      ["styles", "styles.xml"],
    ]),
    "xl/sharedStrings.xml": `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`,
    "xl/styles.xml": `<styleSheet><numFmts>${patterns.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(parts),
  });
}

export function epub(title: string, chapters: string[], parts: Record<string, string> = {}): Uint8Array {
  const items = chapters.map((_, index) => `<item id="c${index}" href="part%20${index}.xhtml"/>`).reverse();
  const spine = chapters.map((_, index) => `<itemref idref="c${index}"/>`);
  return zip({
    "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
    "book/content.opf": `<package><dc:title>${title}</dc:title><manifest>${items.join("")}</manifest><spine>${spine.join("")}</spine></package>`,
    ...Object.fromEntries(
      chapters.map((body, index) => [
        `book/part ${index}.xhtml`,
        `<html><head><title/></head><body>${body}</body></html>`,
      ]),
    ),
    ...parts,
  });
}
