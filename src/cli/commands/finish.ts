// With --json, stdout holds one object. A worktree run holds its object back, and `afterWorktreeRun` prints it,
// with a `finish` field if a merge was tried. So `afterWorktreeRun` must be called after every worktree run.

import { dirname, join } from 'node:path';
import {
  finishPhase,
  hasUnmergedWork,
  recordFinishProcesses,
  waitForFinishLock,
} from '../../commands/finish/finish.ts';
import { type Finish, readMemo, type Step } from '../../commands/finish/state.ts';
import { projectOf } from '../../commands/finish/work.ts';
import { Halt } from '../../engine/index.ts';
import { openRepo } from '../../git/repo.ts';
import { loadConfig } from '../../project/config.ts';
import { hasFlag } from '../../state/resume-command.ts';
import { UserError } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import { mask } from '../../system/mask.ts';
import { shellJoin, shellQuote } from '../../system/text.ts';
import { decide, keptText, nothingToMergeText, outcomeText, stepText } from '../../views/finish.ts';
import { worktreeEnv } from '../../workspace/environment.ts';
import { openProject, ROOTS_ONLY } from '../../workspace/open-project.ts';
import { readWorktreeRecord, type WorktreeRecord } from '../../workspace/worktree-record.ts';
import { canAsk } from '../asking.ts';
import { endingOf, exitCodeOf } from '../endings.ts';
import { type SharedFlags, settingsFrom } from '../flags.ts';
import { projectOptions } from '../location.ts';
import { releaseJson } from '../output.ts';
import { reportError } from '../report-error.ts';
import { requireAgents } from '../role-agents.ts';
import { session } from '../session.ts';
import { trapSignals } from '../signals.ts';

export interface FinishFlags extends SharedFlags {
  merge?: boolean;
  cleanup?: boolean;
  resolve?: boolean;
  /** The agent flags that were given, as arguments. */
  agentArgs?: string[];
}

interface Result {
  status: string;
  exitCode: number;
  [more: string]: unknown;
}

export async function finish(phase: number, flags: FinishFlags): Promise<number> {
  if (flags.dryRun)
    throw new UserError('usage', {
      message: '`finish` has no dry run.',
      hint: 'Leave out --dry-run to merge the phase.',
    });
  const { repoRoot } = await openProject({ ...projectOptions(flags, true), ...ROOTS_ONLY });
  if (!repoRoot) throw noWorktree(phase);
  const { commonDir } = await openRepo(repoRoot);
  const record = readWorktreeRecord(commonDir, phase);
  if (!record && !readMemo(commonDir, phase).removed) throw noWorktree(phase);
  if (record && flags.resolve)
    requireAgents(flags, await loadConfig(join(record.mainRoot, dirname(record.plan), '..', '..')), [
      { role: 'resolve-conflict' },
    ]);
  const result = record ? await finishUnderLock(record, flags) : nothingLeft(phase, flags);
  if (flags.json) process.stdout.write(`${mask(JSON.stringify(result))}\n`);
  return result.exitCode;
}

/** Merges or keeps the worktree of a run that has ended, and returns the command's exit code. */
export async function afterWorktreeRun(record: WorktreeRecord, flags: FinishFlags, exitCode: number): Promise<number> {
  const passed = exitCode === 0 && !flags.dryRun;
  const question = `Merge phase ${record.phase} into ${record.startedFrom}?`;
  if (!passed || !(flags.merge || (canAsk(flags) && (await decide(question, 'Merge it now', 'Keep the worktree'))))) {
    if (passed) say(flags, `\n${await keptMessage(record, flags)}`);
    releaseJson();
    return exitCode;
  }
  say(flags, '\n');
  const result = await finishUnderLock(record, flags).catch((error: unknown): Result => {
    reportError(error, false);
    return { status: 'error', exitCode: 1, errors: error instanceof UserError ? error.problems : [] };
  });
  const status = result.exitCode > 128 ? 'interrupted' : 'failed';
  const failed = { status, exitCode: result.exitCode, resume: finishCommand(record, flags, flags.cleanup) };
  releaseJson({ finish: JSON.parse(mask(JSON.stringify(result))), ...(result.exitCode === 0 ? {} : failed) });
  return result.exitCode;
}

async function keptMessage(record: WorktreeRecord, flags: FinishFlags): Promise<string> {
  return (await hasUnmergedWork(record))
    ? keptText(record, finishCommand(record, flags, flags.cleanup))
    : nothingToMergeText(record, finishCommand(record, flags, true));
}

