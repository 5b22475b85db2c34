import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Halt } from '../engine/run.ts';
import { acquireLock } from '../journal/lock.ts';
import { SharedStore } from '../journal/shared-store.ts';
import { type WorktreeRecord, writeWorktreeRecord } from '../journal/worktrees.ts';
import type { Project } from '../project/project.ts';
import { type Problem, UserError } from '../system/errors.ts';
import { isInside, relativePath } from '../system/files.ts';
import { endSurvivors, recordProcessesIn } from '../system/process/survivors.ts';
import { oneLine, unique } from '../system/text.ts';
import { list } from '../views/format.ts';
import { problemText } from '../views/problems.ts';
import { setupWarnings, withheldWarning } from '../views/wording/worktree.ts';
import { openProject } from '../workflows/open-project.ts';
import { type Selection, select } from '../workflows/phase/selection.ts';
import { copyLocalFiles } from '../workflows/worktree/env-files.ts';
import { inspect } from '../workflows/worktree/findings.ts';
import { installsFor, runInstall } from '../workflows/worktree/install.ts';
import { ensureWorktree } from '../workflows/worktree/setup.ts';
import { findSite, mainRootOf, repoOf, type Site } from '../workflows/worktree/setup-site.ts';
import { canAsk } from './asking.ts';
import { afterWorktreeRun } from './commands/finish.ts';
import type { PhaseFlags } from './commands/phase.ts';
import { exitCodeOf } from './endings.ts';
import { projectOptions } from './place.ts';
import { trapSignals } from './signals.ts';
import { enterEnvironment } from './worktree-environment.ts';

/** Sets the phase's worktree up, or finds it again, and runs there. `preflight` may refuse before anything is made. */
export async function runInWorktree(
  targets: string[],
  flags: PhaseFlags,
  runPhases: (targets: string[], flags: PhaseFlags) => Promise<number>,
  preflight?: (project: Project) => void | Promise<void>,
): Promise<number> {
  refuseSeveral(targets, flags);
  const project = await mainProject(flags);
  const [{ phase, source }] = select(project.workspaceRoot, targets, flags) as [Selection];
  const plan = source.read();
  const site = await findSite(await repoOf(project), project, phase, plan);
  if (!site.resumed && !flags.dryRun) await preflight?.(project);
  const findings = await inspect(site, project, plan);
  setupWarnings(findings, phase).forEach(warn);
  const workspaceIn = (root: string): string => join(root, relativePath(site.repo.root, project.workspaceRoot));

  if (flags.dryRun) {
    const { path, branch } = site.record;
    const exists = site.resumed && existsSync(workspaceIn(path));
    say(`Would ${exists ? 'go on in' : 'make'} the worktree ${path}, on the branch ${branch}.`);
    return runPhases(targets, { ...flags, worktree: false, cwd: workspaceIn(exists ? path : site.repo.root) });
  }
  if (findings.dirty.length + findings.pickups.length > 0) await confirm(flags);

  try {
    const record = await setUp(site, project, flags, workspaceIn);
    const exitCode = await runPhases(targets, { ...flags, inWorktree: true, cwd: workspaceIn(record.path) });
    return await afterWorktreeRun(record, flags, exitCode);
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const exitCode = exitCodeOf(error.ending, false);
    say('The set-up was interrupted. The same command goes on with it.');
    if (flags.json) process.stdout.write(`${JSON.stringify({ status: 'interrupted', exitCode })}\n`);
    return exitCode;
  }
}

function refuseSeveral(targets: string[], flags: PhaseFlags): void {
  const phases = unique(targets.map((target) => Number.parseInt(target, 10)).filter(Number.isInteger));
  if (!flags.continue && phases.length < 2) return;
  throw new UserError('usage', {
    message: `One worktree is one phase, so --worktree cannot take ${flags.continue ? '--continue' : 'several phases'}.`,
    hint: 'Start each phase with a command of its own. They can run at the same time.',
  });
}

