import { commitsSince } from '../../../git/commits/commit.ts';
import type { Repo } from '../../../git/repo.ts';
import type { LandingIntent } from '../../../model/isolation.ts';
import type { JobId } from '../../../model/job.ts';
import type { CheckoutState, GateResult } from '../../../model/records.ts';
import { commitMessages } from '../../../project/commit-messages.ts';
import { gateOf } from '../../../state/job-state.ts';
import { serial } from '../../../system/serial.ts';
import { rewording } from '../../job/reworded.ts';
import { isSteered } from '../../job/steer.ts';
import type { Job, JobOutcome } from '../../job.ts';
import { unitsOf } from '../../job.ts';
import { poolOf, readCheckout } from '../../pool.ts';
import type { Run } from '../../run.ts';
import { Halt } from '../../run.ts';
import { closingSubject } from '../close-task.ts';
import { subjectOf } from '../commit.ts';
import { decisionsOf, marksOf, replacedBy } from '../tick.ts';
import { finishLandings } from './finish.ts';
import type { FailedMerge, MergedBatch, MergeStep } from './merge.ts';
import { mergeAndCheck, passedChecks, verifiedTree } from './merge.ts';
import { whatIsInTheWay, whyBlocked } from './obstacles.ts';

interface Waiting {
  job: Job;
  /** Null sends the job back to the attempt loop. */
  resolve(outcome: JobOutcome | null): void;
  reject(error: unknown): void;
}

/** Lands isolated jobs in the user's checkout, one batch at a time. A batch is the jobs that waited together. */
export class MergeQueue {
  private readonly checkout: Run;
  private readonly waiting: Waiting[] = [];
  private readonly inTurn = serial();

  constructor(checkout: Run) {
    this.checkout = checkout;
  }

  land(job: Job): Promise<JobOutcome | null> {
    return new Promise((resolve, reject) => {
      emitMergeStarted(job);
      this.waiting.push({ job, resolve, reject });
      void this.inTurn(() => this.landBatch(this.waiting.splice(0)));
    });
  }

  /** Settles every job of the batch. If the batch fails together, each job is tried alone. */
  private async landBatch(batch: Waiting[]): Promise<void> {
    if (batch.length === 0) return;
    try {
      const jobs = batch.map(({ job }) => job);
      const outcomes = await this.tryToLand(jobs);
      if (outcomes) for (const [at, { resolve }] of batch.entries()) resolve(outcomes[at] ?? null);
      else for (const one of batch) await this.landBatch([one]);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }

  /** Null if several jobs do not go together. A single job that does not merge gets a failed verdict. */
  private async tryToLand(jobs: Job[]): Promise<(JobOutcome | null)[] | null> {
    const { checkout } = this;
    const pool = poolOf(checkout);
    for (;;) {
      checkout.signal.throwIfAborted();
      if (jobs.some(isSteered)) return jobs.length > 1 ? null : [null];
      const now = await pool.inCheckout(() => readCheckout(checkout));
      const blocked = jobs.map((job) => whyBlocked(checkout, job, now)).find(Boolean);
      if (blocked && jobs.length > 1) return null;
      if (blocked?.kind === 'plan-edited' && (await rewording(jobs[0] as Job))) return [null];
      if (blocked) throw new Halt(blocked);
      const merged = await mergeAndCheck(checkout, jobs, now);
      if ('failures' in merged) {
        if (jobs.length > 1) return null;
        await emitMergeFinished(jobs[0] as Job, merged);
        return [null];
      }
      const states = jobs.map(({ state }) => state);
      const inTheWay = await whatIsInTheWay(checkout, states, now.tree, merged.steps.at(-1)?.after as string);
      if (inTheWay && jobs.length > 1) return null;
      if (inTheWay) throw new Halt(inTheWay);
      const outcomes = await pool.inCheckout(() => landMerged(checkout, now, merged));
      // Otherwise, since the merge, the user has changed one of the same files or the unit's text, or sent a note or a skip.
      if (outcomes) return outcomes;
    }
  }
}

/** Journals every job's intent, then writes them all. Null, with nothing done, if the checkout has moved under them. */
async function landMerged(
  checkout: Run,
  seen: CheckoutState,
  { steps, checks }: MergedBatch,
): Promise<JobOutcome[] | null> {
  const { tree } = checkout;
  const now = await readCheckout(checkout);
  const touched = new Set((await tree.changes(seen.tree, steps.at(-1)?.after as string)).map(({ path }) => path));
  const isMoved = now.head !== seen.head || steps.some(({ job }) => whyBlocked(checkout, job, now));
  if (isMoved || (await tree.changes(seen.tree, now.tree)).some(({ path }) => touched.has(path))) return null;
  if (steps.some(({ job }) => isSteered(job))) return null;

  const batch = steps.map(({ job }) => job.state.id);
  for (const step of steps) {
    await emitMergeFinished(step.job, { checks });
    step.job.run.emit({ type: 'landing.started', ...(await intentOf(step, batch)) });
  }
  await finishLandings(checkout, batch, now.tree);
  return steps.map(({ job: { state } }) => ({ kind: 'passed', marks: state.landing?.marks ?? [] }));
}

async function intentOf({ job, before, after }: MergeStep, batch: JobId[]): Promise<LandingIntent> {
  const { run, state, spec } = job;
  const { record, commit } = spec.landing;
  await run.tree.pin({ [`${state.id}/before`]: before, [`${state.id}/after`]: after });
  const marks = marksOf(job);
  const plan = { ...spec.plan, context: '' };
  const intent = {
    before,
    after,
    batch,
    checks: passedChecks(job),
    plan,
    record,
    marks,
    replaced: record === 'tick' ? replacedBy(job, marks) : [],
    decisions: decisionsOf(job),
  };
  if (!commit || state.gates.get('commit')?.skipped) return intent;
  // The commit in the workspace shows which form of the subject the hooks accept.
  const made = await commitsSince(run.tree.repo as Repo, state.base.head);
  const forms = commitMessages(run.project, subjectOf(commit, unitsOf(job)), commit.body);
  const accepted = Math.max(
    0,
    forms.findIndex((form) => made.some(({ message }) => message.includes(form.split('\n')[0] as string))),
  );
  const closings = commitMessages(run.project, closingSubject(spec.units[0]?.id ?? ''));
  const close = record === 'close' ? (closings[accepted] ?? closings.at(-1)) : undefined;
  return { ...intent, messages: { work: forms[accepted] as string, close } };
}

function emitMergeStarted({ run, state }: Job): void {
  const attempt = gateOf(state, 'merge').history.length + 1;
  run.emit({ type: 'gate.started', gate: 'merge', units: [...state.units.keys()], attempt, claims: {} });
}

async function emitMergeFinished(
  { run, state }: Job,
  { checks, failures = [], rebase }: Pick<FailedMerge, 'checks'> & Partial<FailedMerge>,
): Promise<void> {
  const units = [...state.units.keys()];
  if (rebase)
    await run.tree.pin({
      [`${state.id}/${rebase.tree}/merged`]: rebase.tree,
      [`${state.id}/${rebase.tree}/onto`]: rebase.onto.tree,
    });
  const result: GateResult = {
    gate: 'merge',
    status: failures.length > 0 ? 'FAIL' : 'PASS',
    tree: verifiedTree(state),
    checks,
    verdicts: [],
    findings: failures,
    affected: failures.length > 0 ? units : [],
    changed: [],
    reviewed: false,
    rebase,
  };
  run.emit({ type: 'gate.finished', units, attempt: gateOf(state, 'merge').history.length + 1, result });
}
