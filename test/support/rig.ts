// A scratch project in which a test runs the built CLI:
//
//   const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }] } });
//   rig.agent.on({ role: 'review', attempt: 1 }, { verdicts: { '4.1 | 1': 'NOT_MET | README.md:1 wrong' } });
//   expect(await rig.run('4')).toExit(0);
//   expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'] });
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import type { Entry } from '../../src/model/events.ts';
import { CliProcess, printedCommands } from './cli-process.ts';
import { phaseFile, type SprintSpec, statusCells } from './phase-file.ts';
import { clearedEnv, type Files, quote, writeFiles } from './scratch.ts';
import { ScriptedAgent } from './scripted-agent.ts';
import { Terminal } from './terminal.ts';

export { sprintResult, verifyResult } from './answers.ts';
export { isRunning, printedCommands } from './cli-process.ts';
export { phaseFile } from './phase-file.ts';
export { until } from './scratch.ts';

/** The scripted agent's name on the rig's PATH, for `--agent-command` or a config's `command`. */
export const AGENT = 'scripted-agent';

export interface RigOptions {
  /** Each phase's sprints, or its whole markdown. It is written to `planPath(n)`. */
  phases?: Record<number, (string | SprintSpec)[] | string>;
  files?: Files;
  /** The text of phase-run.yaml. */
  config?: string;
  /** By default the files are committed on `main`. */
  git?: 'committed' | 'no-commits' | 'none';
}

export function planPath(phase: number) {
  return `docs/phases/Phase-${phase}-Work.md`;
}

