import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inspect, needsConsent } from '../commands/worktree/findings.ts';
import { listName, locateWorktree, mainProject, pathInWorktree, repoOf } from '../commands/worktree/location.ts';
import { prepareWorktree, type SetupStep } from '../commands/worktree/prepare.ts';
import { Halt } from '../engine/index.ts';
import type { Repo } from '../git/repo.ts';
import type { Plan } from '../model/unit.ts';
import { findTaskList } from '../plans/tasks/find.ts';
import { taskSource } from '../plans/tasks/source.ts';
import { realOrSame } from '../project/folders.ts';
import type { Project } from '../project/project.ts';
import { UserError } from '../system/errors.ts';
import { isInside, relativePath } from '../system/files.ts';
import { unique } from '../system/text.ts';
import { askToMake, showFindings, showSetup } from '../views/terminal/worktree.ts';
import { type Selection, select } from '../workflows/phase/selection.ts';
import { worktreeEnv } from '../workspace/environment.ts';
import { idOf, type WorktreeSubject, worktreeRecords } from '../workspace/worktree-record.ts';
import { canAsk } from './asking.ts';
import { afterWorktreeRun } from './commands/finish.ts';
import { exitCodeOf } from './endings.ts';
import type { PhaseFlags, SharedFlags } from './flags.ts';
import { projectOptions } from './location.ts';
import { commandOf } from './session.ts';
import { trapSignals } from './signals.ts';

interface Target<Flags> {
  /** The main checkout's, as is `plan`. */
  project: Project;
  subject: WorktreeSubject;
  plan: Plan;
  /** May refuse before anything is made. */
  preflight(project: Project, repo: Repo): void | Promise<void>;
  /** `list` is the plan's path in the checkout that the flags lead to. */
  run(flags: Flags & { list: string }): Promise<number>;
}

export async function runPhaseInWorktree(
  targets: string[],
  flags: PhaseFlags,
  runPhases: (targets: string[], flags: PhaseFlags) => Promise<number>,
  preflight: Target<PhaseFlags>['preflight'],
): Promise<number> {
  refuseSeveral(targets, flags);
  const project = await mainProject(projectOptions(flags, true));
  const [{ phase, source }] = select(project.workspaceRoot, targets, flags) as [Selection];
  const run = (there: PhaseFlags): Promise<number> => runPhases(targets, there);
  return runInWorktree(flags, { project, subject: { phase }, plan: source.read(), preflight, run });
}

export async function runListInWorktree<Flags extends SharedFlags & { tasks?: string; phase?: string }>(
  flags: Flags,
  run: Target<Flags>['run'],
  preflight: (project: Project, repo: Repo, list: string) => Promise<void>,
): Promise<number> {
  const project = await mainProject(projectOptions(flags, false));
  const repo = await repoOf(project);
  const root = project.workspaceRoot;
  // A path or a shell in a list's worktree stands for that list.
  const given = flags.tasks === undefined ? undefined : realOrSame(resolve(flags.tasks));
  const inside = worktreeRecords(repo.commonDir).find(
    ({ list, path }) => list && isInside(path, given ?? process.cwd()),
  );
  const wanted = inside ? join(root, given ? relativePath(inside.path, given) : inside.plan) : given;
  const plan = taskSource(findTaskList(root, wanted), { root, phase: flags.phase }).read();
  const subject = { list: listName(repo, plan.path), listPhase: flags.phase };
  return runInWorktree(flags, { project, subject, plan, run, preflight: () => preflight(project, repo, plan.path) });
}

/** Sets the worktree up, or finds it again, and runs there. */
async function runInWorktree<Flags extends SharedFlags>(flags: Flags, target: Target<Flags>): Promise<number> {
  const { project, subject, plan, preflight, run } = target;
  const location = await locateWorktree(await repoOf(project), project, subject, plan);
  if (!location.resumed && !flags.dryRun) await preflight(project, location.repo);
  const findings = await inspect(location, project, plan);
  showFindings(findings, idOf(subject));
  const tell = (step: SetupStep): void => showSetup(location.record, step);

  if (flags.dryRun) {
    const there = pathInWorktree(location.record, project.workspaceRoot);
    const exists = location.resumed && existsSync(there);
    tell({ kind: exists ? 'would-find' : 'would-make' });
    const list = exists ? pathInWorktree(location.record, plan.path) : plan.path;
    return run({ ...flags, worktree: false, cwd: exists ? there : project.workspaceRoot, list });
  }
  if (needsConsent(findings, location.record)) await confirm(flags);

  try {
    const { signal, release } = trapSignals();
    const context = { command: commandOf(flags), signal, tell };
    const record = await prepareWorktree(location, project, context).finally(release);
    const env = await worktreeEnv(pathInWorktree(record, project.appRoot));
    const cwd = pathInWorktree(record, project.workspaceRoot);
    const exitCode = await run({ ...flags, cwd, env, list: join(record.path, record.plan) });
    return await afterWorktreeRun(record, { ...flags, env }, exitCode);
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const exitCode = exitCodeOf(error.ending, false);
    tell({ kind: 'interrupted' });
    if (flags.json) process.stdout.write(`${JSON.stringify({ status: 'interrupted', exitCode })}\n`);
    return exitCode;
  }
}

function refuseSeveral(targets: string[], flags: PhaseFlags): void {
  const phases = unique(targets.map((target) => Number.parseInt(target, 10)).filter(Number.isInteger));
  if (!flags.continue && phases.length < 2) return;
  throw new UserError('usage', {
    message: `A worktree holds only one phase, so --worktree cannot take ${flags.continue ? '--continue' : 'several phases'}.`,
    hint: 'Start each phase with a command of its own. They can run at the same time.',
  });
}

async function confirm(flags: SharedFlags): Promise<void> {
  if (flags.yes || (canAsk(flags) && (await askToMake()))) return;
  throw new UserError('tree', {
    message: 'No worktree was made.',
    hint: 'Fix what the warnings name, or add --yes to go on all the same.',
  });
}
