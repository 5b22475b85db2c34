import { abandonKeeping } from '../../engine/abandon.ts';
import { NO_CLAIM } from '../../engine/claims.ts';
import { commitPlan } from '../../engine/commit-plan.ts';
import { closeWave, confirmEdits } from '../../engine/open.ts';
import type { WavePolicy } from '../../engine/policy.ts';
import { suiteIf } from '../../engine/project-checks.ts';
import { Halt, type Run } from '../../engine/run.ts';
import { takeUpWave } from '../../engine/take-up.ts';
import { refuseDirtyButPlan } from '../../engine/tidy.ts';
import { withUserCommits } from '../../engine/user-commits.ts';
import { runWave } from '../../engine/wave.ts';
import { gateOf } from '../../engine/wave-state.ts';
import { acceptanceGate } from '../../gates/acceptance.ts';
import { readHead } from '../../git/head.ts';
import { readObjects } from '../../git/objects.ts';
import { treeOf } from '../../git/repo.ts';
import type { Ending } from '../../journal/endings.ts';
import { type Base, type GateResult, isFailure } from '../../journal/records.ts';
import type { Completion } from '../../journal/steps.ts';
import type { StepSource } from '../../plans/steps/source.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import { isToDo, type Plan, planRef, type Unit } from '../../plans/unit.ts';
import { mask } from '../../system/mask.ts';
import { openPhases, type StepsOptions } from './schedule.ts';

/** Words the Completion Report, as markdown. */
export type Reporter = (completion: Completion) => string;

/** Decides whether the plan is completed, and writes that into it with a report. */
export async function finalize(run: Run, source: StepSource, options: StepsOptions, report: Reporter): Promise<Ending> {
  const plan = source.read();
  const write = (completion: Completion): Completion => {
    const ticks = completion.criteria
      .filter(({ verdict }) => verdict === 'MET' || verdict === 'NOT_MET')
      .map(({ text, verdict }) => ({ text, ticked: verdict === 'MET' }));
    source.finalize({
      status: completion.completed ? 'completed' : 'in-progress',
      ticks,
      report: mask(report(completion)),
    });
    return completion;
  };
  const unfinished = openPhases(plan).map(({ id, tasks }) => ({
    phase: id,
    steps: tasks.filter(isToDo).map(({ n, text }) => ({ n, text })),
  }));
  const open = run.state.wave;
  if (unfinished.length === 0 && open && !open.units.has(ACCEPTANCE)) {
    // Every step is marked, so a phase that is still open was finished by hand.
    await abandonKeeping(run, open, source);
    if (options.commit) await refuseDirtyButPlan(run, plan.path);
  }
  const completion =
    unfinished.length > 0
      ? write({ completed: false, unfinished, checks: [], criteria: [] })
      : await accept(run, source, plan, write);
  if (options.commit && !run.state.wave) await commitPlan(run, plan, 'report');
  return { kind: 'finalized', ...completion };
}

/** An acceptance that was cut short cannot go on once a step has been opened again. */
export async function dropStaleAcceptance(run: Run, source: StepSource): Promise<void> {
  const { wave } = run.state;
  if (wave?.units.has(ACCEPTANCE) && openPhases(source.read()).length > 0) await abandonKeeping(run, wave, source);
}

async function accept(
  run: Run,
  source: StepSource,
  plan: Plan,
  write: (completion: Completion) => Completion,
): Promise<Completion> {
  const unit = plan.units.find(({ id }) => id === ACCEPTANCE) as Unit;
  const gate = acceptanceGate({
    review: run.settings.review,
    since: await startOf(run, plan),
    extraChecks: suiteIf(true, run),
  });
  const policy: WavePolicy = {
    workflow: 'steps',
    source,
    ref: planRef(plan),
    gates: () => [gate],
    decide: () => 'escalate',
    ticks: false,
    unattended: true,
  };
  await confirmEdits(run, plan, [unit]);
  const wave = await takeUpWave(run, policy, plan, { next: () => ({ units: [unit] }) });
  if (wave.state.units.get(ACCEPTANCE)?.stage === 'due')
    run.emit({ type: 'unit.adopted', unit: ACCEPTANCE, claim: NO_CLAIM });
  const outcome = await runWave(wave);
  if (outcome.kind === 'agent-failed') throw new Halt(outcome);
  if (digestsOf(source.read()) !== digestsOf(plan)) {
    await closeWave(wave, 'abandoned');
    throw new Halt({ kind: 'plan-edited', units: [ACCEPTANCE] });
  }
  const { checks, verdicts, findings } = gateOf(wave.state, 'verify').last as GateResult;
  const completion = write({
    completed: outcome.kind === 'passed',
    unfinished: [],
    flags: findings
      .filter((item) => item.kind === 'reviewer-flag' && isFailure(item))
      .map(({ id, message }) => ({ id, message })),
    checks: checks.map(({ command, ok, excerpt }) => ({ command, ok, excerpt })),
    criteria: unit.criteria.map((text, at) => ({
      text,
      verdict: verdicts[at]?.verdict ?? null,
      evidence: verdicts[at]?.evidence ?? '',
    })),
  });
  await closeWave(wave, completion.completed ? 'passed' : 'abandoned');
  return completion;
}

function digestsOf({ units }: Plan): string {
  return units.map(({ digest }) => digest).join();
}

/** The tree before the plan's first phase, where the journal still has it; else HEAD, at low confidence. */
async function startOf(run: Run, plan: Plan): Promise<Pick<Base, 'tree' | 'confidence'>> {
  const { state, tree } = run;
  const { repo } = tree;
  if (!repo) return { tree: (await tree.openBase()).base.tree, confidence: 'low' };
  const first = state.past.find((wave) => wave.plan.path === plan.path && wave.units.has(plan.units[0]?.id ?? ''));
  const [kept] = first ? await readObjects(repo, [first.base.tree]) : [];
  return first && kept
    ? { tree: await withUserCommits(run, first.base.tree, plan.path), confidence: 'high' }
    : { tree: await treeOf(repo, (await readHead(repo)).head), confidence: 'low' };
}
