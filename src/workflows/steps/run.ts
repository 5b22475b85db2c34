import { parse } from 'node:path';
import { requireGreen } from '../../engine/baseline.ts';
import { prepareAgents } from '../../engine/budget.ts';
import { commitPlan } from '../../engine/commit-plan.ts';
import { commitGate } from '../../engine/committing.ts';
import { recoverPlan } from '../../engine/guard-wave.ts';
import { confirmEdits, refuseIfOpen } from '../../engine/open.ts';
import { unitsOf, type Wave, type WavePolicy } from '../../engine/policy.ts';
import { suiteIf } from '../../engine/project-checks.ts';
import { Halt, type Run } from '../../engine/run.ts';
import { memoryOf } from '../../engine/state.ts';
import { retryUpTo } from '../../engine/step.ts';
import { takeUpWave } from '../../engine/take-up.ts';
import { refuseDirtyButPlan, requireCommittable } from '../../engine/tidy.ts';
import { runWave } from '../../engine/wave.ts';
import type { UnitProgress } from '../../engine/wave-state.ts';
import { verifyGate } from '../../gates/verify.ts';
import type { Ending } from '../../journal/endings.ts';
import { readJournal } from '../../journal/journal.ts';
import type { WaitingStep } from '../../journal/steps.ts';
import type { StepSource } from '../../plans/steps/source.ts';
import { ACCEPTANCE, ALL_STEPS } from '../../plans/steps/step-plan.ts';
import { isToDo, type Plan, planRef, readablePlan, type Unit, unitJson } from '../../plans/unit.ts';
import type { Subject } from '../../project/subject.ts';
import { dropStaleAcceptance, finalize, type Reporter } from './finalize.ts';
import { openPhases, type StepsOptions, stepsSchedule } from './schedule.ts';

/** Builds a step plan from its first unmarked step to the next checkpoint, or to its end. */
export async function runSteps(run: Run, source: StepSource, options: StepsOptions, report: Reporter): Promise<Ending> {
  if (run.state.wave?.plan.path !== source.path) refuseIfOpen(run);
  recoverPlan(run, source);
  await dropStaleAcceptance(run, source);
  const schedule = stepsSchedule(run.project, source.read(), source.model().status === 'completed', options);
  if (options.commit) await requireCommittable(run.tree.repo);
  if (options.commit && !run.state.wave) await refuseDirtyButPlan(run, source.path);
  if (schedule.waves.length > 0)
    prepareAgents(
      run,
      options.steps.map(({ role }) => role),
    );
  run.emit({ type: 'plan.scheduled', schedule });
  if (schedule.waves.length === 0 && !options.finalize && !run.state.wave) {
    if (options.commit && wasCommitRefused(run)) await commitPlan(run, source.read(), 'report');
    return { kind: 'nothing-open' };
  }
  try {
    const stop = options.finalize ? null : await buildPhases(run, source, options);
    return stop ?? (await finalize(run, source, options, report));
  } finally {
    const plan = readablePlan(source);
    const claims = Object.fromEntries(memoryOf(run.state, source.path).claims);
    if (plan)
      run.emit({
        type: 'plan.checkpoint',
        checkpoint: { plan: planRef(plan), units: plan.units.map((unit) => unitJson(unit)), claims },
      });
  }
}

/** Whether the last run paused at a commit. With the plan completed, that was the commit of its report. */
function wasCommitRefused({ store }: Run): boolean {
  return readJournal(store.journal).findLast((entry) => entry.type === 'run.ended')?.ending.kind === 'commit-refused';
}

/** Null once every step is marked. */
async function buildPhases(run: Run, source: StepSource, options: StepsOptions): Promise<Ending | null> {
  let thread: WavePolicy['thread'];
  for (;;) {
    const wave = await takeUp(run, source, options, thread);
    if (!wave) return null;
    const [unit] = unitsOf(wave) as [Unit];
    const outcome = await runWave(wave);
    if (outcome.kind !== 'passed' && outcome.kind !== 'parked') throw new Halt(outcome);
    const progress = wave.state.units.get(unit.id);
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

/** The phase that an earlier run left open, else the first with an unmarked step. */
async function takeUp(
  run: Run,
  source: StepSource,
  options: StepsOptions,
  thread: WavePolicy['thread'],
): Promise<Wave | null> {
  const plan = source.read();
  const policy = { ...phasePolicy(run, source, plan, options), thread };
  if (run.state.wave?.units.has(ACCEPTANCE)) return null;
  return takeUpWave(run, policy, plan, {
    commits: options.commit,
    async next() {
      const [unit] = openPhases(plan);
      if (!unit) return null;
      await confirmEdits(run, plan, [unit]);
      // Once a step is marked, the checks may be red on purpose.
      if (plan.units.every(({ tasks }) => tasks.every(({ status }) => status !== 'done')))
        await requireGreen(run, options.allowRed);
      return { units: [unit] };
    },
  });
}

function phasePolicy(run: Run, source: StepSource, plan: Plan, options: StepsOptions): WavePolicy {
  const { review, maxAttempts } = run.settings;
  const subject = ([unit]: Unit[]): Subject => {
    const phase = unit?.id === ALL_STEPS ? undefined : unit?.title;
    const standard = phase === undefined ? plan.title : `${plan.title}: ${phase}`;
    return { type: 'feat', id: parse(plan.path).name, title: phase ?? plan.title, standard };
  };
  const committing = options.commit ? [commitGate({ source, subject })] : [];
  return {
    workflow: 'steps',
    source,
    ref: planRef(plan),
    decide: retryUpTo(maxAttempts),
    gates(units) {
      const midway = openPhases(plan).some((unit) => !units.includes(unit));
      const extraChecks = suiteIf(!midway, run);
      return [verifyGate({ review, strict: false, extraChecks, waveTest: false, midway }), ...committing];
    },
  };
}

function waitingSteps({ tasks }: Unit, { claim }: UnitProgress): WaitingStep[] {
  return tasks
    .filter(isToDo)
    .map(({ n, text }) => ({ n, text, blockedBy: claim.manual.includes(n) ? null : (claim.reasons[n] ?? '') }));
}
