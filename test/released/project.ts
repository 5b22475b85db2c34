import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CliProcess } from '../support/cli-process.ts';
import { clearedEnv, type Files, quote, writeFiles } from '../support/scratch.ts';

/** A scratch project for any build of the CLI. Unlike a Rig it needs no vitest, so freezing can use it too. */
export class Project {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  readonly root = join(this.dir, 'project');
  readonly env: Record<string, string> = { ...clearedEnv(this.dir), AGENT_CALLS: join(this.dir, 'calls') };
  #processes: CliProcess[] = [];

  /** `dist` is the folder that holds phase-run.js. */
  constructor(dist: string) {
    const program = (path: string) => `#!/bin/sh\nexec node ${quote(path)} "$@"\n`;
    writeFiles(join(this.dir, 'bin'), {
      agent: program(resolve('test/released/agent.mjs')),
      'phase-run': program(join(dist, 'phase-run.js')),
      'work-phase': program(join(dist, 'work-phase.js')),
    });
    mkdirSync(this.root);
  }

  /** Makes a repository with these files in its first commit. */
  init(files: Files) {
    writeFiles(this.root, { 'README.md': '# A scratch project\n', ...files });
    this.git('init', '-q', '--template=');
    this.git('add', '-A');
    this.git('commit', '-qm', 'Start');
  }

  start(line: string, env: Record<string, string> = {}) {
    const started = new CliProcess(['sh', '-c', line], this.root, { ...this.env, ...env });
    this.#processes.push(started);
    return started;
  }

  sh(line: string, env: Record<string, string> = {}) {
    return this.start(line, env).ended();
  }

  /** Runs a shell line that must succeed. */
  async prepare(line: string) {
    const { code, output } = await this.sh(line);
    if (code !== 0) throw new Error(`\`${line}\` exited ${code}:\n${output}`);
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  read(path: string) {
    return readFileSync(resolve(this.root, path), 'utf8');
  }

  exists(path: string) {
    return existsSync(resolve(this.root, path));
  }

  /** The agent's calls so far, as `implement 4.1` or `review 4.1,4.2`. */
  calls() {
    return this.exists('../calls') ? this.read('../calls').trimEnd().split('\n') : [];
  }

  async close() {
    await Promise.allSettled(this.#processes.map((started) => started.kill('SIGKILL')));
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 10 });
  }
}
