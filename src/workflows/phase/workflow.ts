import type { EndedJob, Run, Workflow } from '../../engine/index.ts';
import {
  buildGraph,
  confirmEdits,
  depthIn,
  firstWave,
  Halt,
  installIfStale,
  isolatedLeftOpen,
  jobSpec,
  leftOpen,
  prepareAgents,
  recoverPlan,
  refuseIfOpen,
  requireGreen,
  unitsToStart,
} from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { JobId, JobSpec } from '../../model/job.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { checkoutJob, isolatedJobs } from '../../state/state.ts';
import { worktreeWarnings } from '../../workspace/worktree-record.ts';
import { settleBlockers, settleEarlierBlockers } from './blockers.ts';
import { checkpoint } from './checkpoint.ts';
import { checkDesign, commitDesign, refuseDirtyButDesign } from './design-check.ts';
import { HeldUnits } from './held-units.ts';
import type { PhaseOptions } from './options.ts';
import { phaseRules } from './policy.ts';
import { requireBrowser, warnOfServers } from './programs.ts';
import type { PhaseSchedule } from './schedule.ts';
import { openUnits, refuseUnfinished, schedulePhases, withOpenJobs, withoutHeld } from './schedule.ts';
import type { Selection } from './selection.ts';
import { select, selectedUnits } from './selection.ts';

/** Builds phases in order, in waves or as a graph of isolated sprints, and goes on to a later phase on a yes. */
export class PhaseWorkflow implements Workflow {
  private readonly run: Run;
  private readonly options: PhaseOptions;
  private readonly heldUnits: HeldUnits;
  /** The phase under way, and those to come. */
  private readonly phases: Selection[];
  /** The sprints of the phase under way that depend on unfinished work outside the run. Null until it is scheduled. */
  private unready: string[] | null = null;
  /** The sprints of the phase under way by depth, as they were announced. */
  private waves: string[][] = [];
  /** With isolated jobs open, the run began without a look at what is uncommitted. The first wave needs one. */
  private mayBeDirty: boolean;

  constructor(run: Run, selections: Selection[], options: PhaseOptions) {
    this.run = run;
    this.options = options;
    this.heldUnits = new HeldUnits(run, options.retryParked);
    this.phases = [...selections];
    this.mayBeDirty = isolatedJobs(run.state).length > 0;
  }

  async next(running: JobSpec[]): Promise<JobSpec[] | Ending> {
    const { run, heldUnits, phases } = this;
    for (let [selection] = phases; selection; [selection] = phases) {
      const specs = await this.nextJobs(selection, running);
      if (specs.length + running.length > 0) return specs;
      await this.endPhase(selection);
    }
    return heldUnits.ending() ?? { kind: run.state.jobsStarted > 0 ? 'done' : 'nothing-open' };
  }

  async ended({ job, outcome }: EndedJob): Promise<void> {
    if (outcome.kind !== 'passed' && outcome.kind !== 'parked') throw new Halt(outcome);
    this.heldUnits.after(job, outcome.kind);
    if (outcome.kind !== 'passed') return;
    const { source } = this.phases[0] as Selection;
    const options = { ...this.options, isolate: job.checkout !== undefined };
    this.heldUnits.blocked.push(...(await settleBlockers(this.run, source, outcome.marks, options)));
  }

  /** Reports on the phase under way, for a run that stops in it. */
  reportProgress(): void {
    if (this.phases[0]) checkpoint(this.run, this.phases[0]);
  }

  /** The jobs that an earlier run left open, else new ones. None when nothing that is selected can start. */
  private async nextJobs(selection: Selection, running: JobSpec[]): Promise<JobSpec[]> {
    const { run, options, heldUnits } = this;
    this.unready ??= await this.beginPhase(selection);
    const plan = selection.source.read();
    const open = openUnits(selection, plan);
    const held = await heldUnits.held(plan, open, this.unready);
    const busy = running.flatMap(({ units }) => units.map(({ id }) => id));
    const selected = open.map((unit) => unit.id).filter((id) => !held.all.has(id));
    if (heldUnits.isBroken) {
      // One of those under way may still pass, which resets the breaker.
      if (busy.length > 0) return [];
      if (selected.length > 0) throw new Halt(heldUnits.ending(true) as Ending);
    }

    const job = checkoutJob(run.state);
    const chosen = job?.plan.path === plan.path ? selectedUnits(selection, plan) : plan.units;
    if (plan.units.some((unit) => job?.units.has(unit.id) && !chosen.includes(unit))) refuseIfOpen(run);
    const left = await leftOpen(run, plan, options.commit);
    if (left) return [{ ...this.specOf(selection, plan, left.units), resumes: left.id }];

    const begun = await isolatedLeftOpen(run, plan, busy);
    const resumable = open.map(({ id }) => id).filter((id) => begun.has(id));
    // Without --isolate, the isolated jobs that are open are finished, and then the waves go on.
    const isolated = new Set([...busy, ...resumable, ...(options.isolate ? selected : [])]);
    if (isolated.size > 0) {
      const units = plan.units.filter(({ id }) => isolated.has(id));
      return this.nextIsolated(selection, plan, units, busy, begun);
    }
    return options.isolate ? [] : this.nextWave(selection, plan, selected);
  }

