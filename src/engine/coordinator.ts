import type { Ending } from '../model/endings.ts';
import type { JobId, JobSpec } from '../model/job.ts';
import { closeJob, suspendJob } from './job/close.ts';
import { runJob } from './job/run-job.ts';
import { prepareJob, startJob } from './job/start.ts';
import type { Extensions, Job, JobFailure, JobOutcome, JobResult, Settlement } from './job.ts';
import { handleFailure } from './landing/failure.ts';
import { land } from './landing/land.ts';
import { finishParking } from './landing/park.ts';
import type { Run } from './run.ts';
import { Halt } from './run.ts';

/** A policy: what runs next, and what follows from how it went. */
export interface Workflow {
  /** The jobs to start now, or how the run ends. It is asked at the start, and each time that a job has ended. */
  next(): Promise<JobSpec[] | Ending>;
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

/** Starts the jobs that the workflow asks for, and lands or sets aside each one, until the workflow ends the run. */
export async function coordinate(run: Run, workflow: Workflow): Promise<Ending> {
  const running = new Map<JobId, Promise<EndedJob>>();
  try {
    for (;;) {
      const next = await workflow.next();
      if (!Array.isArray(next)) return next;
      for (const spec of next) {
        const job = await startJob(run, spec, workflow.extensions);
        await prepareJob(job);
        running.set(job.state.id, carryThrough(job, workflow));
      }
      const ended = await Promise.race(running.values());
      running.delete(ended.job.state.id);
      await workflow.ended?.(ended);
    }
  } finally {
    await Promise.allSettled(running.values());
  }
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

/** A failed landing, a retry that the user asked for and a partial park all send the job back to the attempt loop. */
async function carryThrough(job: Job, workflow: Workflow): Promise<EndedJob> {
  try {
    for (;;) {
      const outcome = await actOn(job, await runJob(job), workflow);
      if (outcome) return { job, outcome };
    }
  } catch (error) {
    // After an error that nobody foresaw, git is left alone, and the next run treats this one as killed.
    if (error instanceof Halt) await suspendJob(job).catch(() => {});
    throw error;
  }
}

async function actOn(job: Job, result: JobResult, workflow: Workflow): Promise<JobOutcome | null> {
  if (result.kind === 'parking') return (await finishParking(job)) ? { kind: 'parked' } : null;
  if (result.kind === 'verified') return land(job, async () => (await workflow.settle?.(job)) ?? 'record');
  const failure = await handleFailure(job, result.failure);
  if (!failure) return null;
  await suspendJob(job);
  if ((await workflow.settle?.(job, failure)) === 'abandon') await closeJob(job, 'abandoned');
  return failure;
}
