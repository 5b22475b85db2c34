import type { Ending } from '../model/endings.ts';
import type { JobSpec } from '../model/job.ts';
import { releaseRef } from './executors/remote-job.ts';
import { closeJob, suspendJob } from './job/close.ts';
import { runJob } from './job/run-job.ts';
import { prepareJob, startJob } from './job/start.ts';
import type { Extensions, Job, JobFailure, JobOutcome, JobResult, Settlement } from './job.ts';
import { handleFailure } from './landing/failure.ts';
import { land } from './landing/land.ts';
import { MergeQueue } from './landing/merge-queue/queue.ts';
import { finishParking } from './landing/park.ts';
import { releaseWorkspace } from './pool.ts';
import type { Run } from './run.ts';
import { Halt, jobOf } from './run.ts';
import { UnitSkipped } from './steering.ts';
import { mainStop } from './stops.ts';

/** A policy: what runs next, and what follows from how it went. */
export interface Workflow {
  /** The jobs to start now, or how the run ends. It is asked at the start, and each time that a job has ended. No jobs means to wait. */
  next(running: JobSpec[]): Promise<JobSpec[] | Ending>;
  /**
   * What becomes of a job that has passed or stopped. By default, one that passed is recorded and closed,
   * and one that failed stays open for the next run. `abandon` closes it with its changes left in the tree.
   */
  settle?(job: Job, failure?: JobFailure): Promise<Settlement> | Settlement;
  ended?(ended: EndedJob): Promise<void> | void;
  extensions?: Extensions;
}

export interface EndedJob {
  job: Job;
  outcome: JobOutcome;
}

/**
 * Starts the jobs that the workflow asks for, and lands or sets aside each one, until the workflow ends the run.
 * Once a job, the workflow or the user has stopped the run, no new job starts, and those under way finish and land.
 */
export async function coordinate(run: Run, workflow: Workflow): Promise<Ending> {
  const queue = new MergeQueue(run);
  const running = new Map<JobSpec, Promise<EndedJob>>();
  const host: Run = { ...run, jobsRunning: () => running.size };
  const stops: unknown[] = [];
  const stop = (error: unknown): void => void stops.push(error);
  let started = 0;
  for (;;) {
    const next = stops.length > 0 || isStopping(run) ? undefined : await workflow.next([...running.keys()]).catch(stop);
    if (Array.isArray(next))
      for (const spec of isStopping(run) ? [] : next)
        running.set(spec, carryOut(host, spec, ++started, workflow, queue));
    else if (next && running.size === 0) return next;
    else if (next) stop(new Halt(next));
    if (running.size + stops.length === 0) run.steering.stopping.throwIfAborted();
    if (running.size === 0) throw mainStop(run, stops) ?? new Error('The workflow neither ended nor started a job.');

    const settled = [...running].map(([spec, job]) =>
      job.then(
        () => spec,
        () => spec,
      ),
    );
    const spec = await Promise.race(settled);
    const job = running.get(spec) as Promise<EndedJob>;
    running.delete(spec);
    await job.then((ended) => workflow.ended?.(ended)).catch(stop);
  }
}

function isStopping({ steering }: Run): boolean {
  steering.receive();
  return steering.stopping.aborted;
}

/** For a workflow with one job at a time, written as a generator that yields each job and is given how it ended. */
export function oneAtATime(jobs: JobSequence<Ending>): Pick<Workflow, 'next' | 'ended'> {
  let last: EndedJob;
  return {
    async next() {
      const { done, value } = await jobs.next(last);
      return done ? value : [value];
    },
    ended(ended) {
      last = ended;
    },
  };
}

export type JobSequence<Result> = AsyncGenerator<JobSpec, Result, EndedJob>;

/** A failed landing, a retry or a skip that the user asked for, and a partial park all send the job back to the attempt loop. */
async function carryOut(
  run: Run,
  spec: JobSpec,
  index: number,
  workflow: Workflow,
  queue: MergeQueue,
): Promise<EndedJob> {
  const job = await startJob(run, spec, index, workflow.extensions);
  try {
    await prepareJob(job);
    for (;;) {
      const outcome = await runJob(job)
        .then((result) => actOn(job, result, workflow, queue))
        .catch((error: unknown) => (error instanceof UnitSkipped ? null : Promise.reject(error)));
      if (outcome && outcome.kind !== 'passed' && outcome.kind !== 'parked') noteStop(job, outcome);
      if (outcome) return { job, outcome };
    }
  } catch (error) {
    // After an error that nobody foresaw, git is left alone, and the next run treats this one as killed.
    if (error instanceof Halt) await suspendJob(job).catch(() => {});
    if (error instanceof Halt) noteStop(job, error.ending);
    throw error;
  } finally {
    if (job.checkout) await Promise.all([releaseWorkspace(run, job.run, job.state), releaseRef(job)]);
  }
}

function noteStop({ run, checkout }: Job, ending: Ending): void {
  if (checkout && jobOf(run)) run.emit({ type: 'wave.stopped', ending });
}

async function actOn(job: Job, result: JobResult, workflow: Workflow, queue: MergeQueue): Promise<JobOutcome | null> {
  if (result.kind === 'parking') return (await finishParking(job)) ? { kind: 'parked' } : null;
  if (result.kind === 'verified') return land(job, queue, async () => (await workflow.settle?.(job)) ?? 'record');
  const failure = await handleFailure(job, result.failure);
  if (!failure) return null;
  await suspendJob(job);
  if ((await workflow.settle?.(job, failure)) === 'abandon') await closeJob(job, 'abandoned');
  return failure;
}
