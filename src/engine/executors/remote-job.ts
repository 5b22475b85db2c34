// A job on a worker keeps its workspace here too. That follows the worker's, so landing, parking and `diff` need no worker.

import { deleteRefs, listRefs } from '../../git/remotes/shared-refs.ts';
import type { Repo } from '../../git/repo.ts';
import type { Placement } from '../../model/isolation.ts';
import type { Budget } from '../../model/records.ts';
import { refFor, type Workers } from '../../remote/workers.ts';
import type { JobState } from '../../state/job-state.ts';
import { UserError } from '../../system/errors.ts';
import { withinBudget } from '../calls/budget.ts';
import type { Failure, Job } from '../job.ts';
import { poolOf } from '../pool.ts';
import { forJob, jobOf, type Run } from '../run.ts';
import { clearedCommit } from './credentials.ts';
import { Receiver } from './incoming.ts';
import { sendRequest } from './outgoing.ts';
import { stopTasks, urlOf } from './remote-cleanup.ts';
import { awaitTask, errorOf } from './remote-task.ts';
import { withheldPaths } from './withheld.ts';
import { workspaceFiles } from './workspace-files.ts';

type SentJob = NonNullable<JobState['remote']>;

/**
 * Has a worker run the attempt loop, or goes on with the one that has the job already. It returns when the worker's loop
 * has ended, or the user has skipped the unit. The state then says what comes next, unless a gate's agent has failed.
 */
export async function runOnWorker(job: Job): Promise<Failure | null> {
  const { run, state } = job;
  if (state.remote) {
    if (state.worker && state.remote.entries > 0)
      run.emit({ type: 'notice', notice: { kind: 'remote-following', worker: state.worker } });
    // The views of this run have not seen the call begin.
    const running = [...state.calls.values()].findLast(({ outcome }) => !outcome);
    const inThisRun = { run: run.id, ts: undefined, worker: undefined };
    if (running && state.remote.entries > 0) run.emit({ ...running, ...inThisRun });
    return follow(job, false);
  }
  return withinBudget(run, 1, async (costUsd) => {
    await send(job, allowance(run, costUsd));
    return follow(job, true);
  });
}

/** The part of the run's budget that a worker may use before it must come back for more. */
function allowance({ settings: { budget }, state, jobsRunning }: Run, costUsd?: number): Budget {
  const tokens = budget.tokens && Math.ceil((budget.tokens - state.spent.tokens) / (jobsRunning?.() ?? 1));
  return { costUsd, tokens, ms: budget.ms };
}

async function send({ run, state, spec, checkout }: Job, budget: Budget): Promise<void> {
  const host = { ...(checkout as Run), jobId: state.id };
  const { root, from } = state.placement as Placement;
  const withheld = await withheldPaths(host, from);
  if (withheld.length > 0)
    throw new UserError('tree', {
      message: `${[...state.units.keys()].join(', ')} was begun on this machine with ${withheld.join(', ')}, which must not go to a worker.`,
      hint: 'Finish it with --no-temporal --isolate, or give it up with `phase-run abandon`.',
    });
  await clearedCommit(host, from);
  const [head, tree] = [state.base.head as string, await workspaceFiles(run, state.base)];
  const ref = refFor(host.tree.repo as Repo, state.id);
  const settings = { ...run.settings, budget };
  const request = await sendRequest(host, ref, { work: { kind: 'job', spec }, workspace: root, head, tree, settings });
  run.emit({ type: 'remote.sent', target: (run.workers as Workers).target, tree, ...request });
}

/** A task that an earlier run sent may have been cancelled by that run. The job is then sent again. */
async function follow({ run, state }: Job, isOurs: boolean): Promise<Failure | null> {
  const skipped = run.steering.skipping(state.plan.path, [...state.units.keys()]);
  const end = await awaitTask(run, state.remote as SentJob, AbortSignal.any([run.signal, skipped]));
  run.emit({ type: 'remote.returned' });
  const { outcome } = end;
  if (outcome?.kind === 'job') return outcome.failure?.kind === 'judge' ? outcome.failure : null;
  const isAllowanceUsed =
    outcome?.kind === 'halted' && outcome.ending.kind === 'budget' && outcome.ending.measure !== 'ms';
  if (run.signal.aborted || skipped.aborted || isAllowanceUsed || !isOurs) return null;
  throw errorOf(run, end);
}

/** Whether this run can go on with the task that an earlier one sent: the same workers, and the same text of the unit. */
export function canFollow({ workers }: Run, job: JobState, digests: Record<string, string>): boolean {
  const isSameText = [...job.units].every(([id, { digest }]) => digests[id] === digest);
  return isSameText && JSON.stringify(workers?.target) === JSON.stringify(job.remote?.target);
}

/** Takes a job back from its worker, with all that the worker has reported. `run` is in the job's workspace. */
export async function recallJob(run: Run): Promise<void> {
  const sent = jobOf(run)?.remote;
  if (!sent) return;
  const { target } = sent;
  await stopTasks(target, [sent]);
  const remote = { repo: run.tree.repo as Repo, url: urlOf(run, target) };
  await new Receiver(run, remote, sent).receive();
  await deleteRefs(remote, [...(await listRefs(remote, sent.ref)).keys()]);
  run.emit({ type: 'remote.returned' });
}

/** Removes the job's ref, unless a worker still has the job. That also frees the workspace that its worker keeps for it. */
export async function releaseRef({ state, checkout }: Job): Promise<void> {
  const workers = checkout?.workers;
  if (!workers || state.remote) return;
  // A ref that stays is removed when the run ends.
  await deleteRefs(workers.remote, [refFor(checkout.tree.repo as Repo, state.id)]).catch(() => {});
}

/** For a job that is about to be closed. Its workspace is read next, so that must hold all of the work. */
export async function recallInCheckout(checkout: Run, job: JobState): Promise<void> {
  if (!job.remote) return;
  const { placement, base, remote } = job;
  const pool = poolOf(checkout);
  const kept = await pool.reopen((placement as Placement).root);
  const workspace = kept ?? (await pool.acquire({ head: base.head, tree: remote.tree }));
  await recallJob(forJob({ ...checkout, ...workspace }, job.id)).finally(() => pool.release(workspace));
}
