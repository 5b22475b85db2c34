import { parse } from 'node:path';
import type { JobSequence } from '../../engine/index.ts';
import {
  commitPlan,
  confirmEdits,
  coordinate,
  Halt,
  jobSpec,
  leftOpen,
  oneAtATime,
  prepareAgents,
  type Run,
  recoverPlan,
  refuseDirtyButPlan,
  refuseIfOpen,
  requireCommittable,
  requireGreen,
} from '../../engine/index.ts';
import type { Subject } from '../../model/commits.ts';
import type { Ending } from '../../model/endings.ts';
import type { JobRules, Thread } from '../../model/job.ts';
import type { WaitingStep } from '../../model/steps.ts';
import { isToDo, type Plan, planRef, type Unit, unitJson } from '../../model/unit.ts';
import { readablePlan } from '../../plans/source.ts';
import type { StepSource } from '../../plans/steps/source.ts';
import { ACCEPTANCE, ALL_STEPS } from '../../plans/steps/step-plan.ts';
import type { UnitProgress } from '../../state/job-state.ts';
import { checkoutJob, planStateOf } from '../../state/state.ts';
import { Acceptance, dropStaleAcceptance, type Reporter } from './finalize.ts';
import { openPhases, type StepsOptions, stepsSchedule } from './schedule.ts';

/** Builds a step plan from its first unmarked step to the next checkpoint, or to its end. */
export async function runSteps(run: Run, source: StepSource, options: StepsOptions, report: Reporter): Promise<Ending> {
  refuseIfOpen(run, source.path);
  recoverPlan(run, source);
  await dropStaleAcceptance(run, source);
  const schedule = stepsSchedule(run.project, source.read(), source.model().status === 'completed', options);
  if (options.commit) await requireCommittable(run.tree.repo);
  if (options.commit && run.state.jobs.size === 0) await refuseDirtyButPlan(run, source.path);
  if (schedule.waves.length > 0)
    await prepareAgents(
      run,
      options.steps.map(({ role }) => role),
    );
  run.emit({ type: 'plan.scheduled', schedule });
  if (schedule.waves.length === 0 && !options.finalize && run.state.jobs.size === 0) {
    // The plan is completed, so the commit that was refused is that of its report.
    if (options.commit && run.state.lastEnding?.kind === 'commit-refused')
      await commitPlan(run, source.read(), 'report');
    return { kind: 'nothing-open' };
  }
  try {
    const acceptance = new Acceptance(run, source, report);
    const jobs = oneAtATime(buildPlan(run, source, options, acceptance));
    return await coordinate(run, { ...jobs, settle: (job, failure) => acceptance.settle(job, failure) });
  } finally {
    const plan = readablePlan(source);
    const claims = Object.fromEntries(planStateOf(run.state, source.path).claims);
    if (plan)
      run.emit({
        type: 'plan.checkpoint',
        checkpoint: {
          plan: planRef(plan),
          units: plan.units.map((unit) => unitJson(unit)),
          leftOut: plan.leftOut,
          claims,
        },
      });
  }
}

async function* buildPlan(
  run: Run,
  source: StepSource,
  options: StepsOptions,
  acceptance: Acceptance,
): JobSequence<Ending> {
  const isAccepting = options.finalize || checkoutJob(run.state)?.units.has(ACCEPTANCE);
  const stop = isAccepting ? null : yield* buildPhases(run, source, options);
  return stop ?? (yield* acceptance.finalize(options));
}

/** Null once every step is marked. */
async function* buildPhases(run: Run, source: StepSource, options: StepsOptions): JobSequence<Ending | null> {
  let thread: Thread | undefined;
  for (;;) {
    const plan = source.read();
    const left = await leftOpen(run, plan, options.commit);
    const [unit] = left?.units ?? openPhases(plan);
    if (!unit) return null;
    if (!left) await confirmEdits(run, plan, [unit]);
    // Once a step is marked, the checks may be red on purpose.
    if (!left && plan.units.every(({ tasks }) => tasks.every(({ status }) => status !== 'done')))
      await requireGreen(run, options.allowRed);
    const rules = { ...phaseRulesOf(run, plan, unit, options), resumes: left?.id, thread };
    const { job, outcome } = yield jobSpec(run, source, plan, [unit], rules);
    if (outcome.kind !== 'passed' && outcome.kind !== 'parked') throw new Halt(outcome);

    const progress = job.state.units.get(unit.id);
    if (!progress) return { kind: 'skipped', units: [unit.id] };
    const [next] = openPhases(source.read());
    if (!next) return null;
    if (next.id === unit.id) return { kind: 'steps-waiting', phase: unit.id, steps: waitingSteps(next, progress) };
    const boundary = { after: unit.id, next: next.id };
    const answer = options.continue
      ? 'fresh'
      : await run.ask({ kind: 'boundary', ...boundary, canContinue: progress.thread !== undefined });
    if (answer === 'stop') return { kind: 'checkpoint', ...boundary };
    thread = answer === 'same' ? progress.thread : undefined;
  }
}

function phaseRulesOf(run: Run, plan: Plan, unit: Unit, { commit }: StepsOptions): JobRules {
  const midway = openPhases(plan).some((other) => other !== unit);
  const [title, standard] =
    unit.id === ALL_STEPS ? [plan.title, plan.title] : [unit.title, `${plan.title}: ${unit.title}`];
  const subject: Subject = { type: 'feat', id: parse(plan.path).name, title, standard };
  return {
    workflow: 'steps',
    gates: [{ kind: 'verify', midway, suite: midway ? undefined : run.project.config.suite }],
    maxAttempts: run.settings.maxAttempts,
    needsCleanTree: commit,
    landing: { record: 'tick', commit: commit ? { subjects: { [unit.id]: subject } } : undefined },
    onFailure: { kind: 'ask' },
  };
}

function waitingSteps({ tasks }: Unit, { claim }: UnitProgress): WaitingStep[] {
  return tasks
    .filter(isToDo)
    .map(({ n, text }) => ({ n, text, blockedBy: claim.manual.includes(n) ? null : (claim.reasons[n] ?? '') }));
}
