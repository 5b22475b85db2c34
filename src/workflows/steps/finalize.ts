import type { Job, JobFailure, JobSequence, Run, Settlement } from '../../engine/index.ts';
import {
  abandonKeeping,
  baseOfPlan,
  commitPlan,
  confirmEdits,
  Halt,
  jobSpec,
  refuseDirtyButPlan,
} from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { JobSpec } from '../../model/job.ts';
import type { GateResult } from '../../model/records.ts';
import { isFailure } from '../../model/records.ts';
import type { Completion } from '../../model/steps.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { isToDo } from '../../model/unit.ts';
import type { StepSource } from '../../plans/steps/source.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import { NO_CLAIM } from '../../state/claims.ts';
import { gateOf } from '../../state/job-state.ts';
import { checkoutJob } from '../../state/state.ts';
import { mask } from '../../system/mask.ts';
import type { StepsOptions } from './schedule.ts';
import { openPhases } from './schedule.ts';

/** Words the Completion Report, as markdown. */
export type Reporter = (completion: Completion) => string;

/** Decides whether a plan is completed, and writes that into it with a report. */
export class Acceptance {
  private readonly run: Run;
  private readonly source: StepSource;
  private readonly report: Reporter;
  /** The plan that is being judged. */
  private judged?: Plan;
  private completion?: Completion;

  constructor(run: Run, source: StepSource, report: Reporter) {
    this.run = run;
    this.source = source;
    this.report = report;
  }

  async *finalize(options: StepsOptions): JobSequence<Ending> {
    const { run, source } = this;
    const plan = source.read();
    const unfinished = openPhases(plan).map(({ id, tasks }) => ({
      phase: id,
      steps: tasks.filter(isToDo).map(({ n, text }) => ({ n, text })),
    }));
    if (unfinished.length > 0) this.write({ completed: false, unfinished, checks: [], criteria: [] });
    else {
      const { outcome } = yield await this.jobOn(plan, options);
      if (outcome.kind === 'agent-failed') throw new Halt(outcome);
    }
    if (!this.completion) throw new Halt({ kind: 'plan-edited', units: [ACCEPTANCE] });
    if (options.commit && run.state.jobs.size === 0) await commitPlan(run, plan, 'report');
    return { kind: 'finalized', ...this.completion };
  }

  /** The report is written before the job is closed, so that a kill between the two repeats no review. */
  settle({ state, spec }: Job, failure?: JobFailure): Settlement {
    if (!this.judged || failure?.kind === 'agent-failed') return failure ? 'keep-open' : 'record';
    if (digestsOf(this.source.read()) !== digestsOf(this.judged)) return 'abandon';
    const { checks, verdicts, findings } = gateOf(state, 'verify').last as GateResult;
    this.write({
      completed: !failure,
      unfinished: [],
      flags: findings
        .filter((item) => item.kind === 'reviewer-flag' && isFailure(item))
        .map(({ id, message }) => ({ id, message })),
      checks: checks.map(({ command, ok, excerpt }) => ({ command, ok, excerpt })),
      criteria: (spec.units[0] as Unit).criteria.map((text, at) => ({
        text,
        verdict: verdicts[at]?.verdict ?? null,
        evidence: verdicts[at]?.evidence ?? '',
      })),
    });
    return failure ? 'abandon' : 'record';
  }

  private async jobOn(plan: Plan, options: StepsOptions): Promise<JobSpec> {
    const { run, source } = this;
    const open = checkoutJob(run.state);
    if (open && !open.units.has(ACCEPTANCE)) {
      // Every step is marked, so a phase that is still open was finished by hand.
      await abandonKeeping(run, open, source);
      if (options.commit) await refuseDirtyButPlan(run, plan.path);
    }
    const units = plan.units.filter(({ id }) => id === ACCEPTANCE);
    await confirmEdits(run, plan, units);
    this.judged = plan;
    return jobSpec(run, source, plan, units, {
      workflow: 'steps',
      resumes: checkoutJob(run.state)?.id,
      adopt: { claims: { [ACCEPTANCE]: NO_CLAIM } },
      gates: [{ kind: 'acceptance', since: await baseOfPlan(run, plan), suite: run.project.config.suite }],
      maxAttempts: 1,
      landing: { record: 'none' },
      onFailure: { kind: 'stop' },
    });
  }

  private write(completion: Completion): void {
    const ticks = completion.criteria
      .filter(({ verdict }) => verdict === 'MET' || verdict === 'NOT_MET')
      .map(({ text, verdict }) => ({ text, ticked: verdict === 'MET' }));
    const status = completion.completed ? 'completed' : 'in-progress';
    this.source.finalize({ status, ticks, report: mask(this.report(completion)) });
    this.completion = completion;
  }
}

/** An acceptance that was cut short cannot go on once a step has been opened again. */
export async function dropStaleAcceptance(run: Run, source: StepSource): Promise<void> {
  const job = checkoutJob(run.state);
  if (job?.units.has(ACCEPTANCE) && openPhases(source.read()).length > 0) await abandonKeeping(run, job, source);
}

function digestsOf({ units }: Plan): string {
  return units.map(({ digest }) => digest).join();
}