/** The project as the main checkout has it, even when the command was started in a phase's worktree. */
async function mainProject(flags: PhaseFlags): Promise<Project> {
  const here = await openProject(projectOptions(flags, true));
  const repo = await repoOf(here);
  const mainRoot = await mainRootOf(repo);
  if (mainRoot === repo.root) return here;
  return openProject({
    ...projectOptions(flags, true),
    cwd: join(mainRoot, relativePath(repo.root, here.workspaceRoot)),
  });
}

async function confirm(flags: PhaseFlags): Promise<void> {
  if (flags.yes) return;
  if (canAsk(flags)) {
    const prompts = await import('@clack/prompts');
    const question = { message: 'Make the worktree all the same?', initialValue: false, output: process.stderr };
    if ((await prompts.confirm(question)) === true) return;
  }
  throw new UserError('tree', {
    message: 'No worktree was made.',
    hint: 'Mend what the warnings name, or add --yes to go on all the same.',
  });
}

async function setUp(
  site: Site,
  main: Project,
  flags: PhaseFlags,
  workspaceIn: (root: string) => string,
): Promise<WorktreeRecord> {
  const command = flags.commandLine ?? 'phase-run';
  const dir = new SharedStore(site.repo.commonDir).setupOf(site.record.phase).dir;
  const lock = acquireLock(dir, { command });
  try {
    const { record, made } = await ensureWorktree(site, command);
    say(`${made ? 'Made' : 'Going on in'} the worktree ${record.path}, on the branch ${record.branch}.`);
    const { copied, withheld } = await copyLocalFiles(record, main.config.worktree?.copy ?? []);
    if (copied.length > 0) say(`Copied ${list(copied)}`);
    if (withheld.length > 0) warn(withheldWarning(withheld));

    // Only the session may read the worktree's own config, which a killed agent may have left broken.
    const moved = (folder: string): string => join(record.path, relativePath(site.repo.root, folder));
    const project = { ...main, repoRoot: record.path, appRoot: moved(main.appRoot) };
    refuseStray(main, record, workspaceIn(record.path));
    if (!record.installed) await install(project, dir);
    writeWorktreeRecord(site.repo.commonDir, { ...record, installed: true });
    await enterEnvironment(project.appRoot);
    return { ...record, installed: true };
  } finally {
    lock.release();
  }
}

function refuseStray({ config, workspaceRoot }: Project, record: WorktreeRecord, workspace: string): void {
  if (!existsSync(join(workspace, 'docs', 'phases'))) {
    throw new UserError('tree', {
      message: `The worktree ${record.path} has no ${record.plan}.`,
      hint: `Put it back there, or merge ${record.startedFrom} into ${record.branch}.`,
    });
  }
  if (isInside(record.path, resolve(workspace, config.app_root ?? '.'))) return;
  throw new UserError('config', {
    file: join(workspaceRoot, 'phase-run.yaml'),
    message: 'app_root leads out of the worktree.',
    hint: 'Give it as a path relative to this file, and commit that.',
  });
}

async function install(project: Project, dir: string): Promise<void> {
  const installs = installsFor(project);
  if (installs.length === 0) return;
  const processes = join(dir, 'processes');
  mkdirSync(processes, { recursive: true, mode: 0o700 });
  await endSurvivors(processes);
  recordProcessesIn(processes);
  const signals = trapSignals();
  try {
    for (const [at, step] of installs.entries()) {
      say(`Installing: ${step.command}`);
      await runInstall(step, join(dir, `install-${at + 1}.log`), signals.signal);
    }
  } finally {
    signals.release();
  }
}

function say(text: string): void {
  process.stderr.write(`• ${oneLine(text, 4096)}\n`);
}

function warn(problem: Problem): void {
  process.stderr.write(`${problemText(problem, 'warning', process.cwd())}\n`);
}
