import type { Run } from '../../engine/run.ts';
import { memoryOf } from '../../engine/state.ts';
import type { WaveState } from '../../engine/wave-state.ts';
import type { QueueReport } from '../../journal/payloads.ts';
import type { GateResult, Parked } from '../../journal/records.ts';
import { type Plan, type PlanSource, planRef, readablePlan, type Unit, unitJson, unitState } from '../../plans/unit.ts';
import { orderOf } from './order.ts';

/** What one run of a task list has come to. */
export class Night {
  private readonly run: Run;
  private readonly earlier: Map<string, Parked>;
  private readonly tonight = new Map<string, Parked>();
  private readonly done = new Map<Unit, QueueReport['completed'][number]>();
  private readonly followUps: QueueReport['followUps'] = [];

  /** `earlier` holds the tasks that stay parked from earlier runs. */
  constructor(run: Run, earlier: Map<string, Parked>) {
    this.run = run;
    this.earlier = earlier;
  }

  readonly isParked = (id: string): boolean => this.tonight.has(id) || this.earlier.has(id);

  parked(plan: Plan): Parked[] {
    return this.parkedIn(plan).map(({ parked }) => parked);
  }

  tried({ id }: Unit, wave: WaveState): void {
    this.followUps.push(...(wave.units.get(id)?.claim.followUps ?? []).map((text) => ({ unit: id, text })));
    const parked = memoryOf(this.run.state, wave.plan.path).parked.get(id);
    if (parked && parked.commit === wave.parking?.parked.commit) this.tonight.set(id, parked);
  }

  completed(unit: Unit, wave: WaveState): void {
    const [{ verdicts, reviewed }, { tree, commits }] = (['verify', 'commit'] as const).map(
      (name) => wave.gates.get(name)?.result,
    ) as [GateResult, GateResult];
    const task = {
      unit: unit.id,
      title: unit.title,
      ...(commits as NonNullable<typeof commits>),
      verified: verdicts.filter(({ subject, verdict }) => subject === 'criterion' && verdict === 'MET').length,
      reviewed,
      unshown: verdicts.filter(({ verdict }) => verdict !== 'MET'),
    };
    this.run.emit({ type: 'wave.closed', outcome: 'passed', tree });
    this.run.emit({ type: 'task.completed', task });
    this.done.set(unit, task);
  }

  /** `atStart` stands in if the list can no longer be read. */
  report(source: PlanSource, atStart: Plan): void {
    const plan = readablePlan(source) ?? atStart;
    const { ready, waiting } = orderOf(plan, this.isParked);
    const archived = [...this.done.keys()]
      .filter(({ id }) => !plan.units.some((unit) => unit.id === id))
      .map((unit) => ({ ...unit, tasks: unit.tasks.map((task) => ({ ...task, status: 'done' as const })) }));
    const report: QueueReport = {
      plan: planRef(plan),
      units: [...archived, ...plan.units].map((unit) => unitJson(unit)),
      completed: [...this.done.values()],
      parked: this.parkedIn(plan),
      skipped: waiting.map(({ unit, on }) => ({ unit: unit.id, title: unit.title, waitsFor: on })),
      left: ready.map(({ id }) => id).filter((id) => !this.run.state.wave?.units.has(id)),
      stopped: [...(this.run.state.wave?.units.keys() ?? [])],
      followUps: this.followUps,
    };
    this.run.emit({ type: 'queue.reported', report });
  }

  private parkedIn({ units, active }: Plan): QueueReport['parked'] {
    return units.flatMap((unit) => {
      const { id, title } = unit;
      const parked = this.tonight.get(id) ?? this.earlier.get(id);
      const counts = unitState(unit) === 'open' && (active?.includes(id) ?? true);
      return parked && counts ? { unit: id, title, earlier: !this.tonight.has(id), parked } : [];
    });
  }
}
