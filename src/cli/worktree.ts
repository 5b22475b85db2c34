import { existsSync } from 'node:fs';
import { inspect, needsConsent } from '../commands/worktree/findings.ts';
import { locateWorktree, mainProject, pathInWorktree, repoOf } from '../commands/worktree/location.ts';
import { prepareWorktree, type SetupStep } from '../commands/worktree/prepare.ts';
import { Halt } from '../engine/index.ts';
import type { Project } from '../project/project.ts';
import { UserError } from '../system/errors.ts';
import { unique } from '../system/text.ts';
import { askToMake, showFindings, showSetup } from '../views/terminal/worktree.ts';
import { type Selection, select } from '../workflows/phase/selection.ts';
import { worktreeEnv } from '../workspace/environment.ts';
import { canAsk } from './asking.ts';
import { afterWorktreeRun } from './commands/finish.ts';
import { exitCodeOf } from './endings.ts';
import type { PhaseFlags } from './flags.ts';
import { projectOptions } from './location.ts';
import { commandOf } from './session.ts';
import { trapSignals } from './signals.ts';

/** Sets the phase's worktree up, or finds it again, and runs there. `preflight` may refuse before anything is made. */
export async function runInWorktree(
  targets: string[],
  flags: PhaseFlags,
  runPhases: (targets: string[], flags: PhaseFlags) => Promise<number>,
  preflight: (project: Project) => void | Promise<void>,
): Promise<number> {
  refuseSeveral(targets, flags);
  const project = await mainProject(projectOptions(flags, true));
  const [{ phase, source }] = select(project.workspaceRoot, targets, flags) as [Selection];
  const plan = source.read();
  const location = await locateWorktree(await repoOf(project), project, phase, plan);
  if (!location.resumed && !flags.dryRun) await preflight(project);
  const findings = await inspect(location, project, plan);
  showFindings(findings, phase);
  const tell = (step: SetupStep): void => showSetup(location.record, step);

  if (flags.dryRun) {
    const there = pathInWorktree(location.record, project.workspaceRoot);
    const exists = location.resumed && existsSync(there);
    tell({ kind: exists ? 'would-find' : 'would-make' });
    return runPhases(targets, { ...flags, worktree: false, cwd: exists ? there : project.workspaceRoot });
  }
  if (needsConsent(findings)) await confirm(flags);

  try {
    const { signal, release } = trapSignals();
    const context = { command: commandOf(flags), signal, tell };
    const record = await prepareWorktree(location, project, context).finally(release);
    const env = await worktreeEnv(pathInWorktree(record, project.appRoot));
    const cwd = pathInWorktree(record, project.workspaceRoot);
    const exitCode = await runPhases(targets, { ...flags, cwd, env });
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
    message: `One worktree is one phase, so --worktree cannot take ${flags.continue ? '--continue' : 'several phases'}.`,
    hint: 'Start each phase with a command of its own. They can run at the same time.',
  });
}

async function confirm(flags: PhaseFlags): Promise<void> {
  if (flags.yes || (canAsk(flags) && (await askToMake()))) return;
  throw new UserError('tree', {
    message: 'No worktree was made.',
    hint: 'Mend what the warnings name, or add --yes to go on all the same.',
  });
}
