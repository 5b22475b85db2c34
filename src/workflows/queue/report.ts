import type { Job, JobOutcome, Run } from '../../engine/index.ts';
import type { QueueReport } from '../../model/plan-reports.ts';
import { type GateResult, needsPerson, type Parked, reasonForPerson, wasSkipped } from '../../model/records.ts';
import { type Plan, planRef, type Unit, unitJson, unitState } from '../../model/unit.ts';
import { type PlanSource, readablePlan } from '../../plans/source.ts';
import type { JobState } from '../../state/job-state.ts';
import { redTestsIn } from '../../state/red-tests.ts';
import { unique } from '../../system/text.ts';
import { type Order, orderOf } from './order.ts';

/** What one run of a task list has come to. */
export class QueueProgress {
  private readonly run: Run;
  private readonly earlier: Map<string, Parked>;
  private readonly parkedNow = new Map<string, Parked>();
  private readonly done = new Map<Unit, QueueReport['completed'][number]>();
  private readonly tried: JobState[] = [];

  /** `earlier` holds the tasks that stay parked from earlier runs. */
  constructor(run: Run, earlier: Map<string, Parked>) {
    this.run = run;
    this.earlier = earlier;
  }

  readonly isParked = (id: string): boolean => this.parkedNow.has(id) || this.earlier.has(id);

  /** The open tasks that the user has left out of this run. */
  skipped(plan: Plan): string[] {
    const ids = this.run.steering.skippedIn(plan.path);
    return plan.units.filter((unit) => ids.includes(unit.id) && unitState(unit) === 'open').map(({ id }) => id);
  }

  /** The order of the tasks that are neither parked nor skipped. */
  order(plan: Plan): Order {
    const skipped = this.skipped(plan);
    return orderOf(plan, (id) => this.isParked(id) || skipped.includes(id));
  }

  parked(plan: Plan): Parked[] {
    return this.failed(plan).map(({ parked }) => parked);
  }

  forYou(plan: Plan): NonNullable<QueueReport['forYou']> {
    return this.parkedIn(plan).flatMap(({ unit, title, parked }) => {
      const status = needsPerson(parked.cause);
      const reason = reasonForPerson(parked.cause);
      return status ? { unit, title, status, reason, ...(parked.branch && { parked }) } : [];
    });
  }

  ended({ spec, state }: Job, outcome: JobOutcome): void {
    const [unit] = spec.units as [Unit];
    this.tried.push(state);
    if (outcome.kind === 'passed') this.completed(unit, state);
    if (outcome.kind === 'parked' && state.parking && !wasSkipped(state.parking.parked.cause))
      this.parkedNow.set(unit.id, state.parking.parked);
  }

  private completed(unit: Unit, job: JobState): void {
    const [{ verdicts, reviewed }, { commits }] = (['verify', 'commit'] as const).map(
      (name) => job.gates.get(name)?.result,
    ) as [GateResult, GateResult];
    // An isolated job's own commits stay in its workspace. With an ignored list and no change, it lands none.
    const head = job.placement?.from.head ?? '';
    const landed = job.placement && (job.landing?.commits ?? { from: head, to: head });
    const task = {
      unit: unit.id,
      title: unit.title,
      ...(landed ?? (commits as NonNullable<typeof commits>)),
      verified: verdicts.filter(({ subject, verdict }) => subject === 'criterion' && verdict === 'MET').length,
      reviewed,
      unshown: verdicts.filter(({ verdict }) => verdict !== 'MET'),
    };
    this.run.emit({ type: 'task.completed', task });
    this.done.set(unit, task);
  }

  /** `atStart` stands in if the list can no longer be read. */
  report(source: PlanSource, atStart: Plan): void {
    const plan = readablePlan(source) ?? atStart;
    const { ready, waiting } = this.order(plan);
    const archived = [...this.done.keys()]
      .filter(({ id }) => !plan.units.some((unit) => unit.id === id))
      .map((unit) => ({ ...unit, tasks: unit.tasks.map((task) => ({ ...task, status: 'done' as const })) }));
    const open = [...this.run.state.jobs.values()].filter((job) => job.plan.path === plan.path);
    const stopped = open.flatMap((job) => [...job.units.keys()]);
    const claims = unique([...this.tried, ...open]).flatMap((job) => [...job.units]);
    const report: QueueReport = {
      plan: planRef(plan),
      leftOut: plan.leftOut,
      units: [...archived, ...plan.units].map((unit) => unitJson(unit)),
      completed: [...this.done.values()],
      parked: this.failed(plan),
      forYou: this.forYou(plan),
      redTests: redTestsIn(this.run.state, plan),
      added: [...archived, ...plan.units]
        .map(({ id }) => id)
        .filter((id) => !atStart.units.some((unit) => unit.id === id)),
      skipped: waiting.map(({ unit, on }) => ({ unit: unit.id, title: unit.title, waitsFor: on })),
      left: ready.map(({ id }) => id).filter((id) => !stopped.includes(id)),
      stopped,
      followUps: claims.flatMap(([unit, { claim }]) => claim.followUps.map((text) => ({ unit, text }))),
    };
    this.run.emit({ type: 'queue.reported', report });
  }

  private failed(plan: Plan): QueueReport['parked'] {
    return this.parkedIn(plan).filter(({ parked }) => !needsPerson(parked.cause));
  }

  private parkedIn({ units, active }: Plan): QueueReport['parked'] {
    return units.flatMap((unit) => {
      const { id, title } = unit;
      const parked = this.parkedNow.get(id) ?? this.earlier.get(id);
      const counts = unitState(unit) === 'open' && (active?.includes(id) ?? true);
      return parked && counts ? { unit: id, title, earlier: !this.parkedNow.has(id), parked } : [];
    });
  }
}
