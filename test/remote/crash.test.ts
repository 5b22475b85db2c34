import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { fakeClaude } from '../support/fake-claude.ts';
import { outliving } from '../support/kill.ts';
import { planPath, Rig, type RigOptions, until } from '../support/rig.ts';
import type { Call } from '../support/scripted-agent.ts';
import { Cluster, temporalCli } from '../support/temporal.ts';

beforeAll(temporalCli);
// Each test makes several runs, so that it starts only one cluster.
vi.setConfig({ testTimeout: 300_000 });

/** The check never ends on a worker whose HOME holds a file named `hang`. */
const CHECK = 'check: test ! -e $HOME/hang || { echo $$ > $HOME/check.pid; sleep 600; }\n';

const LOCALLY = ['--no-temporal', '--isolate'];

/** One cluster for several phases, and a second project in which the same phases run on one machine. */
async function setUp(phases: RigOptions['phases'], settings = '') {
  const project = { phases, config: CHECK + settings };
  const [rig, local] = [new Rig(project), new Rig(project)];
  const cluster = await Cluster.start(rig, 0);
  fakeClaude(rig, 0.25);
  const launch = (phase: number, flags = cluster.flags) =>
    rig.spawn(['phase-run', String(phase), '--commit', '--parallel', '4', '--agent', 'claude', ...flags]);
  const running = async () =>
    JSON.parse(await cluster.temporal('workflow', 'list', '-o', 'json', '-q', 'ExecutionStatus="Running"'));

  const expectNothingLeft = async () => {
    expect(await outliving(({ pid }) => rig.agent.calls.some((call) => call.pid === pid))).toEqual([]);
    expect(cluster.refs()).toEqual([]);
    expect(rig.git('for-each-ref', 'refs/phase-run/remote')).toBe('');
    await expect.poll(running, { timeout: 20_000, interval: 500 }).toEqual([]);
  };

  /** `calls` are the roles that each unit was given to, in order. */
  const expectAsLocal = async (phase: number, calls: Record<string, string>) => {
    expect(await local.run(String(phase), '--isolate', '--commit')).toExit(0);
    expect(rig.git('ls-tree', '-r', 'HEAD')).toBe(local.git('ls-tree', '-r', 'HEAD'));
    expect(rig.git('status', '--short')).toBe(local.git('status', '--short'));
    const roles = (unit: string) => rig.agent.find({ unit }).map(({ role }) => role);
    expect(Object.fromEntries(Object.keys(calls).map((unit) => [unit, roles(unit).join(' ')]))).toEqual(calls);
    await expectNothingLeft();
  };

  /** An implementer that leaves a file, which only its first call writes, and then waits. */
  const holdWithDraft = (unit: string) => {
    const step = { write: { [`draft-${unit}.txt`]: 'begun\n' } };
    local.agent.on({ role: 'implement', unit }, step);
    return rig.agent.hold({ role: 'implement', unit }, step);
  };
  const hold = (role: Call['role'], unit: string) => rig.agent.hold({ role, unit });
  const start = async (phase: number, ...held: ReturnType<typeof hold>[]) => {
    const run = launch(phase);
    return { run, calls: await Promise.all(held.map(({ reached }) => reached())) };
  };
  const finishedOnWorker = (unit: string) =>
    until(() => cluster.workers.some(({ process }) => process.output.includes(`Unit ${unit}: finished`)));
  return {
    rig,
    local,
    cluster,
    launch,
    start,
    hold,
    holdWithDraft,
    finishedOnWorker,
    expectAsLocal,
    expectNothingLeft,
  };
}

test('another worker takes over from one that is killed or interrupted', async () => {
  const { rig, cluster, start, hold, holdWithDraft, expectAsLocal } = await setUp(
    { 1: ['1.1', '1.2'], 2: ['2.1'] },
    'temporal: { heartbeat_timeout: 6s }\n',
  );
  const first = await cluster.addWorker();

  const killed = await start(1, hold('implement', '1.1'), hold('review', '1.2'));
  const second = await cluster.addWorker();
  await first.process.kill('SIGKILL');
  expect(await killed.run.ended()).toExit(0);
  expect(killed.run.output).toContain(`The worker ${second.name} takes over 1.2 from ${first.name}`);
  await expectAsLocal(1, { '1.1': 'implement implement review', '1.2': 'implement review review' });

  const interrupted = await start(2, holdWithDraft('2.1'));
  expect(await second.process.kill('SIGINT')).toExit(0);
  await interrupted.run.waitFor(/Waiting for a free worker/);
  await cluster.startWorker(first.home);
  expect(await interrupted.run.ended()).toExit(0);
  expect(cluster.workerOf(rig.agent.calls.at(-1)).name).toBe(first.name);
  await expectAsLocal(2, { '2.1': 'implement implement review' });
});

