import { expect, test } from 'vitest';
import { reportMarkdown } from '../../src/views/report/markdown.ts';
import { passage } from '../../src/views/wording/passage.ts';

test.each([
  ["phase-run 1 --note 'a.  b'", "- `phase-run 1 --note 'a.  b'`"],
  ["phase-run 1 --note 'it'\\''s  so'", "- `phase-run 1 --note 'it'\\''s  so'`"],
  ["cd '/a  b' && phase-run abandon --keep    give it up", "- `cd '/a  b' && phase-run abandon --keep`: give it up"],
  ['To start the next phase: phase-run 2 --yes', '- To start the next phase: `phase-run 2 --yes`'],
  ["To stop it: sh -c 'kill  *'", "- To stop it: `sh -c 'kill  *'`"],
  ["phase-run 1 --note 'a\nb'", "-\n  ```\n  phase-run 1 --note 'a\n  b'\n  ```"],
  ['Why: git is missing', '- Why: git is missing'],
  ['Report   docs/__a__.md', '- Report: docs/\\_\\_a\\_\\_.md'],
])('the line %j of a report is %j in markdown', (line, expected) => {
  const usage = { head: 'Time', tables: [], notes: [] };
  const report = {
    heading: passage('heading', 'Run: x'),
    before: [],
    usage,
    after: [passage('plain', 'Next', [line])],
  };
  expect(reportMarkdown(report)).toBe(`# Run: \`x\`\n\n## Next\n\n${expected}\n`);
});
