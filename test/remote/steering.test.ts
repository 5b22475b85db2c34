import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { GOOD, PASS, uiSprint, webRig } from '../gates/browser/web-app.ts';
import { browserTest } from '../support/browser.ts';
import { fakeClaude } from '../support/fake-claude.ts';
import { AGENT, isRunning, Rig, until } from '../support/rig.ts';
import { Cluster, temporalCli } from '../support/temporal.ts';
import { backlog, ticked } from '../workflows/queue/backlog.ts';

beforeAll(temporalCli);

const implement = (unit) => ({ role: 'implement' as const, unit });
const entries = (rig: Rig, type: string) => rig.journal().filter((entry) => entry.type === type);
const limit = (seconds: number) => ({ work: false, exit: 75, stderr: `retry-after: ${seconds}\n` });
const sha = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** The history of every workflow, or of those that are running. */
async function histories(cluster: Cluster, ...filter: string[]) {
  const workflows = JSON.parse(await cluster.temporal('workflow', 'list', '-o', 'json', ...filter));
  return Promise.all(
    workflows.map(({ execution }) => cluster.temporal('workflow', 'show', '-w', execution.workflowId, '-o', 'json')),
  );
}

test('a note, a skip and a stop reach the units on a worker, and a usage limit is waited out or pauses', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.1' }] } });
  const cluster = await Cluster.start(rig, 1, '--slots', '2');
  const flags = ['--commit', '--max-attempts', '1', ...cluster.flags];
  const skipped = rig.agent.hold(implement('4.2'));
  const review = rig.agent.hold({ role: 'review', unit: '4.1' });
  const run = rig.start('4', ...flags);
  const { pid } = await skipped.reached();
  await review.reached();

  rig.agent.on(implement('4.1'), { write: { 'src/4.1/hearts.txt': 'hearts\n' } });
  expect(await rig.cli('note', '4.1', 'use hearts')).toExit(0);
  expect(await rig.cli('skip', '4.2')).toExit(0);
  await until(() => rig.git('branch', '--list', '*/parked/*'));
  expect(isRunning(pid)).toBe(false);
  rig.agent.on({ ...implement('4.3'), times: 1 }, limit(1));
  rig.agent.on({ role: 'review', unit: '4.3', times: 1 }, limit(3600));
  review.release();
  await until(
    () => entries(rig, 'wait.started').length === 2,
    () => run.output,
  );
  expect(await rig.cli('stop')).toExit(0);

  const stopped = await run.ended();
  expect(stopped).toExit(3);
  expect(rig.statuses(4)).toEqual({ 4.1: ['x'], 4.2: ['—'], 4.3: ['—'] });
  expect(rig.agent.find(implement('4.1')).map(({ prompt }) => prompt.includes('use hearts'))).toEqual([false, true]);
  expect(rig.git('show', 'HEAD:src/4.1/hearts.txt')).toBe('hearts');
  expect(rig.git('diff', '--name-only', 'HEAD...phase-run/parked/4.2')).toMatch(/^src\/4\.2\/[^\n]+$/);
  expect(rig.agent.find({ unit: '4.3' }).map(({ role }) => role)).toEqual(['implement', 'implement', 'review']);
  expect(cluster.refs()).toEqual([]);

  // Each new run tries the worker's login again, as it would a local one.
  rig.agent.on({ role: 'review', unit: '4.3', times: 2 }, limit(3600));
  const paused = await rig.run('4.3', ...flags, '--no-wait');
  expect(paused).toExit(3);
  expect(paused.output).toContain('Paused. The reviewer of 4.3 (command) is at its usage limit');
  const late = await rig.run('4.3', ...flags, '--max-time', '30m', '--json');
  expect(JSON.parse(late.stdout).ending).toMatchObject({ kind: 'agent-paused', beyondBudget: true });
  expect(rig.agent.find({ role: 'review', unit: '4.3' })).toHaveLength(3);
  expect(rig.agent.find(implement('4.3'))).toHaveLength(2);
});

