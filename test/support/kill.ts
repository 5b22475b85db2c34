// Kills phase-run, runs the same command again, and compares the end with that of an unbroken run:
//
//   const trials = await KillTrials.prepare(scenario);
//   const results = await trials.run(trials.everyLine());
//   trials.close();
//
// It does without vitest, since bench/crash.mjs uses it too.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Entry } from '../../src/model/events.ts';
import { livingProcesses } from '../../src/system/process/table.ts';
import { CliProcess } from './cli-process.ts';
import { clearedEnv, type Files, writeFiles } from './scratch.ts';

export interface Fault {
  /** SIGKILL right after the process has written this many journal lines. */
  afterLine?: number;
  /** SIGKILL right after the first journal line of this type. */
  afterType?: string;
  /** SIGKILL just before it starts git for this time. */
  beforeGit?: number;
  /** The disk fills for good, halfway through the first write of `text` to a path that holds `file`. */
  fullAt?: { file: string; text?: string };
  /** A file for `readReport`. */
  report?: string;
}

export type Kill = Pick<Fault, 'afterLine' | 'beforeGit'> & { afterMs?: number };

export interface Scenario {
  files: Files;
  /** The body of a shell script. What it does must depend only on its request and the tree. */
  agent: string;
  args: string[];
  /** A shell line that runs in the project after its first commit, for git config or hooks. */
  setup?: string;
  /** Of an unbroken run; by default 0. */
  exitCode?: number;
  /** Its commits may come in any order, so only their messages and the last tree are compared. */
  anyOrder?: boolean;
}

export interface Trial {
  kill: Kill;
  /** False when the run was over first. */
  landed: boolean;
  mismatches: string[];
  repeated: string[];
  survivors: number[];
}

const JOURNAL = 'project/.git/phase-run/journal.jsonl';
const RUN_LOGS = 'docs/phases/.runs';

/** The variables that put a fault into the phase-run process, and into no other. */
export function faultEnv(fault: Fault) {
  const preload = fileURLToPath(new URL('kill-preload.cjs', import.meta.url));
  return { NODE_OPTIONS: `--require ${JSON.stringify(preload)}`, TEST_FAULT: JSON.stringify(fault) };
}

/** The watchdog's pid and, once the process has exited by itself, its counts and its peak memory. */
export function readReport(file: string): {
  watchdog: number;
  lines: number;
  gits: number;
  gitsAtLine: number[];
  gitReads: boolean[];
  peakMb: number;
} {
  return Object.assign({}, ...linesOf(file).map((line) => JSON.parse(line)));
}

/** Those of the chosen processes that are still alive after the five seconds that they may take to go. */
export async function outliving(chosen: (process: { pid: number; environment(): string }) => boolean) {
  for (const deadline = Date.now() + 5000; ; await sleep(50)) {
    const pids = [...livingProcesses()].filter(chosen).map(({ pid }) => pid);
    if (pids.length === 0 || Date.now() > deadline) return pids;
  }
}

export class KillTrials {
  unbroken = { lines: 0, gits: 0, ms: 0, calls: [] as string[], end: {} as Record<string, string> };
  /** The unbroken run's journal. `gits` is how many git commands had started when a line was written. */
  journal: (Entry & { gits: number })[] = [];
  #dir = realpathSync(mkdtempSync(join(tmpdir(), 'kill-')));
  #env = clearedEnv(this.#dir);
  #template = join(this.#dir, 'template');
  #command: string[];
  #exitCode: number;
  #anyOrder: boolean;
  #gitReads: boolean[] = [];