/** Make one inside a test. All that it made and started is gone when the test ends. */
export class Rig {
  /** A private folder above the project, for whatever must stay out of the tree. */
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'rig-')));
  readonly root = join(this.dir, 'project');
  /** Where commands start. A test may change it, and `env`. */
  cwd = this.root;
  readonly env = clearedEnv(this.dir);
  readonly agent = new ScriptedAgent(join(this.dir, 'agent.address'));
  #processes: CliProcess[] = [];
  #terminals: Terminal[] = [];

  constructor({ phases = {}, files = {}, config, git = 'committed' }: RigOptions = {}) {
    onTestFinished(() => this.#close());
    const stub = fileURLToPath(new URL('agent-stub.bash', import.meta.url));
    this.program(AGENT, `exec bash --norc ${quote(stub)} ${quote(join(this.dir, 'agent.address'))}`);
    this.#install('phase-run', process.env.TEST_PRECOMPILED as string);
    this.#install('work-phase', process.env.TEST_PRECOMPILED as string);

    this.write({ 'README.md': '# A scratch project\n', ...files });
    if (config !== undefined) this.write({ 'phase-run.yaml': config });
    for (const [n, phase] of Object.entries(phases)) {
      this.write({ [planPath(Number(n))]: typeof phase === 'string' ? phase : phaseFile(n, phase) });
    }
    if (git !== 'none') this.git('init', '-q');
    if (git === 'committed') this.commit('Start');
  }

  /** From now on phase-run is the bundle as it ships, for a test of its memory or of how it loads. */
  useShippedBundle() {
    this.#install('phase-run', process.env.TEST_BUILD as string);
  }

  /** Runs phase-run to its end, with the scripted agent. */
  run(...args: string[]) {
    return this.start(...args).ended();
  }

  /** Runs phase-run to its end with these arguments alone, so with no agent. */
  cli(...args: string[]) {
    return this.spawn(['phase-run', ...args]).ended();
  }

  /** Starts phase-run with the scripted agent, and returns a handle for signals. */
  start(...args: string[]) {
    return this.spawn(['phase-run', ...args, '--agent-command', AGENT]);
  }

  /** Starts a run, and returns its handle once a call that matches is under way. That call never ends. */
  async heldAt(match: Parameters<ScriptedAgent['hold']>[0], ...args: string[]) {
    const held = this.agent.hold(match, { answer: 'It is never heard.' });
    const running = this.start(...args);
    await held.reached();
    return running;
  }

  /** Starts the web viewer. */
  async watch(...args: string[]) {
    const viewer = this.spawn(['phase-run', 'watch', ...args]);
    const [url] = await viewer.waitFor(/http:\S+(?=\n)/);
    return { viewer, url };
  }

  /** Starts phase-run with the scripted agent, on a terminal. */
  terminal(...args: string[]) {
    return this.terminalOf(...args, '--agent-command', AGENT);
  }

  /** Starts phase-run with these arguments alone, on a terminal. */
  terminalOf(...args: string[]) {
    const socket = join(this.dir, `tmux-${this.#terminals.length}.sock`);
    const terminal = new Terminal(['phase-run', ...args], this.cwd, this.env, socket);
    this.#terminals.push(terminal);
    return terminal;
  }

  /** Runs, through the shell, the last `phase-run …` command in an outcome's output that matches, with any flags added. */
  follow({ output }: { output: string }, pattern = /./, ...flags: string[]) {
    const command = printedCommands(output).findLast((line) => pattern.test(line));
    if (!command) throw new Error(`No command that matches ${pattern} was printed in:\n${output}`);
    return this.sh([command, ...flags.map(quote)].join(' '));
  }

  sh(line: string) {
    return this.spawn(['sh', '-c', line]).ended();
  }

  spawn(command: string[]) {
    const started = new CliProcess(command, this.cwd, this.env);
    this.#processes.push(started);
    return started;
  }

  /** Puts a shell script on the rig's PATH. */
  program(name: string, script: string) {
    const path = join(this.dir, 'bin', name);
    // It may be a link to one of the machine's programs, which a write would follow.
    rmSync(path, { force: true });
    writeFiles(this.dir, { [path]: `#!/bin/sh\n${script}\n` });
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  commit(message: string) {
    this.git('add', '-A');
    this.git('-c', 'maintenance.auto=false', 'commit', '-q', '-m', message);
  }

  path(name: string) {
    return resolve(this.root, name);
  }

  write(files: Files) {
    writeFiles(this.root, files);
  }

  /** Replaces the first `from` in a file, which must hold it. */
  edit(name: string, from: string, to: string) {
    expect(this.read(name)).toContain(from);
    this.write({ [name]: this.read(name).replace(from, () => to) });
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  exists(name: string) {
    return existsSync(this.path(name));
  }

  /** Every file under the project, those in .git too, with its bytes: to show that nothing was written. */
  everything() {
    const entries = readdirSync(this.root, { recursive: true, withFileTypes: true });
    return Object.fromEntries(
      entries.map((entry) => {
        const path = join(entry.parentPath, entry.name);
        return [relative(this.root, path), entry.isFile() ? readFileSync(path, 'latin1') : null];
      }),
    );
  }

  plan(phase: number) {
    return this.read(planPath(phase));
  }

  /** A phase's Status cells, by sprint. */
  statuses(phase: number) {
    return statusCells(this.plan(phase));
  }

  runLog(phase: number) {
    return this.#jsonLines(`docs/phases/.runs/phase-${phase}.jsonl`);
  }

  journal(): Entry[] {
    return this.#jsonLines('.git/phase-run/journal.jsonl');
  }

  /** A path in the workspace that a unit was last given under --isolate. */
  inWorkspace(unit: string, name = '') {
    return join(this.journal().findLast((entry) => entry.placement && unit in entry.units).placement.root, name);
  }

  #install(bin: string, build: string) {
    this.program(bin, `exec node ${quote(join(build, `${bin}.js`))} "$@"`);
  }

  #jsonLines(name: string) {
    // What follows the last line end is nothing, or a line torn by a kill.
    const lines = this.exists(name) ? this.read(name).split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }

  async #close() {
    for (const terminal of this.#terminals) terminal.close();
    const ends = this.#processes.map((started) => started.kill('SIGKILL'));
    this.agent.close();
    await Promise.allSettled(ends);
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 10 });
    if (this.agent.faults.length > 0) throw this.agent.faults[0];
  }
}

expect.extend({
  /** Checks an outcome's exit code, and shows its output when it is wrong. */
  toExit({ code, output }, expected) {
    return { pass: code === expected, message: () => `Exit code ${code}, expected ${expected}. Output:\n${output}` };
  },
});