test("no worker starts a call once the run's budget is used up, and the next run repeats none", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  fakeClaude(rig, 0.25);
  const cluster = await Cluster.start(rig, 1, '--slots', '2');
  const run = (...flags) => rig.cli('4', '--json', ...cluster.flags, ...flags);
  const roles = (unit) => rig.agent.find({ unit }).map(({ role }) => role);

  // A call is 1000 tokens. 4.2 uses the whole budget while 4.1, in its first call, still has some of its allowance.
  const held = rig.agent.hold(implement('4.1'));
  rig.agent.on({ ...implement('4.2'), attempt: 1 }, { wait: held.reached });
  rig.agent.on({ role: 'review', unit: '4.2', times: 1 }, { verdicts: { '4.2 | 1': 'NOT_MET | README.md:1 wrong' } });
  const first = run('--max-tokens', '3000');
  await until(() => entries(rig, 'call.finished').length === 3);
  const isTold = async () => (await histories(cluster, '-q', 'ExecutionStatus="Running"')).join().includes('SIGNALED');
  await vi.waitUntil(isTold, { timeout: 60_000 });
  held.release();
  const tokens = await first;
  expect(tokens).toExit(3);
  expect(JSON.parse(tokens.stdout).ending).toMatchObject({ kind: 'budget', measure: 'tokens', limit: 3000 });
  expect([roles('4.1'), roles('4.2')]).toEqual([['implement'], ['implement', 'review', 'implement']]);

  rig.agent.on({ role: 'review', unit: '4.1' }, { verdicts: { '4.1 | 1': 'NOT_MET | README.md:1 wrong' } });
  rig.agent.on({ role: 'review', unit: '4.2' }, { wait: () => until(() => roles('4.1').length > 1) });
  const cost = await run('--max-cost', '0.5');
  expect(cost).toExit(3);
  expect(JSON.parse(cost.stdout).ending).toMatchObject({ kind: 'budget', measure: 'costUsd', limit: 0.5, spent: 0.5 });
  expect(rig.read('../claude-args').match(/(?<=--max-budget-usd )\S+/g)).toEqual(['0.250000', '0.250000']);
  expect(rig.agent.trace(4).sort()).toEqual(['review 4.1', 'review 4.2']);
  expect(rig.statuses(4)).toEqual({ 4.1: ['—'], 4.2: ['x'] });
  expect(cluster.refs()).toEqual([]);
});

test('work-phase parks a failed task, and a 50 MB transcript comes back whole, in no payload', async () => {
  const rig = backlog(['T-1', 'T-2', { id: 'T-3', depends: 'T-2' }]);
  const cluster = await Cluster.start(rig, 1, '--slots', '2');
  const noise = Array.from({ length: 500 }, (_, line) => `${`${line} words `.repeat(12_500).slice(0, 100_000)}\n`).join(
    '',
  );
  rig.write({ '../noise': noise });
  rig.program(
    'loud-agent',
    `[ "$PHASE_RUN_ROLE $PHASE_RUN_UNITS" = "implement T-1" ] && cat ${rig.dir}/noise\nexec ${AGENT}`,
  );
  rig.agent.on(implement('T-2'), { write: { 'half.txt': 'half\n' }, claim: { completed: [] } });
  const flags = ['--keep-going', '--parallel', '2', '--max-attempts', '1', '--agent-command', 'loud-agent'];

  expect(await rig.spawn(['work-phase', ...flags, ...cluster.flags]).ended()).toExit(1);

  expect(ticked(rig)).toEqual(['T-1']);
  expect(rig.agent.calls.filter((call) => !cluster.workerOf(call))).toEqual([]);
  expect(rig.git('show', 'work-phase/T-2:half.txt')).toBe('half');
  expect(rig.git('status', '--short')).toBe('');
  expect(cluster.refs()).toEqual([]);
  const { dir } = entries(rig, 'call.started').find(({ units }) => units[0] === 'T-1');
  expect(dir).toContain(rig.path('.git/phase-run'));
  const transcript = readFileSync(join(dir, 'stdout.log'));
  expect(sha(transcript.subarray(0, noise.length))).toBe(sha(noise));
  expect(transcript.subarray(noise.length).toString()).toContain('COMPLETED: 1');
  const sizes = (await histories(cluster)).map(({ length }) => length);
  expect(sizes.length).toBeGreaterThan(2);
  expect(Math.max(...sizes)).toBeLessThan(50_000);
});

browserTest("a UI sprint's screenshots reach the checkout and the report", async () => {
  const rig = webRig({ phases: { 4: [{ ...uiSprint('4.1'), module: 'src/4.1/' }] } });
  rig.write({ 'web/shelf.html': GOOD });
  const cluster = await Cluster.start(rig, 1);
  rig.agent.on({ role: 'wave-test' }, { answer: PASS });

  expect(await rig.run('4', '--check', 'true', ...cluster.flags)).toExit(0);

  const shot = readFileSync(rig.path('docs/phases/.runs/screenshots/phase-4/sprint-4.1/shelf-375.png'));
  expect((await rig.cli('report', '--html', '-')).stdout).toContain(shot.toString('base64'));
  expect(rig.git('status', '--short', '-uall')).not.toContain('.png');
});
