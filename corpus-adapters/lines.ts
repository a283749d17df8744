const TAB_WIDTH = 4;

/** The column of a line's first character that is not a space or a tab. */
export function indentOf(line: string): number {
  let column = 0;
  for (let index = 0; index < line.length; index++) {
    const character = line[index];
    if (character === " ") column++;
    else if (character === "\t") column += TAB_WIDTH - (column % TAB_WIDTH);
    else break;
  }
  return column;
}

/** Whether a trimmed line is one punctuation mark repeated, as under a heading or between sections. */
export function isRule(content: string): boolean {
  const mark = content[0];
  if (mark === undefined || content.length < 3 || !"=-~^*#+_\"'`.:".includes(mark)) return false;
  for (const character of content) if (character !== mark) return false;
  return true;
}

/** Gives underline styles their depths in order of first appearance, as reStructuredText does. */
export class UnderlineDepths {
  private readonly styles: string[] = [];

  depthOf(style: string): number {
    if (!this.styles.includes(style)) this.styles.push(style);
    return this.styles.indexOf(style) + 1;
  }
}
