import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { collectResults } from '../../../src/gates/checks/results/collect.ts';
import { testId } from '../../../src/model/tests.ts';
import { runLogged } from '../../../src/system/process/run.ts';
import { type Files, findProgram, writeFiles } from '../../support/scratch.ts';

/** A folder with these files and this project's packages, in which checks can be run. */
export function project(files: Files, program?: string) {
  if (program && !findProgram(program)) throw new Error(`This test needs ${program} on PATH. .ci/run installs it.`);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'results ')));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }));
  const [root, dir, log] = ['app', 'reports', 'log'].map((name) => join(scratch, name));
  writeFiles(root, { 'package.json': '{}', ...files });
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  const base = {
    ...Object.fromEntries(
      Object.keys(process.env).flatMap((name) => (/^VITEST/.test(name) ? [[name, undefined]] : [])),
    ),
    PATH: `${resolve('node_modules/.bin')}:${process.env.PATH}`,
    NO_COLOR: '1',
  };

  async function plain(command: string, env = {}, cwd = root) {
    rmSync(log, { force: true });
    const { exitCode, stdout } = await runLogged({ command, cwd, env: { ...base, ...env } }, log);
    return { exitCode, stdout, output: readFileSync(log, 'utf8') };
  }

  async function check(command: string, { junit = undefined, env = {}, folder = '' } = {}) {
    const cwd = join(root, folder);
    const collector = await collectResults(command, { root, cwd, env: { ...base, ...env }, dir, junit });
    const ended = await plain(command, { ...env, ...collector.env }, cwd);
    const run = await collector.read({ log, exitCode: ended.exitCode });
    const tests = run?.tests ?? [];
    const statuses = Object.fromEntries(tests.map((test) => [testId(test), test.status]));
    const messages = Object.fromEntries(tests.map((test) => [testId(test), test.message]));
    return { ...ended, run, statuses, messages, incomplete: run?.incomplete };
  }

  return { root, dir, plain, check, write: (more: Files) => writeFiles(root, more) };
}

/** What a run printed and how it ended, without what differs each time. */
export function seen({ exitCode, output }) {
  return {
    exitCode,
    lines: output
      .replace(/[\d.]+ ?m?s\b|[\d.:]+/g, '')
      .split('\n')
      .map((line) => line.trim())
      .sort(),
  };
}
