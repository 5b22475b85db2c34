// A real Temporal server on loopback, a bare repository, and workers that each have their own HOME and clone:
//
//   const cluster = await Cluster.start(rig, 2);
//   expect(await rig.run('4', ...cluster.flags)).toExit(0);
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { temporalCli } from '../../.ci/temporal-cli.mjs';
import { freePort } from '../../src/system/ports.ts';
import { CliProcess } from './cli-process.ts';
import type { Rig } from './rig.ts';

export { temporalCli };

export interface TestWorker {
  process: CliProcess;
  name: string;
  home: string;
  clone: string;
}

export class Cluster {
  readonly workers: TestWorker[] = [];
  readonly bare: string;
  server?: CliProcess;
  #rig: Rig;
  #port: number;
  #processes: CliProcess[] = [];

  private constructor(rig: Rig, port: number) {
    this.#rig = rig;
    this.#port = port;
    this.bare = join(rig.dir, 'remote.git');
    onTestFinished(async () => void (await Promise.allSettled(this.#processes.map((one) => one.kill('SIGKILL')))));
    rig.git('clone', '-q', '--bare', '.', this.bare);
  }

  /** The remote starts as a copy of the rig's repository. */
  static async start(rig: Rig, workers: number, ...workerFlags: string[]) {
    const cluster = new Cluster(rig, await freePort());
    await cluster.startServer();
    await Promise.all(Array.from({ length: workers }, () => cluster.addWorker(...workerFlags)));
    return cluster;
  }

  get address() {
    return `127.0.0.1:${this.#port}`;
  }

  get flags() {
    return ['--temporal', this.address, '--repo', this.bare];
  }

  /** Its data is in memory unless it is given a `database` file, so a restart then forgets every workflow. */
  async startServer(database?: string) {
    const flags = ['--headless', '--ip', '127.0.0.1', '--port', String(this.#port), '--log-level', 'error'];
    const command = [
      await temporalCli(),
      'server',
      'start-dev',
      ...flags,
      ...(database ? ['--db-filename', database] : []),
    ];
    const server = this.#spawn(command, this.#rig.env);
    this.server = server;
    await server.waitFor(/Server: /);
  }

  async addWorker(...flags: string[]) {
    const home = mkdtempSync(join(this.#rig.dir, 'worker-'));
    // Bundling the workflows takes seconds, so the workers of a test run share the result.
    const bundles = join(process.env.TEST_BUILD as string, 'workflows');
    for (const folder of [bundles, join(home, '.cache/phase-run')]) mkdirSync(folder, { recursive: true });
    symlinkSync(bundles, join(home, '.cache/phase-run/workflows'));
    return this.startWorker(home, ...flags);
  }

  /** With the HOME of a worker that has ended, it is that worker again. */
  async startWorker(home: string, ...flags: string[]) {
    const process = this.#spawn(
      ['phase-run', 'worker', ...this.flags, ...flags],
      { ...this.#rig.env, HOME: home },
      home,
    );
    const [, name, clone] = await process.waitFor(/Worker (\S+) is ready[\s\S]*Clone: +(\S+)/);
    const worker: TestWorker = { process, name, home, clone };
    this.workers.push(worker);
    return worker;
  }

  /** The worker that made this call of the agent. */
  workerOf({ env }: { env: Record<string, string> }) {
    return this.workers.findLast(({ home }) => home === env.HOME);
  }

  /** phase-run's refs in the remote. */
  refs() {
    return this.git('for-each-ref', '--format=%(refname)', 'refs/phase-run').split('\n').filter(Boolean);
  }

  /** Every object that the remote has ever been sent, as one text. */
  everythingSent() {
    return this.git('cat-file', '--batch-all-objects', '--batch');
  }

  git(...args: string[]) {
    return execFileSync('git', args, {
      cwd: this.bare,
      env: this.#rig.env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    }).trimEnd();
  }

  async temporal(...args: string[]) {
    return (
      await execa(await temporalCli(), [...args, '--address', this.address], { env: this.#rig.env, extendEnv: false })
    ).stdout;
  }

  #spawn(command: string[], env: Record<string, string>, cwd = this.#rig.dir) {
    const started = new CliProcess(command, cwd, env);
    this.#processes.push(started);
    return started;
  }
}