  private constructor({ files, agent, args, setup, exitCode = 0, anyOrder = false }: Scenario, build: string) {
    this.#command = ['node', join(build, 'phase-run.js'), ...args, '--agent-command', 'agent'];
    this.#exitCode = exitCode;
    this.#anyOrder = anyOrder;
    const note = 'echo "$PHASE_RUN_ROLE $PHASE_RUN_UNITS $PHASE_RUN_ATTEMPT" >> "$TRIAL_CALLS"';
    writeFiles(this.#dir, { 'bin/agent': `#!/bin/sh\n${note}\n${agent}\n` });
    writeFiles(this.#template, files);
    for (const line of ['init -q --template=', 'add -A', 'commit -qm Start']) this.#git(this.#template, line);
    if (setup) execFileSync('sh', ['-ec', setup], { cwd: this.#template, env: this.#env });
  }

  /** Builds the project, and runs it once unbroken. */
  static async prepare(scenario: Scenario, build = process.env.TEST_PRECOMPILED as string) {
    const trials = new KillTrials(scenario, build);
    const dir = trials.#copy();
    const began = performance.now();
    const { code, output } = await trials.#start(dir, 'only', {}).ended();
    const ms = performance.now() - began;
    if (code !== trials.#exitCode) {
      trials.close();
      throw new Error(`The unbroken run exited ${code}:\n${output}`);
    }
    const { lines, gits, gitsAtLine, gitReads } = readReport(join(dir, 'only.report'));
    trials.#gitReads = gitReads;
    trials.journal = linesOf(join(dir, JOURNAL)).map((line, at) => ({ ...JSON.parse(line), gits: gitsAtLine[at] }));
    trials.unbroken = { lines, gits, ms, calls: linesOf(join(dir, 'only.calls')), end: trials.#endOf(dir) };
    return trials;
  }

  everyLine(): Kill[] {
    return Array.from({ length: this.unbroken.lines }, (_, at) => ({ afterLine: at + 1 }));
  }

  /** A kill after the first line of each kind. The others repeat a step for another unit or attempt: one in four of them. */
  eachKindOfLine(): Kill[] {
    const kinds = this.journal.map(({ type, role, gate, result }) => [type, role, gate ?? result?.gate].join());
    let repeats = 0;
    return this.everyLine().filter((_, at) => kinds.indexOf(kinds[at]) === at || ++repeats % 4 === 0);
  }

  everyGit(): Kill[] {
    return Array.from({ length: this.unbroken.gits }, (_, at) => ({ beforeGit: at + 1 }));
  }

  /** A kill after each of the journal's entries `from` to `to`, and around each git command that writes, up to the entry after. */
  between(from: number, to: number): Kill[] {
    const gits = this.everyGit().slice(this.journal[from].gits, this.journal[to + 1]?.gits);
    // Between two commands that only read, a kill leaves what one before the next write does.
    const writes = gits.filter(
      ({ beforeGit = 0 }) => !(this.#gitReads[beforeGit - 1] && this.#gitReads[beforeGit - 2]),
    );
    return [...this.everyLine().slice(from, to + 1), ...writes];
  }

  /** Tries each kill on a copy of the project, two at a time. */
  async run(kills: Kill[]) {
    const queue = kills.entries();
    const trials: Trial[] = [];
    const work = async () => {
      for (const [at, kill] of queue) trials[at] = await this.try(kill);
    };
    await Promise.all([work(), work()]);
    return trials;
  }

  async try(kill: Kill): Promise<Trial> {
    const dir = this.#copy();
    const first = this.#start(dir, 'first', kill);
    const timer = kill.afterMs === undefined ? undefined : setTimeout(() => first.child.kill('SIGKILL'), kill.afterMs);
    const landed = (await first.ended()).code === 137;
    clearTimeout(timer);
    const recorded = recordedCalls(join(dir, JOURNAL));
    const { code, output } = await this.#start(dir, 'second', {}).ended();

    const watchdogs = ['first', 'second'].map((name) => readReport(join(dir, `${name}.report`)).watchdog);
    const survivors = await outliving(
      ({ pid, environment }) => watchdogs.includes(pid) || environment().includes(`TRIAL_CALLS=${dir}/`),
    );
    const owed = this.unbroken.calls.filter((call) => !recorded.includes(call));
    const made = linesOf(join(dir, 'second.calls'));
    const [end, expected] = [this.#endOf(dir), this.unbroken.end];
    const mismatches = [
      ...(code === this.#exitCode ? [] : [`the rerun exited ${code}:\n${output}`]),
      ...Object.keys({ ...end, ...expected }).flatMap((name) =>
        end[name] === expected[name] ? [] : `${name} differs: ${end[name]}`,
      ),
      ...owed.filter((call) => !made.includes(call)).map((call) => `never called: ${call}`),
      ...this.#orphanedWorktrees(dir).map((path) => `orphaned worktree: ${path}`),
      ...brokenLogLines(join(dir, 'project', RUN_LOGS)).map((line) => `in the run log: ${line}`),
    ];
    const repeated = made.filter((call, at) => !owed.includes(call) || made.indexOf(call) < at);
    rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
    return { kill, landed, mismatches, repeated, survivors };
  }

  close() {
    rmSync(this.#dir, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Worktrees that git lists without a folder, folders of the pool that git does not list, and more than the run needs at once. */
  #orphanedWorktrees(dir: string) {
    if (!this.#command.includes('--isolate')) return [];
    const listing = this.#git(join(dir, 'project'), 'worktree list --porcelain');
    const listed = [...listing.matchAll(/^worktree (.*)/gm)].slice(1).map(([, path]) => path);
    const pool = dirname(listed[0]);
    const folders = readdirSync(pool, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => join(pool, name));
    // One for each of the two jobs, and one for the merged tree.
    return [
      ...listed.filter((path) => !folders.includes(path)),
      ...folders.filter((path) => !listed.includes(path)),
      ...listed.slice(3),
    ];
  }

  #copy() {
    const dir = mkdtempSync(join(this.#dir, 'case-'));
    cpSync(this.#template, join(dir, 'project'), { recursive: true });
    return dir;
  }

  #start(dir: string, name: string, fault: Fault) {
    return new CliProcess(this.#command, join(dir, 'project'), {
      ...this.#env,
      ...faultEnv({ ...fault, report: join(dir, `${name}.report`) }),
      TRIAL_CALLS: join(dir, `${name}.calls`),
    });
  }

  /** Every file of the tree, the plan among them, and what git says of the index and of each branch's commits. */
  #endOf(dir: string) {
    const root = join(dir, 'project');
    const files = readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(root, join(entry.parentPath, entry.name)))
      .filter((path) => !path.startsWith('.git/') && !path.startsWith(`${RUN_LOGS}/`));
    const branches = this.#git(root, 'for-each-ref --format=%(refname:short) refs/heads').split('\n').slice(0, -1);
    const history = (branch: string) =>
      this.#anyOrder
        ? this.#git(root, `rev-parse ${branch}^{tree}`) +
          this.#git(root, `log --format=%s ${branch} --`).split('\n').sort()
        : this.#git(root, `log --topo-order --format=%T%x20%B ${branch} --`);
    return {
      ...Object.fromEntries(branches.map((branch) => [`branch ${branch}`, history(branch)])),
      ...Object.fromEntries(files.map((path) => [path, readFileSync(join(root, path), 'utf8')])),
      'git status': this.#git(root, 'status --porcelain --branch -uall'),
    };
  }

  #git(cwd: string, line: string) {
    return execFileSync('git', line.split(' '), { cwd, env: this.#env, encoding: 'utf8' });
  }
}

/** Lines that are not JSON, in any run log of this folder. */
export function brokenLogLines(folder: string) {
  const logs = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.jsonl')) : [];
  return logs
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'))
    .filter((line) => {
      try {
        return line !== '' && !JSON.parse(line);
      } catch {
        return true;
      }
    });
}

function recordedCalls(journal: string) {
  const entries = linesOf(journal).map((line) => JSON.parse(line));
  const finished = entries.filter(({ type }) => type === 'call.finished').map(({ call }) => call);
  return entries
    .filter(({ type, call }) => type === 'call.started' && finished.includes(call))
    .map(({ role, units, attempt }) => `${role} ${units.join(',')} ${attempt}`);
}

function linesOf(file: string) {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
}
