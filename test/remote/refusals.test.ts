import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { VERSIONS } from '../../src/remote/task-context.ts';
import { Rig } from '../support/rig.ts';
import { Cluster, temporalCli } from '../support/temporal.ts';

beforeAll(temporalCli);

const PROJECT = { phases: { 4: ['4.1'] }, config: 'check: echo checked\n' };
const token = (letter: string) => `ghp_${`${letter}B3dE6gH9`.repeat(4)}`;

/** Runs phase 4, which must be refused with nothing changed, here or in the remote. */
async function refused(rig: Rig, cluster: Cluster, ...flags: string[]) {
  const seen = () => [rig.git('status', '--short'), rig.git('log', '--oneline'), rig.plan(4), cluster.refs()];
  const before = seen();
  const outcome = await rig.run('4', ...flags);
  expect(outcome).toExit(2);
  expect(seen()).toEqual(before);
  expect(rig.agent.calls).toEqual([]);
  return outcome.output;
}

async function doctor(rig: Rig, ...flags: string[]) {
  const { code, stdout } = await rig.cli('doctor', '--json', ...flags);
  return { code, ...Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check])) };
}

test('a run that lacks a server, a worker or a remote says what to do, and so does doctor', async () => {
  const rig = new Rig({ ...PROJECT, config: 'check: only-on-workers\n' });
  const cluster = await Cluster.start(rig, 0);
  const { flags, address, bare } = cluster;
  const nowhere = ['--repo', join(rig.dir, 'nowhere.git')];
  const startWorker = `phase-run worker --temporal ${address} --repo ${bare}`;

  expect(await refused(rig, cluster, '--temporal', address)).toContain('--repo GIT_URL');
  expect(await refused(rig, cluster, ...flags, '--no-isolate')).toContain('cannot be used with --no-isolate');
  expect(await refused(rig, cluster, ...flags, ...nowhere)).toMatch(/Cannot read .*nowhere\.git.*Check --repo/s);
  const [noWorker, diagnosed] = await Promise.all([refused(rig, cluster, ...flags), doctor(rig, ...flags, ...nowhere)]);
  expect(noWorker).toContain(startWorker);
  expect(diagnosed).toMatchObject({
    code: 1,
    server: { status: 'ok' },
    workers: { status: 'fail', fix: expect.stringContaining('phase-run worker --temporal') },
    remote: { status: 'fail', detail: expect.stringContaining('Cannot read') },
  });

  rig.env.TEMPORAL_NAMESPACE = 'from-variable';
  expect(await refused(rig, cluster, ...flags)).toMatch(/namespace "from-variable".*Check --namespace/s);
  expect(await refused(rig, cluster, ...flags, '--namespace', 'from-flag')).toContain('namespace "from-flag"');
  delete rig.env.TEMPORAL_NAMESPACE;

  // This server has no TLS, and Temporal turns TLS on for an API key.
  const withVariable = (setting: string) => rig.sh(`${setting} phase-run doctor ${flags.join(' ')}`);
  for (const { output } of await Promise.all(['TEMPORAL_TLS=true', 'TEMPORAL_API_KEY=dummy'].map(withVariable)))
    expect(output).toContain(`No Temporal server answers at ${address}`);

  await cluster.server.kill('SIGKILL');
  expect(await refused(rig, cluster, ...flags)).toMatch(/No Temporal server answers.*temporal server start-dev/s);
  expect(Object.keys(await doctor(rig)).filter((name) => /temporal|server|workers|remote/.test(name))).toEqual([]);

  rig.write({ 'draft.txt': 'draft\n', 'local.env': 'A=1\n' });
  const before = rig.everything();
  const dry = await rig.run('4', '--dry-run', ...flags, ...nowhere);
  expect(dry).toExit(0);
  expect(dry.output).toContain(`would go to the workers through ${nowhere[1]}`);
  expect(dry.output).toMatch(/at most 1 commit\n.*Uncommitted: draft\.txt\n.*Staying here: local\.env/);
  expect(dry.output).not.toContain('was not found');
  expect(rig.everything()).toEqual(before);
}, 120_000);

