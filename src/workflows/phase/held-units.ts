import type { Job, Run } from '../../engine/index.ts';
import { dependentsOf, stillParked, tripsBreaker } from '../../engine/index.ts';
import { unaccounted } from '../../gates/claims.ts';
import type { BlockedTask, Ending } from '../../model/endings.ts';
import { type Parked, wasSkipped } from '../../model/records.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { unique } from '../../system/text.ts';

const BREAKER = 2;

type Context = { state: Run['state']; tree: Pick<Run['tree'], 'repo'>; steering?: Run['steering'] };

/** The sprints that a run goes on without, and so how it ends. */
export class HeldUnits {
  readonly blocked: BlockedTask[] = [];
  /** Passing sprints of a wave that was parked whole. They run again one by one. */
  readonly alone = new Set<string>();
  private readonly run: Context;
  private readonly parked = new Map<string, Parked>();
  private readonly skipped: string[] = [];
  private readonly outcomes: ('passed' | 'parked')[] = [];
  /** Parked before this run, and to be tried again. */
  private readonly retried: Set<Parked>;

  constructor(run: Context, retryParked: boolean) {
    this.run = run;
    this.retried = new Set(
      retryParked ? [...run.state.plans.values()].flatMap(({ parked }) => [...parked.values()]) : [],
    );
  }

  get any(): boolean {
    return this.parked.size + this.blocked.length + this.skipped.length > 0;
  }

  /** Which of the selected open units cannot run: parked, blocked, skipped or `unready` ones, and all that need them. */
  async held(plan: Plan, open: Unit[], unready: string[] = []): Promise<{ parked: string[]; all: Set<string> }> {
    const still = [...(await stillParked(this.run.state, this.run.tree.repo, plan))].filter(
      ([, record]) => !this.retried.has(record),
    );
    const parked = still.filter(([id]) => open.some((unit) => unit.id === id));
    for (const [id, record] of parked) this.parked.set(id, record);
    const leftOut = this.run.steering?.skippedIn(plan.path) ?? [];
    this.skipped.push(...open.map(({ id }) => id).filter((id) => leftOut.includes(id) && !this.skipped.includes(id)));
    const roots = [...parked.map(([id]) => id), ...this.blocked.map(({ unit }) => unit), ...this.skipped, ...unready];
    return {
      parked: parked.map(([id]) => id),
      all: new Set(roots.length > 0 ? [...roots, ...dependentsOf(plan.units, roots)] : []),
    };
  }

  after({ state, spec }: Job, outcome: 'passed' | 'parked'): void {
    if (!wasSkipped(state.parking?.parked.cause)) this.outcomes.push(outcome);
    const ids = spec.units.map(({ id }) => id);
    this.skipped.push(...ids.filter((id) => state.skipped.includes(id)));
    // A waiver can pass a wave with a task that nobody did. Running its sprint again would never end.
    const isUndone = (unit: Unit): boolean => {
      const progress = state.units.get(unit.id);
      return progress !== undefined && unaccounted({ unit, claim: progress.claim }).length > 0;
    };
    if (outcome === 'passed') this.skipped.push(...spec.units.filter(isUndone).map(({ id }) => id));
    if (outcome === 'parked') for (const id of ids) this.alone.add(id);
  }

  get isBroken(): boolean {
    return tripsBreaker(this.outcomes, BREAKER);
  }

  ending(breaker = false): Ending | null {
    const { blocked, skipped } = this;
    if (this.parked.size > 0)
      return { kind: 'parked', parked: unique(this.parked.values()), blocked, breaker: breaker ? BREAKER : undefined };
    if (skipped.length > 0) return { kind: 'skipped', units: unique(skipped) };
    return blocked.length > 0 ? { kind: 'blocked', tasks: blocked } : null;
  }
}
