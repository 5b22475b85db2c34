import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { featureFiles } from '../support/feature.ts';
import { isRunning, Rig, until } from '../support/rig.ts';
import { STEPS } from '../support/step-plan.ts';
import { backlog, ticked } from '../workflows/queue/backlog.ts';

const implement = (unit) => ({ role: 'implement' as const, unit });
const after = (id, needs) => ({ id, depends: `Sprint ${needs}` });
const requests = (rig) => rig.journal().filter(({ type }) => type === 'request.received');
const parkedBranches = (rig) => rig.git('branch', '--format=%(refname:short)', '--list', '*/*').split('\n');

/** Sends a request, and waits until the run has taken it. */
async function send(rig, ...args) {
  const hasArrived = ({ request }) => request.kind === args[0] && (request.kind !== 'note' || request.text === args[2]);
  const before = requests(rig).filter(hasArrived).length;
  const sent = await rig.cli(...args);
  expect(sent).toExit(0);
  await until(
    () => requests(rig).filter(hasArrived).length > before,
    () => `the run to take ${args.join(' ')}`,
  );
  return sent.output;
}

test.each([['--no-isolate'], ['--isolate']])('%s: a run is given notes, a skip and a stop', async (placement) => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', after('4.3', '4.2'), after('4.4', '4.1')] } });
  const flags = [placement, '--commit', '--max-attempts', '1'];
  expect((await rig.cli('note', '4.1', 'kept for later')).output).toContain('kept for the next');
  const skipped = rig.agent.hold(implement('4.2'));
  const review = rig.agent.hold({ role: 'review', unit: '4.1' });
  const run = rig.start('4', ...flags);
  const { pid } = await skipped.reached();

  expect(await send(rig, 'skip', '4.2')).toContain('will be parked');
  await review.reached();
  rig.agent.on(implement('4.1'), { write: { 'src/4.1/hearts.txt': 'hearts\n' } });
  expect(await send(rig, 'note', '4.1', 'use hearts, not stars')).toContain('one more turn');
  await send(rig, 'stop');
  review.release();
  const paused = await run.ended();

  expect(paused).toExit(3);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['—'], '4.3': ['—'], '4.4': ['—'] });
  const [first, second] = rig.agent.find(implement('4.1'));
  expect(first.prompt).toContain('kept for later');
  expect(second.prompt).toContain('use hearts, not stars');
  expect(rig.agent.find({ role: 'review' }).at(-1).prompt).toMatch(/kept for later[\s\S]*use hearts, not stars/);
  expect(rig.git('show', 'HEAD:src/4.1/hearts.txt')).toBe('hearts');
  expect(rig.git('status', '--porcelain')).toBe('');
  expect(rig.exists('src/4.2')).toBe(false);
  expect(rig.git('diff', '--name-only', 'HEAD...phase-run/parked/4.2')).toMatch(/^src\/4\.2\/[^\n]+$/);
  expect(isRunning(pid)).toBe(false);
  expect(requests(rig).map(({ request }) => request.kind)).toEqual(['note', 'skip', 'note', 'stop']);
  expect((await rig.cli('note', '4.1', 'again')).output).toContain('4.1 has nothing left to build');

  expect(await rig.run('4', ...flags)).toExit(0);
  expect(Object.values(rig.statuses(4)).flat()).toEqual(['x', 'x', 'x', 'x']);
});

test.each([['--no-isolate'], ['--isolate']])('%s: a note outlives a kill, a stop or a skip does not', async (flag) => {
  const rig = new Rig({ phases: { 4: ['4.1', after('4.2', '4.1')] } });
  const run = await rig.heldAt(implement('4.1'), '4', flag);
  await send(rig, 'note', '4.1', 'journalled');
  await send(rig, 'skip', '4.2');
  // A frozen run leaves these in the inbox.
  process.kill(run.pid, 'SIGSTOP');
  expect(await rig.cli('note', '4.1', 'never seen')).toExit(0);
  expect(await rig.cli('stop')).toExit(0);
  await run.kill('SIGKILL');

  expect(await rig.run('4', flag)).toExit(0);

  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'] });
  expect(rig.agent.find(implement('4.1')).map(({ prompt }) => prompt.match(/journalled|never seen/g))).toEqual([
    null,
    ['journalled', 'never seen'],
  ]);
  expect(readdirSync(rig.path('.git/phase-run/requests'))).toEqual([]);
});

test('a note that comes while the merged tree is checked is acted on before the tick', async () => {
  // The suite runs only in the landing, and the first time it waits for the test.
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'suite: slow-suite\n' });
  rig.program('slow-suite', `touch ${rig.dir}/landing; until [ -e ${rig.dir}/go ]; do sleep 0.05; done`);
  const run = rig.start('4', '--isolate', '--commit');
  await until(
    () => rig.exists('../landing'),
    () => 'the landing',
  );
  rig.agent.on(implement('4.1'), { write: { 'src/4.1/hearts.txt': 'hearts\n' } });
  expect(rig.journal().findLast(({ type }) => type === 'gate.started').gate).toBe('merge');
  await send(rig, 'note', '4.1', 'use hearts');
  rig.write({ '../go': '' });

  expect(await run.ended()).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1', 'implement 4.1', 'review 4.1']);
  expect(rig.git('show', 'HEAD:src/4.1/hearts.txt')).toBe('hearts');
});

