import type { Ending } from '../../model/endings.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Role } from '../../model/records.ts';
import { unnumberedFiles } from '../../plans/phase/find.ts';
import { publishedDesign } from '../../project/design.ts';
import type { Project } from '../../project/project.ts';
import { openJobProblem } from '../../state/resume-command.ts';
import { checkoutJob } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { withLaterPhases } from '../../workflows/phase/checkpoint.ts';
import { HeldUnits } from '../../workflows/phase/held-units.ts';
import type { PhaseOptions } from '../../workflows/phase/options.ts';
import { missingBrowser } from '../../workflows/phase/programs.ts';
import { runPhases as work } from '../../workflows/phase/run.ts';
import {
  openUnits,
  refuseUnfinished,
  schedulePhases,
  withOpenJobs,
  withoutHeld,
} from '../../workflows/phase/schedule.ts';
import { type Selection, select } from '../../workflows/phase/selection.ts';
import { requireIsolatable } from '../../workspace/pool/requirements.ts';
import { worktreeWarnings } from '../../workspace/worktree-record.ts';
import { canAsk, requireTerminalForApproval } from '../asking.ts';
import { serversOf, stepsOf } from '../dry-run.ts';
import type { PhaseFlags } from '../flags.ts';
import { switches } from '../flags.ts';
import type { Location } from '../location.ts';
import { storedState } from '../location.ts';
import { withPullRequest } from '../pull-request.ts';
import { remoteOptions } from '../remote.ts';
import { agentOf, requireAgents } from '../role-agents.ts';
import { session } from '../session.ts';

export async function runPhases(targets: string[], flags: PhaseFlags): Promise<number> {
  requireTerminalForApproval(flags);
  if (flags.worktree && !flags.env) {
    const { runPhaseInWorktree } = await import('../worktree.ts');
    return runPhaseInWorktree(targets, flags, runPhases, (project) => preflight(targets, flags, project));
  }
  return session(flags, {
    workflow: 'phase',
    usesWorkers: true,
    preflight: (project) => preflight(targets, flags, project),
    schedules: (location) => dryRun(targets, flags, location),
    async work(run) {
      const selections = select(run.project.workspaceRoot, targets, flags);
      const build = (): Promise<Ending> => work(run, selections, optionsFrom(flags, run.project));
      return flags.pr
        ? withPullRequest(
            run,
            selections.map(({ source }) => source.path),
            build,
          )
        : build();
    },
  });
}

async function preflight(targets: string[], flags: PhaseFlags, project: Project): Promise<void> {
  const options = optionsFrom(flags, project);
  const schedules = schedulePhases(project, select(project.workspaceRoot, targets, flags), options);
  refuseUnfinished(schedules, options);
  const planned = schedules.map(({ schedule }) => schedule);
  if (options.isolate) await requireIsolatable(project, ...planned.map(({ plan }) => plan.path));
  if (!planned.some(({ waves }) => waves.length > 0) || options.onWorkers) return;
  const steps = planned.flatMap((schedule) => schedule.steps);
  await requireAgents(flags, project, steps);
  const problem = missingBrowser(project, planned, options, flags.env);
  if (problem && !canAsk(flags)) throw new UserError('config', problem);
}

async function dryRun(targets: string[], flags: PhaseFlags, location: Location): Promise<Schedule[]> {
  const { project, repo } = location;
  const options = optionsFrom(flags, project);
  const chosen = select(project.workspaceRoot, targets, flags);
  const selections = options.continue ? withLaterPhases(project.workspaceRoot, chosen) : chosen;
  const state = storedState(location);
  const open = checkoutJob(state);
  const heldUnits = new HeldUnits({ state, tree: { repo } }, options.retryParked);
  const schedules: Schedule[] = [];
  for (const [at, { schedule }] of schedulePhases(project, selections, options).entries()) {
    const selection = selections[at] as Selection;
    const plan = selection.source.read();
    const free = withoutHeld(schedule, plan, await heldUnits.held(plan, openUnits(selection, plan)), options);
    if (free.waves.length > 0) free.warnings.push(...worktreeWarnings(repo, selection.phase));
    const named = openUnits(selection, plan).filter(({ implementer }) => implementer);
    const implementers = Object.fromEntries(
      named.map(({ id, implementer }) => [id, agentOf('implement', flags, project.config, implementer)]),
    );
    schedules.push({ ...withOpenJobs(free, plan, state, options), implementers });
  }
  const [first] = schedules;
  const isResumed = open?.plan.path === first?.plan.path && first?.waves[0]?.some((id) => open?.units.has(id));
  if (open && !isResumed) first?.warnings.push(openJobProblem(open));
  first?.warnings.push(...unnumberedFiles(project.workspaceRoot));
  const mcpServers = options.onWorkers ? undefined : await serversOf(flags, project);
  for (const schedule of schedules) {
    const problem = missingBrowser(project, [schedule], options);
    Object.assign(schedule, { mcpServers, warnings: [...schedule.warnings, ...(problem ? [problem] : [])] });
  }
  return schedules;
}

export function optionsFrom(flags: PhaseFlags, project: Project): PhaseOptions {
  const { config } = project;
  const designCheck = flags.designCheck !== false && publishedDesign(project).length > 0;
  const otherRoles: Role[] = [];
  if (flags.waveTest !== false && flags.review !== false) otherRoles.push('wave-test');
  if (designCheck) otherRoles.push('design-check');
  const onWorkers = remoteOptions(flags, config) !== undefined;
  const isolate = onWorkers || (flags.isolate ?? config.isolate ?? false);
  // The sprints of a wave share one diff, and these two need a diff for each sprint.
  const needsOwnDiff = flags.requireApproval || (flags.pr && flags.parallel === undefined);
  const oneAtATime = flags.sequential || (needsOwnDiff && !isolate);
  return {
    parallel: oneAtATime ? 1 : (flags.parallel ?? config.parallel ?? 3),
    ...switches(
      flags,
      'strict',
      'allowRed',
      'keepGoing',
      'retryParked',
      'commit',
      'requireApproval',
      'ignoreDeps',
      'continue',
    ),
    isolate,
    onWorkers,
    waveTest: flags.waveTest !== false,
    onBlocked: flags.onBlocked,
    check: flags.check,
    designCheck,
    skills: flags.skill ?? [],
    steps: stepsOf(flags, project, otherRoles),
  };
}

/** The command that runs these phases, for `demo` and `new` to suggest. */
export function phaseArgv(targets: string[], flags: PhaseFlags): string[] {
  const given = {
    '-C': flags.cwd,
    '--agent': flags.agent,
    '--model': flags.model,
    '--agent-command': flags.agentCommand,
  };
  const words = Object.entries(given).flatMap(([flag, value]) => (value === undefined ? [] : [flag, value]));
  return ['phase-run', ...targets, ...words];
}