async function finishUnderLock(record: WorktreeRecord, flags: FinishFlags): Promise<Result> {
  const { phase, branch, startedFrom: into, path: worktree } = record;
  const stoodInside = isInside(worktree, process.cwd());
  const main = await openRepo(record.mainRoot);
  const tell = (step: Step): void => say(flags, `${stepText(record, step)}\n`);
  const question = `Phase ${phase} is merged. Remove its worktree and the branch ${branch}?`;
  const wantsCleanup = async (): Promise<boolean> =>
    flags.cleanup === true || (canAsk(flags) && decide(question, 'Remove them', 'Keep them'));
  const { signal, release } = trapSignals();
  try {
    const lock = await waitForFinishLock(main.commonDir, { signal, tell });
    try {
      // The finish that held the lock may have finished this same phase.
      if (!readWorktreeRecord(main.commonDir, phase)) return nothingLeft(phase, flags);
      const { check, checkTimeoutMs: timeoutMs } = settingsFrom(flags, {});
      const { chooseAppRoot } = projectOptions(flags, true);
      const startRun: Finish['startRun'] = (work) =>
        runInWorktree(record, flags, work).finally(() => recordFinishProcesses(main.commonDir));
      const hooks = { chooseAppRoot, wantsCleanup, tell, startRun, resolve: flags.resolve === true };
      const outcome = await finishPhase({ record, main, env: flags.env ?? {}, check, timeoutMs, signal, ...hooks });
      say(flags, outcomeText(record, outcome, finishCommand(record, flags), flags.cleanup === true));
      const merged = outcome.status === 'MERGED';
      if (merged && outcome.cleanup.removed && stoodInside)
        say(flags, `  If your shell stood in the worktree, go back with: cd ${shellQuote(main.root)}\n`);
      const next = merged ? null : finishCommand(record, flags, flags.cleanup);
      const isPaused =
        outcome.status === 'BLOCKED' &&
        (outcome.reason === 'commit' || (outcome.reason === 'resolver' && outcome.paused));
      return { ...outcome, exitCode: merged ? 0 : isPaused ? 3 : 1, phase, branch, into, worktree, next };
    } finally {
      lock.release();
    }
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const next = finishCommand(record, flags, flags.cleanup);
    say(flags, `Interrupted, and nothing is lost. Go on with: ${next}\n`);
    return { status: 'interrupted', exitCode: exitCodeOf(endingOf(error), true), phase, next };
  } finally {
    release();
  }
}

/** The run prints its progress on stderr, and leaves the result to `finish`. */
async function runInWorktree(
  record: WorktreeRecord,
  flags: FinishFlags,
  work: Parameters<Finish['startRun']>[0],
): Promise<number> {
  const { appRoot, workspaceRoot } = await projectOf({ record, ...projectOptions(flags, true) });
  const argv = finishArgv(record, flags, flags.cleanup);
  return session(
    {
      ...flags,
      cwd: workspaceRoot,
      env: flags.env ?? (await worktreeEnv(appRoot)),
      argv,
      flagArgs: undefined,
      unattended: true,
    },
    { workflow: 'finish', isLocked: true, preflight: () => {}, work, result: () => '' },
  );
}

function nothingLeft(phase: number, flags: FinishFlags): Result {
  say(flags, `MERGED: phase ${phase} is already finished, and its worktree is removed.\n`);
  return { status: 'MERGED', exitCode: 0, phase, already: true, cleanup: { removed: true }, next: null };
}

function noWorktree(phase: number): UserError {
  return new UserError('usage', {
    message: `Phase ${phase} has no worktree here, so there is nothing to finish.`,
    hint: `Start one with \`phase-run ${phase} --worktree\`.`,
  });
}

function finishCommand(record: WorktreeRecord, flags: FinishFlags, cleanup = false): string {
  return shellJoin(finishArgv(record, flags, cleanup));
}

function finishArgv(record: WorktreeRecord, flags: FinishFlags, cleanup = false): string[] {
  return [
    ...['phase-run', 'finish', String(record.phase)],
    ...(hasFlag(flags.argv ?? [], '-C') ? ['-C', record.mainRoot] : []),
    ...(flags.check ? ['--check', flags.check] : []),
    ...(flags.checkTimeout ? ['--check-timeout', `${flags.checkTimeout / 1000}s`] : []),
    ...(flags.resolve ? ['--resolve', ...(flags.agentArgs ?? [])] : []),
    ...(cleanup ? ['--cleanup'] : []),
  ];
}

function say(flags: FinishFlags, text: string): void {
  (flags.json ? process.stderr : process.stdout).write(text);
}