test.each([['--no-isolate'], ['--isolate']])('%s: work-phase goes on without a skipped task', async (placement) => {
  const rig = backlog(['T-1', 'T-2', 'T-3']);
  const held = rig.agent.hold(implement('T-1'));
  const run = rig.start('work', placement, '--keep-going');
  await held.reached();
  await send(rig, 'note', 'T-3', 'use hearts');
  await send(rig, 'skip', 'T-1');
  const ended = await run.ended();

  expect(ended).toExit(1);
  expect(ended.output).toMatch(/You skipped T-1, so[\s\S]*git merge --squash work-phase\//);
  expect(ticked(rig)).toEqual(['T-2', 'T-3']);
  expect(parkedBranches(rig)).toHaveLength(1);
  expect(rig.agent.find(implement('T-3')).at(-1).prompt).toContain('use hearts');
  expect(await rig.run('work', placement)).toExit(0);
  expect(ticked(rig)).toEqual(['T-1', 'T-2', 'T-3']);
});

test('a run in a worktree gets a note that an interrupted run had received, and stop --now finds both', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.write({ '.git/phase-run/requests/1-damaged.json': '{"vers' });
  const first = await rig.heldAt(implement('4.1'), '4', '--isolate');
  expect((await rig.run('4')).output).toContain('pause it with `phase-run stop`');
  await send(rig, 'note', '4.1', 'use hearts');
  await send(rig, 'stop', '--now');
  const interrupted = await first.ended();
  expect(interrupted).toExit(130);
  expect(interrupted.output).toMatch(/Remove \S+1-damaged\.json/);
  expect(await rig.cli('abandon')).toExit(0);

  const run = await rig.heldAt(implement('4.1'), '4', '--worktree', '--yes');
  expect(await rig.cli('stop', '--now')).toExit(0);

  expect(await run.ended()).toExit(130);
  expect(rig.agent.calls[1].prompt).toContain('use hearts');
});

test('a skip and a stop each withdraw a question', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  rig.agent.on({ role: 'implement' }, { claim: { completed: [] }, work: false });
  const terminal = rig.terminal('4', '--parallel', '1', '--max-attempts', '1');
  const asked = (n) =>
    until(
      () => rig.journal().filter(({ type }) => type === 'question.asked').length === n,
      () => terminal.screen(),
    );
  await asked(1);
  await send(rig, 'skip', '4.1');
  await asked(2);
  await send(rig, 'stop');

  expect(await terminal.ended()).toExit(3);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.2']);
  expect(parkedBranches(rig)).toEqual(['']);
});

test('a skip and a stop each end a wait for a usage limit', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  rig.agent.on({ role: 'review' }, { exit: 75, stderr: 'retry-after: 3600\n' });
  const run = rig.start('4', '--parallel', '1');
  const waits = (n) =>
    until(
      () => rig.journal().filter(({ type }) => type === 'wait.started').length === n,
      () => `wait ${n}`,
    );
  await waits(1);
  await send(rig, 'skip', '4.1');
  await waits(2);
  await send(rig, 'stop');

  expect(await run.ended()).toExit(3);
  expect(parkedBranches(rig)).toEqual(['phase-run/parked/4.1']);
});

test('a step plan takes a note and a stop, and refuses a skip', async () => {
  const rig = new Rig({ files: { 'plan.md': STEPS } });
  const held = rig.agent.hold({ role: 'implement' }, { write: { 'table.sql': 'table\n' } });
  const run = rig.start('steps', 'plan.md', '--continue');
  const [unit] = (await held.reached()).units;
  expect((await rig.cli('skip', unit)).output).toContain('strictly in order');
  await send(rig, 'note', unit, 'use hearts');
  await send(rig, 'stop');
  held.release();

  expect(await run.ended()).toExit(3);
  expect(rig.agent.trace()).toEqual([`implement ${unit}`, `implement ${unit}`, `review ${unit}`]);
  expect(rig.agent.calls[1].prompt).toContain('use hearts');
  expect(rig.read('plan.md').match(/\[x\]/g)).toHaveLength(1);
});

test("a feature's group takes a note until it is being committed", async () => {
  const rig = new Rig({ files: featureFiles() });
  rig.program('hook', `touch ${rig.dir}/committing; until [ -e ${rig.dir}/go ]; do sleep 0.05; done`);
  symlinkSync(rig.path('../bin/hook'), rig.path('.git/hooks/pre-commit'));
  const held = rig.agent.hold(implement('F03.1'), { write: { 'storage.txt': 'storage\n' } });
  const run = rig.start('feature', 'F03', '--no-pr');
  await held.reached();
  await send(rig, 'note', 'F03.1', 'use hearts');
  await send(rig, 'stop');
  held.release();
  await until(
    () => rig.exists('../committing'),
    () => 'the commit',
  );
  expect((await rig.cli('note', 'F03.1', 'too late')).output).toContain('is being ticked');
  rig.write({ '../go': '' });

  expect(await run.ended()).toExit(3);
  expect(rig.agent.calls.map(({ prompt }) => prompt.includes('use hearts'))).toEqual([false, true]);
});

test('a request that cannot be met is refused, and changes nothing', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{ status: 'x' }] }, '4.2'] } });
  const before = rig.everything();
  const refuses = async (line, message) => {
    const outcome = await rig.sh(line);
    expect(outcome).toExit(2);
    expect(outcome.output).toContain(message);
  };
  await refuses('phase-run stop', 'No run is live');
  await refuses('phase-run skip 4.2', 'No run is live');
  await refuses('phase-run note 4.1 text', '4.1 has nothing left to build');
  await refuses('phase-run note 4.22 text', 'No plan has a unit 4.22');
  await refuses('phase-run note 4.2 " "', 'The note is empty');
  for (const command of ['stop', 'skip 4.2', 'note 4.2 text'])
    await refuses(`PHASE_RUN_ROLE=implement phase-run ${command}`, "inside an agent's call");
  expect(rig.everything()).toEqual(before);
});
