import { resolve } from 'node:path';
import { requireCommittable, stillParked } from '../../engine/index.ts';
import type { Repo } from '../../git/repo.ts';
import type { Ending } from '../../model/endings.ts';
import { findTaskList } from '../../plans/tasks/find.ts';
import { type TaskSource, taskSource } from '../../plans/tasks/source.ts';
import type { Project } from '../../project/project.ts';
import { checkoutJob, isolatedUnits } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import type { QueueOptions } from '../../workflows/queue/options.ts';
import { queueSchedule } from '../../workflows/queue/order.ts';
import { runQueue } from '../../workflows/queue/run.ts';
import { requireIsolatable } from '../../workspace/pool/requirements.ts';
import { requireTerminalForApproval } from '../asking.ts';
import { stepsOf } from '../dry-run.ts';
import { type SharedFlags, switches } from '../flags.ts';
import { storedState } from '../location.ts';
import { withPullRequest } from '../pull-request.ts';
import { remoteOptions } from '../remote.ts';
import { requireAgents } from '../role-agents.ts';
import { requireCleanTree, session } from '../session.ts';

export interface WorkFlags extends SharedFlags, Partial<Omit<QueueOptions, 'steps' | 'max'>> {
  tasks?: string;
  phase?: string;
  worktree?: boolean;
  /** The list's path, where `--worktree` has found it already. */
  list?: string;
}

export async function work(max: number | undefined, given: WorkFlags): Promise<number> {
  const flags = { ...given, review: given.review !== false && !given.requireApproval, defaultAttempts: 2 };
  if (flags.strict) flags.maxAttempts ??= 1;
  requireTerminalForApproval(flags);
  if (flags.isolate === false && (flags.parallel ?? 1) > 1) {
    throw new UserError('usage', {
      message: '--parallel gives each task a workspace of its own, so it cannot be used with --no-isolate.',
      hint: 'Leave out one of them.',
    });
  }
  if (flags.worktree && !flags.env) {
    const { runListInWorktree } = await import('../worktree.ts');
    return runListInWorktree(
      given,
      (there) => work(max, there),
      (project, repo, list) => preflight(max, { ...flags, list }, project, repo),
    );
  }
  return session(flags, {
    workflow: 'queue',
    usesWorkers: true,
    preflight: (project, repo) => preflight(max, flags, project, repo),
    async schedules(location) {
      const { project, repo } = location;
      const plan = sourceIn(project, flags).read();
      const state = storedState(location);
      const parked = flags.retryParked ? new Map() : await stillParked(state, repo, plan);
      const schedule = queueSchedule(project, plan, (id) => parked.has(id), optionsFrom(max, flags, project));
      const resumed = isolatedUnits(state, plan.path);
      return [resumed.length > 0 ? { ...schedule, resumed } : schedule];
    },
    async work(run) {
      // A killed agent may have removed the list, so its path is taken from the open job.
      const wave = checkoutJob(run.state);
      const source = sourceIn(run.project, flags, wave?.workflow === 'queue' ? wave.plan.path : undefined);
      const build = (): Promise<Ending> => runQueue(run, source, optionsFrom(max, flags, run.project));
      return flags.pr ? withPullRequest(run, [source.path], build) : build();
    },
  });
}

async function preflight(
  max: number | undefined,
  flags: WorkFlags,
  project: Project,
  repo: Repo | null,
): Promise<void> {
  const options = optionsFrom(max, flags, project);
  const plan = sourceIn(project, flags).read();
  const { waves } = queueSchedule(project, plan, () => false, options);
  if (options.isolate) await requireIsolatable(project, plan.path);
  await (options.isolate || flags.worktree ? requireCommittable(repo) : requireCleanTree(repo));
  if (waves.length > 0 && !remoteOptions(flags, project.config)) await requireAgents(flags, project, options.steps);
}

function sourceIn({ workspaceRoot: root, config }: Project, flags: WorkFlags, open?: string): TaskSource {
  const path =
    flags.list ?? (flags.tasks === undefined ? (open ?? findTaskList(root)) : findTaskList(root, resolve(flags.tasks)));
  return Object.assign(taskSource(path, { root, phase: flags.phase }), {
    closedByAgent: config.queue?.close === 'agent',
  });
}

export function optionsFrom(max: number | undefined, flags: WorkFlags, project: Project): QueueOptions {
  const { parallel = 1 } = flags;
  const onWorkers = remoteOptions(flags, project.config) !== undefined;
  return {
    max,
    parallel,
    onWorkers,
    isolate: parallel > 1 || onWorkers || (flags.isolate ?? project.config.isolate ?? false),
    ...switches(flags, 'strict', 'requireApproval', 'acceptUnverified', 'retryParked', 'allowRed'),
    maxConsecutiveFailures: flags.maxConsecutiveFailures ?? 2,
    check: flags.check,
    steps: stepsOf(flags, project),
  };
}
