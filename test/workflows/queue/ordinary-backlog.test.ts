import { describe, expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';
import { backlog, causeOf, expectClean, ONE_GO, parkedBranches, report, tally, ticked, workers } from './backlog.ts';

const worker = (unit) => ({ role: 'implement' as const, unit });
const suite = (tests, top = '') =>
  [
    "const { test } = require('node:test');",
    "const assert = require('node:assert');",
    "const fs = require('node:fs');",
    top,
    ...Object.entries(tests).map(([name, body]) => `test('${name}', () => { assert.ok(${body}); });`),
    '',
  ].join('\n');
const has = (file) => `fs.existsSync('${file}')`;
const OLD = { 'old.test.js': suite({ holds: `!${has('broken')}` }) };
const LIST = `# Shop

## Phase 1: Search

### Tests

> Write these tests first, and ensure they fail.

- [ ] T-1 Tests for search
- [ ] T-2 Tests for the cart

### Code

- [ ] T-3 Add the search module
- [ ] T-4 Finish search

## Phase 2: Polish

- [ ] T-5 Tidy up
`;

describe.each([[[]], [['--isolate']]])('%j', (flags) => {
  test('a check-only task is done, and tasks that need a person are set aside', async () => {
    const rig = backlog(['T-1', 'T-2', 'T-3', { id: 'T-4', depends: 'T-1' }]);
    rig.agent
      .on(worker('T-1'), { work: false, claim: { manual: [1], notes: 'Call the bank' } })
      .on({ ...worker('T-2'), times: 1 }, { claim: { blocked: { 1: 'No key for the sandbox' } } })
      .on(worker('T-3'), { work: false });

    const first = await rig.run('work', '--strict', '--max-consecutive-failures', '1', ...flags);

    expect(first).toExit(3);
    expect(rig.agent.trace()).toEqual(['implement T-1', 'implement T-2', 'implement T-3', 'review T-3']);
    expect(tally(rig)).toEqual({ completed: ['T-3'], parked: [], skipped: ['T-4'], left: [] });
    expect(first.output).toMatch(/For you to do\s+MANUAL T-1.*\s+Call the bank\s+BLOCKED T-2.*\s+No key/);
    expect(parkedBranches(rig)).toEqual(['work-phase/T-2']);
    expect(rig.git('show', 'work-phase/T-2:work/T-2/task-1.txt')).toContain('work of T-2');
    expectClean(rig);
    expect(JSON.parse((await rig.cli('status', '--json')).stdout).waiting).toMatchObject([
      { kind: 'paused' },
      { kind: 'manual', unit: 'T-1', detail: ['Call the bank'] },
      { kind: 'blocked', unit: 'T-2' },
    ]);

    rig.write({ 'tasks.md': rig.read('tasks.md').replace(' (depends on: T-1)', '') });
    rig.git('commit', '-am', 'Drop a dependency');
    const second = await rig.run('work', '--json', ...flags);

    expect(second).toExit(0);
    expect(workers(rig).slice(3)).toEqual(['T-2', 'T-4']);
    expect(JSON.parse(second.stdout).forYou).toMatchObject([{ unit: 'T-1', status: 'manual', branch: null }]);
  });

  test('a check-only task of a list that git ignores is done with no commit', async () => {
    const rig = backlog(['T-1'], { files: { '.gitignore': 'tasks.md\n' } });
    rig.agent.on(worker('T-1'), { work: false });

    expect(await rig.run('work', ...flags)).toExit(0);
    expect(ticked(rig)).toEqual(['T-1']);
  });

  test('the red tests of a test-first task are known failures until its phase ends', async () => {
    const rig = new Rig({ files: { 'tasks.md': LIST, ...OLD }, config: 'check: node --test\n' });
    const search = suite({ finds: has('finds'), sorts: has('sorts') }, "require('./search.js');");
    rig.agent
      .on(worker('T-1'), { write: { 'search.test.js': search } })
      .on(worker('T-2'), { write: { 'cart.test.js': suite({ adds: has('cart') }) } })
      .on({ ...worker('T-2'), attempt: 1 }, { write: { 'cart.test.js': suite({ adds: has('cart') }), broken: '' } })
      .on({ ...worker('T-2'), attempt: 2 }, { remove: ['broken'] })
      .on(worker('T-3'), { write: { 'search.js': '', finds: '' } })
      .on(worker('T-4'), { write: { sorts: '' } });

    const first = await rig.run('work', '2', '--prove', ...flags);

    expect(first).toExit(0);
    expect(first.output).toContain('newly failing: old.test.js > holds');
    expect(report(rig).redTests).toEqual([
      { test: 'search.test.js > (did not load)', unit: 'T-1', status: 'red', due: false },
      { test: 'cart.test.js > adds', unit: 'T-2', status: 'red', due: false },
    ]);

    const held = rig.agent.hold(worker('T-4'));
    const killed = rig.start('work', ...flags);
    await held.reached();
    killed.kill('SIGKILL');
    await killed.ended();
    const last = await rig.run('work', '1', ...flags);

    expect(last).toExit(1);
    expect(ticked(rig)).toEqual(['T-1', 'T-2', 'T-3', 'T-4']);
    expect(report(rig).redTests).toEqual([{ test: 'cart.test.js > adds', unit: 'T-2', status: 'red', due: true }]);
    expect(last.output).toContain('cart.test.js > adds — added by T-2, still red');
    expect(rig.journal().filter(({ type }) => type === 'check.repeated')).toHaveLength(1);
  });
});

test('a red test that was deleted is reported once', async () => {
  const files = { 'tasks.md': '- [ ] T-1 Write a failing test for the cart\n', ...OLD };
  const rig = new Rig({ files, config: 'check: node --test\n' });
  rig.agent.on(worker('T-1'), { write: { 'cart.test.js': suite({ adds: has('cart') }) } });
  expect(await rig.run('work')).toExit(1);
  expect((await rig.cli('status')).output).toMatch(/Waiting for you\s+T-1: .*cart.test.js > adds/);
  rig.git('rm', 'cart.test.js');
  rig.git('commit', '-m', 'Drop the cart');

  expect(await rig.run('work')).toExit(1);
  expect(report(rig).redTests).toMatchObject([{ status: 'gone' }]);
  expect(await rig.run('work')).toExit(0);
});

test('with no result for each test, a test-first task is told why it cannot pass', async () => {
  const rig = backlog([], { files: { 'tasks.md': '- [ ] T-1 Write a failing test\n' } });
  rig.agent.on(worker('T-1'), { write: { 'broken.txt': '' } });

  expect(await rig.run('work', ...ONE_GO)).toExit(1);
  expect(causeOf(rig, 'T-1')).toContain('this command names no failed test');
});

test('a task that is added during a run is reported as added', async () => {
  const rig = backlog(['T-1']);
  rig.agent.on(worker('T-1'), { sh: "echo '- [ ] T-2 Build more' >> tasks.md" });

  const run = await rig.run('work', '--yes');

  expect(run).toExit(0);
  expect(run.output).toContain('T-2 was added to the list');
  expect(run.output).not.toContain('changed or removed');
  expect(report(rig).added).toEqual(['T-2']);
});

test('test-first tasks that run together land, and a later phase makes their tests pass', async () => {
  const list = `## Phase 1: Tests (MUST FAIL)\n\n- [ ] T-1 Test a\n- [ ] T-2 Test b\n\n## Phase 2: Code\n\n- [ ] T-3 Build both\n`;
  const rig = new Rig({ files: { 'tasks.md': list, ...OLD }, config: 'check: node --test\n' });
  rig.agent
    .on(worker('T-1'), { write: { 'a.test.js': suite({ a: has('built') }) } })
    .on(worker('T-2'), { write: { 'b.test.js': suite({ b: has('built') }) } })
    .on(worker('T-3'), { write: { built: '' } });

  expect(await rig.run('work', '2', '--parallel', '2')).toExit(0);
  expect(report(rig).redTests).toHaveLength(2);
  expect(await rig.run('work', '--parallel', '2')).toExit(0);
  expect(report(rig).redTests).toEqual([]);
  expect(workers(rig)).toHaveLength(3);
});

test('a test-first task keeps an existing file loading, and a MANUAL task does not excuse its red test', async () => {
  const files = { 'tasks.md': '- [ ] T-1 Write a failing test for the cart\n- [ ] T-2 Call the bank\n', ...OLD };
  const rig = new Rig({ files, config: 'check: node --test\ncheck_retries: 0\n' });
  const holds = `!${has('broken')}`;
  const cart = "require('./cart.js')";
  rig.agent
    .on({ ...worker('T-1'), attempt: 1 }, { write: { 'old.test.js': suite({ holds, adds: 'true' }, cart) } })
    .on({ ...worker('T-1'), attempt: 2 }, { write: { 'old.test.js': suite({ holds, adds: cart }) } })
    .on(worker('T-2'), { work: false, claim: { manual: [1], notes: 'Needs a phone' } });

  const run = await rig.run('work');

  expect(run).toExit(1);
  expect(JSON.stringify(rig.journal())).toContain('or import it inside the test');
  expect(ticked(rig)).toEqual(['T-1']);
  expect(report(rig).redTests).toEqual([{ test: 'old.test.js > adds', unit: 'T-1', status: 'red', due: true }]);
});

test('a section whose steps end green may leave no test red', async () => {
  const list = '### Task 1: Cart\n\n- [ ] Write a failing test\n- [ ] Implement the cart\n- [ ] Run the tests\n';
  const rig = new Rig({ files: { 'tasks.md': list, ...OLD }, config: 'check: node --test\ncheck_retries: 0\n' });
  rig.agent.on(worker('1'), { write: { 'cart.test.js': suite({ adds: has('cart') }) } });

  expect(await rig.run('work', ...ONE_GO)).toExit(1);
  expect(causeOf(rig, '1')).toContain('cart.test.js > adds');
});
