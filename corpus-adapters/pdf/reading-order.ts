import type { Line } from "./lines.js";

/** Ordering compares every block with every other, and a page with more of them is a map or a diagram. */
const MAX_BLOCKS = 300;
/** In ems. */
const MAX_STEP = 2;

interface Block {
  lines: Line[];
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/**
 * Keeps the order in which a page draws its lines, which follows columns and table cells as the author meant them,
 * but moves a block ahead of those straight under it: headers, boxes and captions are often drawn last.
 */
export function inReadingOrder(lines: Line[]): Line[] {
  const blocks = blocksOf(lines);
  if (blocks.length > MAX_BLOCKS) return lines;
  const ordered = new Set<Block>();
  const place = (block: Block): void => {
    if (ordered.has(block)) return;
    for (const other of blocks) if (isAbove(other, block)) place(other);
    ordered.add(block);
  };
  for (const block of blocks) place(block);
  return [...ordered].flatMap((block) => block.lines);
}

function blocksOf(lines: Line[]): Block[] {
  const blocks: Block[] = [];
  for (const line of lines) {
    const { y, left, right, size } = line;
    const open = blocks.at(-1);
    if (open && y > open.bottom && y - open.bottom < MAX_STEP * size && left < open.right && right > open.left) {
      open.lines.push(line);
      Object.assign(open, { bottom: y, left: Math.min(open.left, left), right: Math.max(open.right, right) });
    } else blocks.push({ lines: [line], top: y, bottom: y, left, right });
  }
  return blocks;
}

function isAbove(upper: Block, lower: Block): boolean {
  return upper.bottom < lower.top && upper.left < lower.right && upper.right > lower.left;
}
