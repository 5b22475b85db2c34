import { expect, test } from 'vitest';
import {
  BREAK,
  backlog,
  causeOf,
  doneWhen,
  expectClean,
  head,
  ONE_GO,
  report,
  tally,
  ticked,
  workers,
} from './backlog.ts';

const NO_BREAKER = [...ONE_GO, '--max-consecutive-failures', '9'];
const worker = (unit) => ({ role: 'implement' as const, unit });
const DOUBT = { verdicts: { 'T-1 | 2': 'UNVERIFIED | needs a real mailbox' } };
const MAIL = { id: 'T-1', detail: doneWhen('It builds', 'The mail arrives') };

test('doubt, doing nothing and questions each park their task', async () => {
  const rig = backlog([MAIL, 'T-2', 'T-3']);
  const start = head(rig);
  rig.agent
    .on({ role: 'review', unit: 'T-1' }, DOUBT)
    .on(worker('T-2'), { work: false })
    .on({ role: 'review', unit: 'T-2' }, { verdicts: { '*': 'NOT_MET | README.md:1 has no such part' } })
    .on(worker('T-3'), { work: false, answer: 'Which database should I use?' });

  expect(await rig.run('work', ...NO_BREAKER)).toExit(1);

  expect(tally(rig)).toMatchObject({ completed: [], parked: ['T-1', 'T-2', 'T-3'] });
  expect(causeOf(rig, 'T-1')).toContain('needs a real mailbox');
  expect(causeOf(rig, 'T-2')).toContain('has no such part');
  expectClean(rig, start);
});

test('--accept-unverified lets doubt pass, and the report lists what was not shown', async () => {
  const rig = backlog([MAIL]);
  rig.agent.on({ role: 'review' }, DOUBT);

  const run = await rig.run('work', '--accept-unverified');

  expect(run).toExit(0);
  expect(report(rig).completed).toMatchObject([{ unit: 'T-1', verified: 1, unshown: [{ verdict: 'UNVERIFIED' }] }]);
  expect(run.output).toMatch(/needs a real mailbox/);
});

test('a doc that the task says to update must be in the diff, even with no reviewer', async () => {
  const detail = `Update \`docs/api.md\` with the new route.\n\n${doneWhen('It builds')}`;
  const rig = backlog([{ id: 'T-1', detail }], { files: { 'docs/api.md': '# API\n' } });
  rig.agent.on({ role: 'implement', attempt: 2 }, { write: { 'docs/api.md': '# API\n\nGET /parts\n' } });

  const run = await rig.run('work', '--no-review');

  expect(run).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement T-1', 'implement T-1']);
  expect(report(rig).completed).toMatchObject([{ verified: 0, reviewed: false }]);
  expect(run.output).not.toContain('1 criteria verified');
  expect(rig.git('show', 'HEAD:docs/api.md')).toContain('GET /parts');
});

test('emptying a test, deleting unrelated files and hiding a new file are parked, by name', async () => {
  const unrelated = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`lib/keep-${n}.txt`, `${n}\n`]));
  const rig = backlog(['T-1', 'T-2', 'T-3'], {
    files: {
      ...unrelated,
      '.gitignore': '.env\n',
      'test/sum.test.js': "test('sums two numbers', () => {\n  expect(sum(1, 2)).toBe(3);\n});\n",
    },
  });
  const start = head(rig);
  rig.agent
    .on(worker('T-1'), { write: { 'test/sum.test.js': "test('sums two numbers', () => {});\n" } })
    .on(worker('T-2'), { remove: ['lib'] })
    .on(worker('T-3'), { write: { '.gitignore': '.env\nsrc/hidden.js\n', 'src/hidden.js': 'export {};\n' } });

  expect(await rig.run('work', ...NO_BREAKER)).toExit(1);

  expect(causeOf(rig, 'T-1')).toContain('sums two numbers');
  expect(causeOf(rig, 'T-2')).toContain('lib/keep-0.txt');
  expect(causeOf(rig, 'T-3')).toContain('src/hidden.js');
  expect(rig.git('show', 'work-phase/T-3:src/hidden.js')).toBe('export {};');
  expectClean(rig, start);
});

test('an ignored file that the worker exposes is never committed or removed', async () => {
  const rig = backlog(['T-1', 'T-2'], { files: { '.gitignore': '.env\n', '.env': 'MODE=private\n' } });
  rig.agent.on(worker('T-1'), { write: { '.gitignore': '' } });

  await rig.run('work', ...ONE_GO);

  expect(workers(rig)[0]).toBe('T-1');
  expect(rig.read('.env')).toBe('MODE=private\n');
  expect(rig.git('log', '--all', '--format=%s', '--', '.env')).toBe('');
});

test('a worker that always exits 1 closes nothing, on a rerun either, and its stderr is shown', async () => {
  const rig = backlog(['T-1']);
  const start = head(rig);
  rig.agent.on({}, { work: false, exit: 1, stderr: 'the licence has lapsed\n' });

  for (const _ of ['run', 'rerun']) {
    const run = await rig.run('work');
    expect(run).toExit(1);
    expect(run.output).toContain('the licence has lapsed');
    expectClean(rig, start);
  }
});

test('a worker that ticks the list, or restores an old one, closes nothing and reopens nothing', async () => {
  const rig = backlog(['T-1', 'T-2', 'T-3']);
  const start = head(rig);
  rig.agent.on(worker('T-2'), { sh: `git show ${start}:tasks.md > tasks.md` }).on(worker('T-3'), () => ({
    write: { ...BREAK.write, 'tasks.md': rig.read('tasks.md').replaceAll('[ ]', '[x]') },
  }));

  expect(await rig.run('work', ...ONE_GO)).toExit(1);

  expect(workers(rig)).toEqual(['T-1', 'T-2', 'T-3']);
  expect(ticked(rig)).toEqual(['T-1', 'T-2']);
  expectClean(rig);
});
