import { expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';
import { BREAK, backlog, CHECK, expectClean, ONE_GO, tally, ticked, workers } from './backlog.ts';

test('in a CRLF list with a BOM, fences, look-alike ids and twin titles, only the right boxes change', async () => {
  const list = (a, b) =>
    `\uFEFF${['# Backlog', '', '```md', '## Phase 9 (active)', '- [ ] 9.1 An example', '```', '', '- [ ] 1.10 Add tests (depends on: 1.1)', `- [${a}] 1.1 Add tests`, '- [ ] Tidy up', `- [${b}] Tidy up`, ''].join('\r\n')}`;
  const rig = backlog([], { files: { 'tasks.md': list(' ', ' ') } });
  rig.agent.on({ role: 'implement' }, () => ([2, 3].includes(workers(rig).length) ? BREAK : {}));

  expect(await rig.run('work', ...ONE_GO, '--max-consecutive-failures', '3')).toExit(1);

  expect(workers(rig).slice(0, 2)).toEqual(['1.1', '1.10']);
  expect(new Set(workers(rig)).size).toBe(4);
  expect(rig.read('tasks.md')).toBe(list('x', 'x'));
  expectClean(rig);
});

test('a run keeps to the active heading, or to --phase', async () => {
  const rig = backlog([], {
    files: {
      'tasks.md':
        '## Phase 1: Setup\n\n- [ ] T-1 One\n\n## Phase 2: Accounts (active)\n\n- [ ] T-2 Two (depends on: T-0)\n\n## Phase 03: Billing\n\n- [ ] T-3 Three\n',
      'tasks/_done.md': '# T-0 Long since done\n',
    },
  });

  expect(await rig.run('work')).toExit(0);
  expect(ticked(rig)).toEqual(['T-2']);
  expect(await rig.run('work', '--phase', 'Billing')).toExit(0);
  expect(ticked(rig)).toEqual(['T-2', 'T-3']);
  expect(await rig.run('work', '--phase', '3')).toExit(0);
  expect(workers(rig)).toEqual(['T-2', 'T-3']);
});

test("Ralph's prd.json is found and marked in place, and --json prints one object", async () => {
  const story = (n, passes) =>
    `\t{"id": "US-00${n}", "title": "Story ${n}", "acceptanceCriteria": ["It caf\\u00e9s"], "priority": ${n}, "passes":  ${passes}, "notes": ""}`;
  const prd = (...marks) =>
    `{ "project": "Shop", "userStories": [\n${marks.map((mark, at) => story(at + 1, mark)).join(',\n')}\n] }`;
  const rig = new Rig({ config: CHECK, files: { 'prd.json': prd(true, false, false) } });

  const run = await rig.run('work', '1', '--json');

  expect(run).toExit(0);
  expect(rig.agent.calls[0].request.units).toMatchObject([{ id: 'US-002', criteria: ['It cafés'] }]);
  expect(rig.read('prd.json')).toBe(prd(true, true, false));
  expect(JSON.parse(run.stdout)).toMatchObject({
    status: expect.any(String),
    usage: expect.any(Object),
    units: [{ state: 'complete' }, { id: 'US-002', state: 'complete' }, { id: 'US-003', state: 'open' }],
  });
  expect(run.stderr).toContain('✓ US-002');
  expectClean(rig);
});

test('BMAD stories are found, checked and closed in both files, and what depends on a review waits', async () => {
  const story = (n, status, more = '') =>
    `# Story 1.${n}: Part\n\nStatus: ${status}\n${more}\n## Tasks / Subtasks\n\n- [${status === 'ready-for-dev' ? ' ' : 'x'}] Build it\n`;
  const sprint = (status) => `development_status:\n  1-1-part: ${status}\n`;
  const files = {
    'docs/stories/1-1-part.md': story(1, 'ready-for-dev'),
    'docs/stories/1-2-part.md': story(2, 'review'),
    'docs/stories/1-3-part.md': story(3, 'ready-for-dev', '\nDepends on: 1.2\n'),
    'docs/stories/sprint-status.yaml': sprint('ready-for-dev'),
  };
  const rig = new Rig({ config: CHECK, files });

  expect(await rig.cli('check')).toExit(0);
  const run = await rig.run('work', '--isolate');

  expect(tally(rig)).toMatchObject({ completed: ['1.1'], skipped: ['1.3'] });
  expect(run.output).toMatch(/1\.3.*1\.2/);
  expect(rig.read('docs/stories/1-1-part.md')).toBe(story(1, 'done'));
  expect(rig.read('docs/stories/sprint-status.yaml')).toBe(sprint('done'));
  expectClean(rig);
});
