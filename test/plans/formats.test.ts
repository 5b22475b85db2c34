import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { readPlans } from '../../src/commands/setup/read-plans.ts';
import { findPlans, formatOf, PLAN_FORMATS, sourceFor } from '../../src/plans/formats.ts';
import { sprint, workspace } from './support.ts';

const STEPS = '## Steps\n1. Go. Verify: gone.\n';
const rootsOf = (root) => ({ workspaceRoot: root, appRoot: root, repoRoot: root });

test('each name belongs to one format, and an unlisted one is no task list', () => {
  const names = PLAN_FORMATS.flatMap((format) => format.names);
  expect(names).toEqual([...new Set(names)]);
  expect(formatOf({ format: 'kiro' }).workflow).toBe('queue');
  expect(() => formatOf({ format: 'outline' })).toThrow('not listed');
});

test.each([
  ['notes.md', STEPS, 'steps'],
  ['phase-1.md', STEPS, 'steps'],
  ['notes.md', `${sprint('1.1')}${STEPS}`, 'phase'],
  ['FIX_PLAN.md', `- [ ] One\n${STEPS}`, 'checklist'],
  ['todo.md', `- [ ] One\n${STEPS}`, 'task-index'],
  ['notes.md', '- [ ] One\n', 'task-index'],
])('%s with %j is read as %s', (name, text, format) => {
  const root = workspace({ [name]: text });
  expect(sourceFor(join(root, name), root).read().format).toBe(format);
});

test('a PRD with no tasks is a plan only when there is no other', () => {
  const found = (root) => findPlans(rootsOf(root)).map((path) => relative(root, path));
  expect(found(workspace({ 'PRD.md': 'Prose.\n' }))).toEqual(['PRD.md']);
  expect(found(workspace({ 'PRD.md': 'Prose.\n', 'plan.md': STEPS }))).toEqual(['plan.md']);
});

test('every phase with two files is an error', () => {
  const files = ['1-A', '1-B', '2-A', '2-B'].map((name) => [`docs/phases/Phase-${name}.md`, sprint(`${name[0]}.1`)]);
  const { errors } = readPlans({ ...rootsOf(workspace(Object.fromEntries(files))), config: {} });
  expect(errors.map(({ message }) => message.split(':')[0])).toEqual(['Phase 1 has 2 files', 'Phase 2 has 2 files']);
});
