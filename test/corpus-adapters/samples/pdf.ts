/** Courier's letters are 0.6 em wide, so a test can tell where a line ends. */
export interface Drawn {
  text: string;
  /** From the top of the page. */
  y: number;
  x?: number;
  size?: number;
}

/** An image that covers the page. */
export const SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q";

/** Lines under each other at ordinary spacing. An empty one leaves a gap. */
export function column(lines: string[], y = 100, x = 50): Drawn[] {
  return lines.map((text, index) => ({ text, x, y: y + index * 12 })).filter(({ text }) => text !== "");
}

/** A page is its text, or drawing operators as written. */
export function pdf(pages: (Drawn[] | string)[], trailer = ""): Uint8Array {
  const draw = ({ text, x = 50, y, size = 10 }: Drawn): string =>
    `BT /F ${size} Tf ${x} ${792 - y} Td (${text.replace(/[()\\]/g, "\\$&")}) Tj ET`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
    ...pages.flatMap((page, index) => {
      const content = typeof page === "string" ? page : page.map(draw).join("\n");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * index} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  const entries = objects.map((object, index) => {
    const entry = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${entries.join("")}`;
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, "latin1");
}