  /** `units` are the sprints that are left to build, and `begun` the open jobs of earlier runs. */
  private async nextIsolated(
    selection: Selection,
    plan: Plan,
    units: Unit[],
    running: string[],
    begun: Map<string, JobId>,
  ): Promise<JobSpec[]> {
    const { run, options } = this;
    const starting = unitsToStart(buildGraph(units), { parallel: options.parallel, running, begun: [...begun.keys()] });
    if (starting.length === 0) return [];
    refuseIfOpen(run);
    const fresh = starting.filter(({ id }) => !begun.has(id));
    await confirmEdits(run, plan, fresh);
    const isFirst = run.state.jobsStarted + running.length === 0 && fresh.length === starting.length;
    if (isFirst) await this.beforeFirstJob(fresh);
    if (isFirst && options.commit) await commitDesign(run);
    return starting.map((unit) => ({
      ...this.specOf(selection, plan, [unit], { depth: depthIn(this.waves, unit) }),
      resumes: begun.get(unit.id),
    }));
  }

  private async nextWave(selection: Selection, plan: Plan, selected: string[]): Promise<JobSpec[]> {
    const { run, options, heldUnits } = this;
    await installIfStale(run);
    const ids = firstWave(plan.units, { selected, parallel: options.parallel });
    const alone = ids.find((id) => heldUnits.alone.has(id));
    const units = plan.units.filter(({ id }) => (alone ? id === alone : ids.includes(id)));
    if (units.length === 0) return [];
    refuseIfOpen(run);
    if (options.commit && this.mayBeDirty) await refuseDirtyButDesign(run);
    this.mayBeDirty = false;
    await confirmEdits(run, plan, units);
    if (run.state.jobsStarted === 0) await this.beforeFirstJob(units);
    return [this.specOf(selection, plan, units)];
  }

  private specOf({ source, phase }: Selection, plan: Plan, units: Unit[], isolated?: JobSpec['isolated']): JobSpec {
    const { run, options } = this;
    return jobSpec(run, source, { ...plan, phase }, units, phaseRules(run, phase, plan, units, options, isolated));
  }

  private async beforeFirstJob(units: Unit[]): Promise<void> {
    const { run, options, phases } = this;
    await requireGreen(run, options.allowRed, options.isolate);
    if (options.designCheck)
      await checkDesign(
        run,
        phases.map(({ source }) => source.read()),
        units,
      );
  }

  /** Announces the phase's schedule. Returns its unready sprints. */
  private async beginPhase(selection: Selection): Promise<string[]> {
    const { run, options, heldUnits } = this;
    recoverPlan(run, selection.source);
    await settleEarlierBlockers(run, selection, options);
    const [scheduled] = schedulePhases(run.project, [selection], options, run.env) as [PhaseSchedule];
    // What an earlier phase of this run left undone is no mistake of the user's.
    if (!heldUnits.any) refuseUnfinished([scheduled], options);
    const unready = options.ignoreDeps ? [] : scheduled.unready;
    const plan = selection.source.read();
    const held = await heldUnits.held(plan, openUnits(selection, plan), unready);
    const free = withoutHeld(scheduled.schedule, plan, held, options);
    const schedule = withOpenJobs(free, plan, run.state, options);
    this.waves = schedule.waves;
    const hasWork = schedule.waves.length > 0;
    if (hasWork)
      await prepareAgents(
        run,
        schedule.steps.map(({ role }) => role),
        openUnits(selection, plan),
      );
    if (!run.workers) await requireBrowser(run, [schedule], options);
    if (hasWork) schedule.warnings.push(...worktreeWarnings(run.tree.repo, selection.phase));
    run.emit({ type: 'plan.scheduled', schedule });
    if (hasWork && run.state.jobsStarted === 0 && !run.workers) await warnOfServers(run);
    return unready;
  }

  private async endPhase(selection: Selection): Promise<void> {
    const { run, options, heldUnits, phases } = this;
    phases.shift();
    this.unready = null;
    const next = checkpoint(run, selection);
    if (heldUnits.any && !options.keepGoing) phases.length = 0;
    else if (next && phases.length === 0) {
      const { phase, title } = next;
      if (
        options.continue ||
        (run.state.jobsStarted > 0 && (await run.ask({ kind: 'next-phase', phase, title })) === 'go')
      )
        phases.push(...select(run.project.workspaceRoot, [String(phase)]));
    }
  }
}
