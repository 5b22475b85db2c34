import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sourceFor } from '../../src/plans/formats.ts';
import { read, sprint, workspace } from './support.ts';

const open = (name, text) => {
  const root = workspace({ [name]: text });
  return sourceFor(join(root, name), root);
};
const coloured = (line) => `\x1b[1m\x1b[38;5;2m${line}\x1b[0m`;

test.each([
  ['<script>x</script> is escaped'],
  ['<script> tags are dropped'],
  ['<div> wraps the list'],
  ['<table>'],
  ['</body> comes last'],
  ['<?xml opens the feed'],
  ['<!DOCTYPE html> is there'],
  ['<![CDATA[ is kept'],
  ['<!-- new --> it works', 'it works'],
])('an item that opens with HTML is text in every format: %s', (item, text = item) => {
  const list = `- ${item}\n- Second\n`;
  const criteria = [text, 'Second'];

  expect(read(sprint('1.1', `### Acceptance Criteria\n${list}`)).units[0].criteria).toEqual(criteria);
  const steps = open('plan.md', `## Steps\n1. ${item}\n   - Verify: seen.\n\n## Acceptance Criteria\n${list}`).read();
  expect(steps.units[0].tasks[0].text).toContain(text);
  expect(steps.units[0].criteria.join()).toContain('seen.');
  expect(steps.units.at(-1).criteria).toEqual(criteria);
  const tasks = open('tasks.md', `- [ ] T-1 Go\n  - Acceptance criteria:\n${list.replace(/^-/gm, '    -')}`).read();
  expect(tasks.units[0].criteria).toEqual(criteria);
});

test('an item that is only a comment is none, and neither are those inside it', () => {
  const list = '- <!-- later -->\n- <!--\n  - Hidden\n  -->\n- Shown\n';
  expect(read(sprint('1.1', `### Acceptance Criteria\n${list}`)).units[0].criteria).toEqual(['Shown']);
});

test.each([coloured('# Plan: Search'), `# ${coloured('Plan: Search')}`, `${coloured('Plan: Search')}\n===`])(
  "colour codes leave a step plan's title: %j",
  (line) => {
    const source = open('notes.md', `${line}\n\n${coloured('## Steps')}\n1. Go. Verify: gone.\n`);
    const [{ id, tasks }] = source.read().units;

    expect(source.mark([{ unit: id, n: 1, text: tasks[0].text, status: 'done' }])).toBe(1);
    expect(source.read()).toMatchObject({ format: 'steps', title: 'Search' });
    expect(source.read().units[0].tasks[0].status).toBe('done');
  },
);

test("and a sprint's heading", () => {
  const text = sprint('1.1') + sprint('1.2').replace(/^.*/, coloured);
  expect(read(text).units.map(({ id, title }) => `${id} ${title}`)).toEqual(['1.1 Part 1.1', '1.2 Part 1.2']);
});
