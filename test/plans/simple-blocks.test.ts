import { expect, test } from 'vitest';
import { splitLines } from '../../src/plans/lines.ts';
import { parseMarkdown } from '../../src/plans/markdown.ts';
import { simpleBlocks } from '../../src/plans/simple-blocks.ts';

const SIMPLE = ['', 'Text é', '| a | b |', '|---|---|', '- An item', '- | a'];
const OTHER = ['  - Nested', '---', '===', '1. One', '- [ ] Box', 'Text  ', '    code', '> Quote', '-', ' '];

test.each(['\n', '\r\n', '\r'])('a section has the same blocks with and without the full parser (%j)', (eol) => {
  const bodies = SIMPLE.flatMap((a) => [...SIMPLE, ...OTHER].flatMap((b) => SIMPLE.map((c) => [a, b, c])));
  for (const [index, body] of bodies.entries()) {
    const source = [['# Title', '### Title ##', 'Text', '## Sprint 1', ''][index % 5], ...body].join(eol);
    const isSimple = body.every((line) => SIMPLE.includes(line));
    expect(simpleBlocks(source, splitLines(source)) !== null, source).toBe(isSimple);
    if (!isSimple) continue;
    // A rule at the end sends the section to the full parser.
    const parsed = parseMarkdown(`${source}${eol}${eol}***`, 'plan.md').slice(0, -1);
    expect(parseMarkdown(source, 'plan.md'), source).toEqual(parsed);
  }
});