test('jobs go on while their run is killed or asleep, and Ctrl-C cancels them', async () => {
  const phases = { 1: ['1.1', '1.2', '1.3', '1.4'], 2: ['2.1'], 3: ['3.1'] };
  const {
    rig,
    local,
    cluster,
    launch,
    start,
    hold,
    holdWithDraft,
    finishedOnWorker,
    expectAsLocal,
    expectNothingLeft,
  } = await setUp(phases);
  await cluster.addWorker('--slots', '4');

  // 1.1 finishes meanwhile, 1.2 is still in its call, 1.3 loses its workspace here, and the text of 1.4 changes.
  const held = [hold('implement', '1.1'), hold('implement', '1.2'), hold('review', '1.3'), holdWithDraft('1.4')];
  await (await start(1, ...held)).run.kill('SIGKILL');
  held[0].release();
  held[2].release();
  await Promise.all([finishedOnWorker('1.1'), finishedOnWorker('1.3')]);
  rmSync(rig.inWorkspace('1.3'), { recursive: true });
  for (const one of [rig, local]) {
    one.edit(planPath(1), 'Build piece 1 of 1.4', 'Build piece 1 of 1.4 with care');
    one.commit('Reword a task');
  }
  const resumed = launch(1);
  await until(
    () => rig.statuses(1)['1.1'][0] === 'x',
    () => resumed.output,
  );
  held[1].release();
  expect(await resumed.ended()).toExit(0);
  const finished = rig.journal().filter(({ type }) => type === 'call.finished');
  expect(finished.flatMap(({ usage }) => usage?.costUsd ?? [])).toEqual(Array(8).fill(0.25));
  // The killed run may have counted the implementer of 1.3 already.
  expect(resumed.output).toMatch(/total .*\$(2\.00|1\.75)/);
  const once = 'implement review';
  await expectAsLocal(1, { '1.1': once, '1.2': once, '1.3': once, '1.4': 'implement implement review' });

  const whileAsleep = hold('implement', '2.1');
  const asleep = await start(2, whileAsleep);
  asleep.run.child.kill('SIGSTOP');
  whileAsleep.release();
  await finishedOnWorker('2.1');
  asleep.run.child.kill('SIGCONT');
  expect(await asleep.run.ended()).toExit(0);
  await expectAsLocal(2, { '2.1': once });

  const interrupted = await start(3, holdWithDraft('3.1'));
  expect(await interrupted.run.kill('SIGINT')).toExit(130);
  expect(existsSync(rig.inWorkspace('3.1', 'draft-3.1.txt'))).toBe(true);
  await expectNothingLeft();
  expect(await launch(3).ended()).toExit(0);
  await expectAsLocal(3, { '3.1': 'implement implement review' });
});

test('after a killed run, --no-temporal and abandon take the jobs back with their work', async () => {
  const { rig, cluster, launch, start, hold, holdWithDraft, finishedOnWorker, expectAsLocal, expectNothingLeft } =
    await setUp({
      1: ['1.1', '1.2'],
      2: ['2.1'],
      3: ['3.1'],
    });
  const { home } = await cluster.addWorker();

  const finishing = hold('implement', '1.1');
  await (await start(1, finishing, holdWithDraft('1.2'))).run.kill('SIGKILL');
  finishing.release();
  await finishedOnWorker('1.1');
  expect(await launch(1, LOCALLY).ended()).toExit(0);
  await expectAsLocal(1, { '1.1': 'implement review', '1.2': 'implement implement review' });

  // The baseline's check belongs to no job.
  const [hang, pidFile] = [join(home, 'hang'), join(home, 'check.pid')];
  rig.write({ [hang]: '' });
  const checking = launch(2);
  const check = await until(() => rig.exists(pidFile) && Number(rig.read(pidFile)));
  await checking.kill('SIGKILL');
  rmSync(hang);
  expect(await launch(2, LOCALLY).ended()).toExit(0);
  expect(await outliving(({ pid }) => pid === check)).toEqual([]);
  await expectAsLocal(2, { '2.1': 'implement review' });

  await (await start(3, holdWithDraft('3.1'))).run.kill('SIGKILL');
  expect(await rig.cli('abandon')).toExit(0);
  const { parked } = rig.journal().findLast(({ type }) => type === 'park.finished');
  expect(rig.git('show', `${parked.branch}:draft-3.1.txt`)).toBe('begun');
  await expectNothingLeft();
});

test('a server that is killed loses no call, with its database or without', async () => {
  const { rig, cluster, start, hold, finishedOnWorker, expectAsLocal } = await setUp({
    1: ['1.1', '1.2'],
    2: ['2.1', '2.2'],
  });
  const database = join(rig.dir, 'temporal.db');
  await cluster.server.kill('SIGKILL');
  await cluster.startServer(database);
  await Promise.all([cluster.addWorker(), cluster.addWorker()]);

  for (const [phase, kept] of [
    [1, database],
    [2, undefined],
  ]) {
    const [early, late] = [hold('implement', `${phase}.1`), hold('review', `${phase}.2`)];
    const { run } = await start(phase, early, late);
    await cluster.server.kill('SIGKILL');
    early.release();
    await run.waitFor(/The Temporal server at/);
    await finishedOnWorker(`${phase}.1`);
    await cluster.startServer(kept);
    await until(
      () => rig.statuses(phase)[`${phase}.1`][0] === 'x',
      () => run.output,
    );
    late.release();
    expect(await run.ended()).toExit(0);
    // The review had not finished, so the server may have given it to the other worker.
    await expectAsLocal(phase, {
      [`${phase}.1`]: 'implement review',
      [`${phase}.2`]: expect.stringMatching(/^implement review( review)?$/),
    });
  }
});
