import { beforeAll, expect, test } from 'vitest';
import { isRunning, Rig, until } from '../support/rig.ts';
import { Cluster, temporalCli } from '../support/temporal.ts';

beforeAll(temporalCli);

test('every view says which worker has a unit, after a kill of the run and a takeover too', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: echo checked\ntemporal:\n  heartbeat_timeout: 8s\n' });
  const cluster = await Cluster.start(rig, 1);
  const [first] = cluster.workers;
  const started = () => rig.journal().filter(({ type }) => type === 'call.started').length;
  const held = rig.agent.hold({ role: 'implement' });
  const terminal = rig.terminal('4', ...cluster.flags);
  await held.reached();
  const adding = cluster.addWorker();
  await terminal.waitFor(new RegExp(`4\\.1 — .*\\d\\S* on ${first.name}`));
  expect((await rig.cli('status')).output).toContain(`4.1 is on the worker ${first.name}`);

  const [{ pid }] = rig.journal();
  process.kill(pid, 'SIGKILL');
  await until(() => !isRunning(pid));
  expect((await rig.cli('status')).output).toMatch(new RegExp(`Still with a worker.*The worker\\s+${first.name}`, 's'));

  const resumed = rig.start('4', '--json', ...cluster.flags);
  await until(() => started() === 2);
  const { runs } = JSON.parse((await rig.cli('status', '--json')).stdout);
  expect(runs[0].agents).toMatchObject([{ role: 'implement', worker: first.name }]);

  const second = await adding;
  const review = rig.agent.hold({ role: 'review' });
  await first.process.kill('SIGKILL');
  await review.reached();
  await until(() => rig.journal().some(({ role }) => role === 'review'));
  const later = JSON.parse((await rig.cli('status', '--json')).stdout);
  expect(later.runs[0].agents).toMatchObject([{ role: 'review', worker: second.name }]);
  review.release();

  const outcome = await resumed.ended();
  expect(outcome).toExit(0);
  expect(JSON.parse(outcome.stdout).landed).toMatchObject([
    { worker: second.name, takeovers: [{ from: first.name, to: second.name }] },
  ]);
  const takeover = `The worker ${second.name} takes over 4.1 from ${first.name}`;
  const [log, unitLog] = await Promise.all([rig.cli('log'), rig.cli('log', '4.1')]);
  expect(log.output).toContain(takeover);
  expect(log.output).not.toContain('is on the worker');
  expect(unitLog.output).toMatch(new RegExp(`It never answered: its worker stopped\\.\n.*${takeover}`));
  const { url } = await rig.watch();
  const unitPage = new URL(url);
  unitPage.searchParams.set('unit', '4.1');
  const page = await (await fetch(unitPage)).text();
  expect(page.replace(/<[^>]+>/g, '')).toContain(`${takeover}attempt 1`);
}, 120_000);
