import { expect, test } from 'vitest';
import {
  backlog,
  causeOf,
  detailPath,
  doneWhen,
  expectClean,
  head,
  messages,
  ONE_GO,
  TRAILER,
  tally,
  ticked,
  workPath,
} from './backlog.ts';

const worker = (unit) => ({ role: 'implement' as const, unit });
const commit = (...paragraphs) => `git add -A && git commit -q ${paragraphs.map((text) => `-m '${text}'`).join(' ')}`;
const tick = (id) => `sed 's/\\[ \\] ${id} /[x] ${id} /' tasks.md > ../list && mv ../list tasks.md`;

test("a convention file's trailer is on every commit, a worker's own too", async () => {
  const rig = backlog(['T-1', 'T-2', 'T-3'], { files: { 'CLAUDE.md': `End each commit with:\n\n${TRAILER}\n` } });
  const start = head(rig);
  rig.agent.on(worker('T-2'), { sh: commit('Signed', TRAILER) }).on(worker('T-3'), { sh: commit('Unsigned') });

  expect(await rig.run('work', ...ONE_GO)).toExit(1);

  expect(ticked(rig)).toEqual(['T-1', 'T-2']);
  expect(messages(rig, `${start}..main`)).toEqual(Array(4).fill(expect.stringContaining(`\n${TRAILER}`)));
  expect(rig.git('log', '--format=%s', 'main')).toContain('Signed');
  expect(causeOf(rig, 'T-3')).toMatch(/Co-Authored-By|trailer/);
  expect(rig.git('log', '--format=%s', 'work-phase/T-3')).toContain('Unsigned');
  expectClean(rig);
});

test('a worker that is to close its task is judged on the commit, the trailer and the list', async () => {
  const rig = backlog([{ id: 'T-1', detail: doneWhen('It builds') }, 'T-2', 'T-3', 'T-4', 'T-5'], {
    config: `trailer: "${TRAILER}"\nqueue: { close: agent }\n`,
    files: { 'AGENTS.md': 'Co-Authored-By: Outranked <other@example.invalid>\n' },
  });
  const start = head(rig);
  const archive = `cat ${detailPath('T-1')} >> tasks/_done.md && rm ${detailPath('T-1')} && grep -v T-1 tasks.md > ../list && mv ../list tasks.md`;
  rig.agent
    .on(worker('T-1'), { sh: `${commit('Build one', TRAILER)} && ${archive} && ${commit('Close one', TRAILER)}` })
    .on(worker('T-2'), { sh: tick('T-2') })
    .on(worker('T-3'), { sh: commit('Left open', TRAILER) })
    .on(worker('T-4'), { sh: `${tick('T-4')} && ${commit('Unsigned')}` })
    .on(worker('T-5'), { sh: `${tick('T-5')} && ${commit('Build five', TRAILER)}` });

  expect(await rig.run('work', ...ONE_GO, '--max-consecutive-failures', '4')).toExit(1);

  expect(rig.agent.calls[0].prompt).toContain(TRAILER);
  expect(tally(rig)).toMatchObject({ completed: ['T-1', 'T-5'], parked: ['T-2', 'T-3', 'T-4'] });
  expect(rig.git('log', '--reverse', '--format=%s', `${start}..main`)).toBe('Build one\nClose one\nBuild five');
  expect(ticked(rig)).toEqual(['T-5']);
  expectClean(rig);
});

test('a hook that rewrites a file and fails once is committed on the retry', async () => {
  const rig = backlog(['T-1']);
  const file = workPath('T-1');
  rig.write({
    '.git/hooks/pre-commit': `#!/bin/sh\ngrep -q formatted ${file} && exit 0\necho formatted >> ${file}\nexit 1\n`,
  });

  expect(await rig.run('work', ...ONE_GO)).toExit(0);

  expect(rig.git('show', `HEAD:${file}`)).toBe('work of T-1, task 1\nformatted');
  expect(ticked(rig)).toEqual(['T-1']);
  expectClean(rig);
});

test.each([
  ['every commit', 'exit 1'],
  ['the bookkeeping', '! git diff --cached --name-only | grep -q tasks.md'],
])('a hook that silently refuses %s fails the task, whose work is parked', async (_name, hook) => {
  const rig = backlog([{ id: 'T-1', detail: doneWhen('It builds') }]);
  const start = head(rig);
  rig.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${hook}\n` });

  expect(await rig.run('work')).toExit(1);

  expect(causeOf(rig, 'T-1')).toMatch(/hook/);
  expect(rig.git('show', `work-phase/T-1:${workPath('T-1')}`)).toBe('work of T-1, task 1');
  expectClean(rig, start);
});
