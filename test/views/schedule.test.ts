import { expect, test } from 'vitest';
import { packagePath } from '../../src/system/package.ts';
import { scheduleJson, scheduleText } from '../../src/views/schedule.ts';
import { ROOT, schedule, unit } from './entries.ts';

test('a dry run lists what is skipped, the waves, the checks, the agents and the warnings', () => {
  const plan = schedule({
    units: [unit('4.0', ['done']), unit('4.1', ['done', 'open']), unit('4.2', ['open'], { checks: ['make x'] })],
    waves: [['4.1'], ['4.2']],
    waits: { '4.2': { kind: 'dependency', on: ['4.1'] } },
    skipped: [{ unit: '4.0', reason: 'complete' }],
    warnings: [{ message: 'No criteria.', file: `${ROOT}/a.md`, line: 2 }],
  });
  expect(scheduleText(plan, ROOT).split('\n')).toEqual([
    'Phase 4 — Billing (docs/phases/Phase-4-Billing.md)',
    '  Skipped (complete): 4.0',
    '  Wave 1',
    '    Sprint 4.1 — Title 4.1 (1 task)',
    '  Wave 2',
    '    Sprint 4.2 — Title 4.2 (1 task)',
    '      waits: it depends on 4.1',
    '      its own check: make x',
    '  Checks',
    '    npm test (the test script)',
    '      not for 4.2, whose own checks run instead',
    '  Agents',
    '    implement  claude  skills: implement',
    'a.md:2: warning: No criteria.',
  ]);
});

test.each([
  [{ kind: 'previous', on: '4.1' }, 'follows 4.1'],
  [{ kind: 'no-modules', unit: '4.2' }, 'it has no Module cells'],
  [{ kind: 'no-modules', unit: '4.1' }, '4.1 has no Module cells'],
  [{ kind: 'overlap', with: '4.1', path: 'src/a' }, 'overlaps with 4.1 in src/a'],
  [{ kind: 'schema', with: '4.1' }, 'migrations or a schema'],
  [{ kind: 'manifest', unit: '4.1', path: 'package.json' }, '4.1 names package.json'],
  [{ kind: 'parallel-limit', limit: 1 }, 'at most 1 sprint'],
])('a wait is explained: %j', (wait, text) => {
  expect(scheduleText(schedule({ waits: { '4.2': wait } }), ROOT)).toContain(text);
});

test('having no check is said loudly', () => {
  expect(scheduleText(schedule({ checks: [] }), ROOT)).toContain('NONE FOUND for 4.1, 4.2');
});

test('the JSON of several phases reads as one plan', () => {
  const next = schedule({ units: [unit('5.1')], waves: [['5.1']], warnings: [{ message: 'Odd.', hint: 'Look.' }] });
  expect(scheduleJson([schedule(), next])).toMatchObject({
    waves: [['4.1', '4.2'], ['5.1']],
    units: [unit('4.1'), unit('4.2'), unit('5.1')],
    warnings: ['Odd. (Look.)'],
    checks: [{ command: 'npm test' }],
  });
});

test("a skill that ships is named, and the project's own is given by its path", () => {
  const skills = [packagePath('skills/review/SKILL.md'), `${ROOT}/.phase-run/skills/a/SKILL.md`];
  expect(scheduleText(schedule({ steps: [{ role: 'review', agent: null, skills }] }), ROOT)).toContain(
    'review  no agent found  skills: review (built in), .phase-run/skills/a/SKILL.md',
  );
});
