import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lintPlan } from '../../src/plans/formats.ts';
import { findPhaseFile, findPhases } from '../../src/plans/phase/find.ts';
import { outsideDependency } from '../../src/plans/phase/outside.ts';
import { phaseSource } from '../../src/plans/phase/source.ts';
import { problemsOf, read, sprint, workspace } from './support.ts';

const FILES = {
  'docs/phases/phase-03-Three.MD': sprint('3.1', '', '| MANUAL | 1 | a |\n') + sprint('3.10'),
  'docs/phases/Phase-1-One.md': sprint('1.1', '', '| x | 1 | a |\n'),
  'docs/phases/Phase-2-A.md': sprint('2.1', '', '| x | 1 | a |\n'),
  'docs/phases/Phase-02-B.md': '',
  'docs/phases/Phase-10-Broken.md': '',
  'docs/phases/Phase-4-Draft.md.bak': '',
};

test('finds phase files by number', () => {
  const root = workspace(FILES);
  expect([...findPhases(root).keys()]).toEqual([1, 2, 3, 10]);
  expect(findPhaseFile(root, 3)).toBe(join(root, 'docs/phases/phase-03-Three.MD'));
  expect(problemsOf(() => findPhaseFile(root, 2))[0].message).toMatch(/Phase-02-B\.md and .*Phase-2-A\.md/);
  expect(problemsOf(() => findPhaseFile(root, 4))).toEqual([
    { message: expect.stringContaining('docs/phases/Phase-4-'), hint: 'Phases found: 1, 2, 3, 10.' },
  ]);
  expect(findPhases(workspace({})).size).toBe(0);
  expect(problemsOf(() => phaseSource(join(root, 'docs')).read())[0].message).toContain('not a file');
});

test.each([
  ['Phase 1', 'met'],
  ['3.1', 'met'],
  ['3.10', 'unfinished'],
  ['Phase 3', 'unfinished'],
  ['1.9', 'unfinished'],
  ['Phase 2', 'unfinished'],
  ['Phase 10', 'unfinished'],
  ['4.1', 'missing'],
])('the dependency %s is %s', (dep, state) => {
  expect(outsideDependency(workspace(FILES), dep)).toBe(state);
});

test('warns of what an open sprint lacks', () => {
  const root = workspace({ 'docs/api.md': '' });
  const plan = read(`${sprint('1.1', '', '| x | 1 | a |\n')}${sprint('1.2', '', '| — | 1 | a |\n')}# Sprint 1.3
| Status | Task | Module | Reference |
|-|-|-|-|
| MANUAL | a |
| — | b | ../common/, ../../other/ | docs/api.md#errors, docs/gone.md, https://example.com/a.md, RFC 7519 |

**Done when:** it works`);
  const warnings = lintPlan(plan, { workspaceRoot: root, appRoot: join(root, 'app'), repoRoot: root });
  expect(warnings.map((warning) => warning.message)).toEqual([
    'Sprint 1.2 has no acceptance criteria.',
    'Sprint 1.2 has no Module cells.',
    'Sprint 1.3, task 2: the Reference file docs/gone.md does not exist.',
    'Sprint 1.3, task 2: the Module ../../other/ is outside the repository.',
    'Sprint 1.3, task 2 follows the open MANUAL task 1.',
  ]);
});
