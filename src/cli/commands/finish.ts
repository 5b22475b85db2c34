// With --json, stdout holds one object. A worktree run holds its object back, and `afterWorktreeRun` prints it,
// with a `finish` field if a merge was tried. So `afterWorktreeRun` must be called after every worktree run.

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
import { SharedStore, type WorktreeId } from '../../workspace/shared-store.ts';
import {
  headingOf,
  idOf,
  labelOf,
  readWorktreeRecord,
  type WorktreeRecord,
  workspaceIn,
  worktreeAt,
} from '../../workspace/worktree-record.ts';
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

export async function finish(name: string | undefined, flags: FinishFlags): Promise<number> {
  if (flags.dryRun)
    throw new UserError('usage', {
      message: '`finish` has no dry run.',
      hint: 'Leave out --dry-run to merge it.',
    });
  const { repoRoot } = await openProject({ ...projectOptions(flags, true), ...ROOTS_ONLY });
  const given = name !== undefined && /^\d+$/.test(name) ? Number(name) : name;
  if (!repoRoot) throw noWorktree(given, []);
  const { commonDir } = await openRepo(repoRoot);
  const ids = new SharedStore(commonDir).ids();
  const id = given ?? onlyWorktree(ids, worktreeAt(commonDir, repoRoot));
  // A name becomes part of a path.
  if (!/^[a-z0-9-]+$/.test(String(id))) throw noWorktree(id, ids);
  const record = readWorktreeRecord(commonDir, id);
  if (!record && !readMemo(commonDir, id).removed) throw noWorktree(id, ids);
  if (record && flags.resolve) {
    const appRoot = workspaceIn(record.mainRoot, record);
    await requireAgents(flags, { appRoot, config: await loadConfig(appRoot) }, [{ role: 'resolve-conflict' }]);
  }
  const result = record ? await finishUnderLock(record, flags) : nothingLeft(id, flags);
  if (flags.json) process.stdout.write(`${mask(JSON.stringify(result))}\n`);
  return result.exitCode;
}

/** The worktree that the command was started in, or else the only one. */
function onlyWorktree(ids: WorktreeId[], here: WorktreeRecord | undefined): WorktreeId {
  if (here) return idOf(here);
  if (ids[0] === undefined) throw noWorktree(undefined, ids);
  if (ids.length === 1) return ids[0];
  throw new UserError('usage', { message: `There are ${ids.length} worktrees to finish.`, hint: choices(ids) });
}

function choices(ids: WorktreeId[]): string {
  return ['Name one:', ...ids.map((id) => `phase-run finish ${id}`)].join('\n');
}

/** Merges or keeps the worktree of a run that has ended, and returns the command's exit code. */
export async function afterWorktreeRun(record: WorktreeRecord, flags: FinishFlags, exitCode: number): Promise<number> {
  // The pull request is how this branch gets merged.
  if (flags.pr) {
    releaseJson();
    return exitCode;
  }
  const passed = exitCode === 0 && !flags.dryRun;
  const question = `Merge ${labelOf(idOf(record))} into ${record.startedFrom}?`;
  if (!passed || !(flags.merge || (canAsk(flags) && (await decide(question, 'Merge it now', 'Keep the worktree'))))) {
    // A run of a task list that parked a task exits 1, and the rest of its work can be merged.
    if (passed || (record.list && exitCode === 1)) say(flags, `\n${await keptMessage(record, flags)}`);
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
  const { phase, list, branch, startedFrom: into, path: worktree } = record;
  const id = idOf(record);
  const stoodInside = isInside(worktree, process.cwd());
  const main = await openRepo(record.mainRoot);
  const tell = (step: Step): void => say(flags, `${stepText(record, step)}\n`);
  const question = `${headingOf(id)} is merged. Remove its worktree and the branch ${branch}?`;
  const wantsCleanup = async (): Promise<boolean> =>
    flags.cleanup === true || (canAsk(flags) && decide(question, 'Remove them', 'Keep them'));
  const { signal, release } = trapSignals();
  try {
    const lock = await waitForFinishLock(main.commonDir, { signal, tell });
    try {
      // The finish that held the lock may have finished this same worktree.
      if (!readWorktreeRecord(main.commonDir, id)) return nothingLeft(id, flags);
      const { check, checkTimeoutMs: timeoutMs } = settingsFrom(flags, {});
      const { chooseAppRoot } = projectOptions(flags, true);
      const startRun: Finish['startRun'] = (work) =>
        runInWorktree(record, flags, work).finally(() => recordFinishProcesses(main.commonDir));
      const hooks = { chooseAppRoot, wantsCleanup, tell, startRun, resolve: flags.resolve === true };
      const outcome = await finishPhase({ record, main, env: flags.env ?? {}, check, timeoutMs, signal, ...hooks });
      say(flags, outcomeText(record, outcome, finishCommand(record, flags), flags.cleanup === true));
      const merged = outcome.status === 'MERGED';
      if (merged && outcome.cleanup.removed && stoodInside)
        say(flags, `  If your shell was in the worktree, go back with: cd ${shellQuote(main.root)}\n`);
      const next = merged ? null : finishCommand(record, flags, flags.cleanup);
      const isPaused =
        outcome.status === 'BLOCKED' &&
        (outcome.reason === 'commit' || (outcome.reason === 'resolver' && outcome.paused));
      return { ...outcome, exitCode: merged ? 0 : isPaused ? 3 : 1, phase, list, branch, into, worktree, next };
    } finally {
      lock.release();
    }
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const next = finishCommand(record, flags, flags.cleanup);
    say(flags, `Interrupted, and nothing is lost. Go on with: ${next}\n`);
    return { status: 'interrupted', exitCode: exitCodeOf(endingOf(error), true), phase, list, next };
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
    { workflow: 'finish', phases: !record.list, isLocked: true, preflight: () => {}, work, result: () => '' },
  );
}

function nothingLeft(id: WorktreeId, flags: FinishFlags): Result {
  say(flags, `MERGED: ${labelOf(id)} is already finished, and its worktree is removed.\n`);
  return {
    status: 'MERGED',
    exitCode: 0,
    [typeof id === 'number' ? 'phase' : 'list']: id,
    already: true,
    cleanup: { removed: true },
    next: null,
  };
}

function noWorktree(id: WorktreeId | undefined, others: WorktreeId[]): UserError {
  const start = `Start one with \`phase-run ${typeof id === 'number' ? id : 'work'} --worktree\`.`;
  return new UserError('usage', {
    message: `${id === undefined ? 'There is' : `${headingOf(id)} has`} no worktree here, so there is nothing to finish.`,
    hint: typeof id === 'string' && others.length > 0 ? choices(others) : start,
  });
}

function finishCommand(record: WorktreeRecord, flags: FinishFlags, cleanup = false): string {
  return shellJoin(finishArgv(record, flags, cleanup));
}

function finishArgv(record: WorktreeRecord, flags: FinishFlags, cleanup = false): string[] {
  return [
    ...['phase-run', 'finish', String(idOf(record))],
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
