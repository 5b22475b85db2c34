import type { Line } from './lines.ts';

/** A heading, a paragraph or a bullet that stands in no list item. */
export interface SimpleBlock extends Line {
  kind: 'heading' | 'paragraph' | 'item';
  depth: 0;
  level: number;
}

// A line that starts with a letter or a pipe can only be text, whatever stands around it.
const SIMPLE_LINE = /^(?:(#{1,6}) |(- )?[\p{L}|])/u;

/**
 * The blocks of a section made only of `#` headings, text, table rows and `-` bullets, none of them indented.
 * Most sections are, and the full parser costs many times as much. Null for any other section.
 */
export function simpleBlocks(source: string, lines: Line[]): SimpleBlock[] | null {
  const blocks: SimpleBlock[] = [];
  let unfinished: SimpleBlock | undefined;
  for (const { text, start, end, line } of lines) {
    if (text === '') {
      unfinished = undefined;
      continue;
    }
    const match = SIMPLE_LINE.exec(text);
    if (!match || text !== text.trimEnd()) return null;
    const [, marks = '', bullet = ''] = match;
    if (unfinished && !marks && !bullet) {
      unfinished.end = end;
      unfinished.text = source.slice(unfinished.start, end);
      continue;
    }
    const block: SimpleBlock = {
      kind: marks ? 'heading' : bullet ? 'item' : 'paragraph',
      text: text.slice(bullet.length),
      start: start + bullet.length,
      end,
      line,
      depth: 0,
      level: marks.length,
    };
    blocks.push(block);
    unfinished = marks ? undefined : block;
  }
  return blocks;
}
