import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { baseFiles, SPRINT, writeFiles } from './cases.mjs';

const GIT_SETTINGS = [
  'user.name=phase-run',
  'user.email=eval@example.invalid',
  'commit.gpgsign=false',
  'core.hooksPath=/dev/null',
].flatMap((setting) => ['-c', setting]);

/** A new repository with the case's base committed, and its change in the working tree. */
export async function repositoryOf(testCase) {
  const cwd = mkdtempSync(join(tmpdir(), 'phase-run-project-'));
  writeFiles(cwd, baseFiles(testCase));
  for (const args of [['init'], ['add', '--all'], ['commit', '--message', 'Start']])
    await execa('git', [...GIT_SETTINGS, ...args], { cwd });
  writeFiles(cwd, testCase.after);
  return cwd;
}

/** Runs `phase-run verify` there. Gives `problem` if the outcome is not the reviewer's own, and so cannot be scored. */
export async function review(cli, cwd, agentFlags) {
  const args = [cli, 'verify', SPRINT, '--base', 'HEAD', '--no-wait', '--json', ...agentFlags];
  const { stdout, stderr } = await execa(process.execPath, args, { cwd, reject: false, stdin: 'ignore' });
  const { usage, criteria, tasks, findings, checks } = stdout ? JSON.parse(stdout) : {};
  if (!criteria?.length || !checks.every(({ ok }) => ok)) return { usage, problem: stderr };
  const objections = [
    ...[...criteria, ...tasks].filter(({ verdict }) => verdict === 'NOT_MET').map(({ evidence }) => evidence),
    ...findings.filter(({ kind }) => kind === 'reviewer-flag').map(({ message }) => message),
  ];
  if (objections.length === 0 && findings.some(({ blocking }) => blocking)) return { usage, problem: stderr };
  const doubts = [
    ...[...criteria, ...tasks].filter(({ verdict }) => verdict === 'UNVERIFIED').map(({ evidence }) => evidence),
    ...findings.filter(({ kind }) => kind === 'remark').map(({ message }) => message),
  ];
  return { usage, objections, doubts };
}