test('a coordinator with no agent of its own says that the workers choose', async () => {
  const rig = new Rig({ ...PROJECT, files: { 'tasks.md': '- [ ] Print the date\n' } });

  for (const command of ['4', 'work']) {
    const dry = await rig.cli(command, '--dry-run', '--temporal', '127.0.0.1:1', '--repo', rig.root);
    expect(dry.output).toMatch(/implement +each worker's default/);
  }
});

test('a worker refuses what is not its own, and no credential leaves this machine', async () => {
  const rig = new Rig(PROJECT);
  const cluster = await Cluster.start(rig, 0);
  // Git turns this address into the bare repository's path.
  const url = `http://me:open-sesame@${cluster.address}/app.git`;
  const settings = join(rig.dir, 'gitconfig');
  rig.write({
    [settings]: `[include]\npath = ${rig.env.HOME}/.gitconfig\n[url "${cluster.bare}"]\ninsteadOf = ${url}\n`,
  });
  rig.env.GIT_CONFIG_GLOBAL = settings;
  const worker = await cluster.addWorker('--repo', url);
  const flags = ['--temporal', cluster.address, '--repo', url];
  rig.write({ '.git/hooks/pre-push': `#!/bin/sh\ntouch ${rig.dir}/hook-ran\nexit 1\n` });
  expect(await rig.sh('chmod +x .git/hooks/pre-push')).toExit(0);

  const unsent = cluster.everythingSent();
  const healthy = await doctor(rig, ...flags);
  expect(healthy).toMatchObject({ code: 0, remote: { status: 'ok' }, workers: { status: 'ok' } });
  expect(healthy.workers.detail).toContain(worker.name);

  const execute = async (task: object) => {
    const type = ['--type', 'phaseRunTask', '--task-queue', 'phase-run'];
    return cluster
      .temporal('workflow', 'execute', ...type, '--input', JSON.stringify(task))
      .catch(({ stdout }) => stdout);
  };
  const timeout = { heartbeatTimeoutMs: 30_000 };
  expect(await execute({ ...VERSIONS, ...timeout, version: 99 })).toMatch(/refused the task.*protocol 99/);
  expect(await execute({ ...VERSIONS, ...timeout, ref: 'refs/heads/main' })).toContain('its data is not valid');

  const other = join(rig.dir, 'other.git');
  rig.git('clone', '-q', '--bare', '.', other);
  expect(await refused(rig, cluster, ...flags, '--repo', other)).toMatch(
    /it serves .*app, and the task is for .*other/,
  );
  expect(rig.git('ls-remote', other, 'refs/phase-run/*')).toBe('');

  expect(await refused(rig, cluster, ...flags, '--check', `echo ${token('a')}`)).toContain('the flags or the config');
  rig.write({ 'key.txt': `${token('b')}\n` });
  expect(await refused(rig, cluster, ...flags)).toContain('key.txt:1, uncommitted');
  rig.commit('Add a key');
  rig.git('rm', '-q', 'key.txt');
  rig.commit('Remove the key');
  const [, finding] = /key\.txt:1, in commit \w+ \((.+?)\)/.exec(await refused(rig, cluster, ...flags));
  rig.write({ 'ci.env': 'MODE=test\n' });
  rig.commit('Add an env file');
  const [, envFile] = /ci\.env, in commit \w+ \((.+?)\)/.exec(await refused(rig, cluster, ...flags));
  expect(cluster.everythingSent()).toBe(unsent);

  rig.write({ 'phase-run.yaml': `${PROJECT.config}waive: ["${finding}", "${envFile}"]\n` });
  const outcome = await rig.run('4', ...flags);
  expect(outcome).toExit(0);
  expect(cluster.everythingSent()).toContain(token('b'));
  expect(rig.exists('../hook-ran')).toBe(false);

  const listed = JSON.parse(
    await cluster.temporal('workflow', 'list', '-o', 'json', '-q', 'WorkflowType="phaseRunTask"'),
  );
  const history = await cluster.temporal('workflow', 'show', '--detailed', '-w', listed[0].execution.workflowId);
  expect(history).toContain('127.0.0.1/app');
  const stored = Object.entries(rig.everything()).filter(([, text]) => text?.includes('open-sesame'));
  expect(stored.map(([path]) => path)).toEqual([]);

  const { output: ofWorker } = await worker.process.kill('SIGKILL');
  for (const text of [history, outcome.output, ofWorker, JSON.stringify(healthy), cluster.everythingSent()])
    expect(text).not.toContain('open-sesame');

  expect(await cluster.temporal('task-queue', 'describe', '--task-queue', 'phase-run')).toContain(worker.name);
  rig.git('checkout', '--', 'docs');
  rig.agent.calls.length = 0;
  expect(await refused(rig, cluster, ...flags)).toContain('No worker answers');
}, 180_000);
