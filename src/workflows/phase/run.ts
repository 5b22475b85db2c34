import { requireGreen } from '../../engine/baseline.ts';
import { prepareAgents } from '../../engine/budget.ts';
import { recoverPlan } from '../../engine/guard-wave.ts';
import { confirmEdits, refuseIfOpen } from '../../engine/open.ts';
import type { Wave } from '../../engine/policy.ts';
import { Halt, type Run } from '../../engine/run.ts';
import { takeUpWave } from '../../engine/take-up.ts';
import { refuseDirty, requireCommittable, uncommitted } from '../../engine/tidy.ts';
import { runWave } from '../../engine/wave.ts';
import { firstWave } from '../../engine/waves.ts';
import type { Ending } from '../../journal/endings.ts';
import type { Plan } from '../../plans/unit.ts';
import { UserError } from '../../system/errors.ts';
import { worktreeWarnings } from '../worktree/findings.ts';
import { settleBlockers, settleEarlierBlockers } from './blockers.ts';
import { checkpoint } from './checkpoint.ts';
import { checkDesign } from './design-check.ts';
import type { PhaseOptions } from './options.ts';
import { phasePolicy } from './policy.ts';
import { requireBrowser, warnOfServers } from './programs.ts';
import { openUnits, type PhaseSchedule, schedulePhases, withOpenWave, withoutHeld } from './schedule.ts';
import { type Selection, select, selectedUnits } from './selection.ts';
import { Setbacks } from './setbacks.ts';

/** Builds the selected phases in order, and goes on to the next one on a yes. */
export async function runPhases(run: Run, selections: Selection[], options: PhaseOptions): Promise<Ending> {
  for (const { source } of selections) recoverPlan(run, source);
  const schedules = schedulePhases(run.project, selections, options);
  refuseUnfinished(schedules, options);
  if (options.keepGoing && !run.tree.repo) {
    throw new UserError('usage', {
      message: '--keep-going parks work on branches, and this is not a git repository.',
      hint: 'Run `git init` first.',
    });
  }
  if (options.commit) await requireCommittable(run.tree.repo);
  if (options.commit && !run.state.wave)
    refuseDirty((await uncommitted(run)).filter((path) => !run.state.design.files.has(path)));
  await requireBrowser(
    run,
    schedules.map(({ schedule }) => schedule),
    options,
  );
  const setbacks = new Setbacks(run, options.retryParked);
  const queue = [...selections];
  for (const selection of queue) {
    await runPhase(run, selection, queue, options, setbacks).catch((error: unknown) => {
      if (error instanceof Halt) checkpoint(run, selection);
      throw error;
    });
    const next = checkpoint(run, selection);
    if (setbacks.any && !options.keepGoing) break;
    if (!next || selection !== queue.at(-1)) continue;
    const { phase, title } = next;
    if (options.continue || (run.state.waves > 0 && (await run.ask({ kind: 'next-phase', phase, title })) === 'go')) {
      queue.push(...select(run.project.workspaceRoot, [String(phase)]));
    }
  }
  return setbacks.ending() ?? { kind: run.state.waves > 0 ? 'done' : 'nothing-open' };
}

export function refuseUnfinished(schedules: PhaseSchedule[], options: PhaseOptions): void {
  const unfinished = schedules.flatMap((item) => item.unfinished);
  if (unfinished.length > 0 && !options.ignoreDeps) throw new UserError('plan', unfinished);
}

/** Runs waves until nothing that is selected can run. */
async function runPhase(
  run: Run,
  selection: Selection,
  queue: Selection[],
  options: PhaseOptions,
  setbacks: Setbacks,
): Promise<void> {
  const { source } = selection;
  recoverPlan(run, source);
  await settleEarlierBlockers(run, selection, options);
  const [scheduled] = schedulePhases(run.project, [selection], options) as [PhaseSchedule];
  // What an earlier phase of this run left undone is no mistake of the user's.
  if (!setbacks.any) refuseUnfinished([scheduled], options);
  const unready = options.ignoreDeps ? [] : scheduled.unready;
  for (let first = true; ; first = false) {
    const plan = source.read();
    const open = openUnits(selection, plan);
    const held = await setbacks.held(plan, open, unready);
    if (first) {
      const schedule = withOpenWave(
        withoutHeld(scheduled.schedule, plan, held, options.parallel),
        plan,
        run.state.wave,
        options.parallel,
      );
      if (schedule.waves.length > 0)
        prepareAgents(
          run,
          schedule.steps.map(({ role }) => role),
        );
      await requireBrowser(run, [schedule], options);
      if (schedule.waves.length > 0) schedule.warnings.push(...worktreeWarnings(run.tree.repo, selection.phase));
      run.emit({ type: 'plan.scheduled', schedule });
      if (schedule.waves.length > 0 && run.state.waves === 0) await warnOfServers(run);
    }
    const selected = open.map((unit) => unit.id).filter((id) => !held.all.has(id));
    if (selected.length > 0 && setbacks.isBroken) throw new Halt(setbacks.ending(true) as Ending);
    const ids = firstWave(plan.units, { selected, parallel: options.parallel });
    const alone = ids.find((id) => setbacks.alone.has(id));
    const wave = await nextWave(run, selection, queue, plan, alone ? [alone] : ids, options);
    if (!wave) return;
    const began = [...wave.state.units.keys()];
    const outcome = await runWave(wave);
    if (outcome.kind !== 'passed' && outcome.kind !== 'parked') throw new Halt(outcome);
    setbacks.after(wave, began, outcome.kind);
    if (outcome.kind === 'passed')
      setbacks.blocked.push(...(await settleBlockers(run, source, outcome.marks, options)));
  }
}

/** The wave that an earlier run left open, else a new one of these units. */
async function nextWave(
  run: Run,
  selection: Selection,
  queue: Selection[],
  plan: Plan,
  ids: string[],
  options: PhaseOptions,
): Promise<Wave | null> {
  const policy = phasePolicy(run, selection, plan, options);
  const open = run.state.wave;
  if (open?.plan.path === plan.path) {
    const chosen = selectedUnits(selection, plan);
    if (plan.units.some((unit) => open.units.has(unit.id) && !chosen.includes(unit))) refuseIfOpen(run);
  }
  return takeUpWave(run, policy, plan, {
    commits: options.commit,
    async next() {
      if (ids.length === 0) return null;
      refuseIfOpen(run);
      const units = plan.units.filter((unit) => ids.includes(unit.id));
      await confirmEdits(run, plan, units);
      if (run.state.waves === 0) await requireGreen(run, options.allowRed);
      if (run.state.waves === 0 && options.designCheck) {
        const plans = queue.map(({ source }) => source.read());
        await checkDesign(run, plans, units);
      }
      return { units };
    },
  });
}
