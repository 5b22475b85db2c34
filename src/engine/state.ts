import type { DesignMove } from '../journal/design.ts';
import type { Entry, EventOf } from '../journal/events.ts';
import type { PassedWave } from '../journal/payloads.ts';
import type { CheckResult, Claim, Parked } from '../journal/records.ts';
import { applyToDependencies, type DependencyState } from './dependency-state.ts';
import { applyToFeature, type FeatureMemory, noFeatureMemory } from './feature-memory.ts';
import { type PastWave, pastWave } from './history.ts';
import { applyToWave } from './wave-fold.ts';
import { openedWave, type WaveState } from './wave-state.ts';

/** What the journal knows that the plan cannot. */
export interface State {
  /** The command line of the latest run. */
  command: string;
  /** How many waves, gates and calls the latest run has begun. */
  waves: number;
  gates: number;
  calls: number;
  /** What the latest run has spent and met with so far. */
  startedAt: number;
  spent: { costUsd: number; tokens: number };
  limits: Map<string, EventOf<'agent.limited'>>;
  pauses: number;
  /** The runs that worked on a wave, oldest first. */
  workers: Set<string>;
  wave: WaveState | null;
  /** The waves that are over, and the parts of waves that were parked, oldest first. */
  past: PastWave[];
  /** An undo that has begun to change things, and is not finished. */
  undoing: EventOf<'undo.started'> | null;
  baseline: CheckResult[];
  leftovers: Set<string>;
  /** Source that snapshots capture although they would leave it out. */
  included: Set<string>;
  /** The tree before the checks that are running, or that a kill cut short. */
  savedBeforeChecks?: EventOf<'checks.saved'>;
  /** Ignored files that a wave's edit to an ignore file laid open. They stay out of sight until git tracks them. */
  exposed: Set<string>;
  /** The screens that moved and are not yet settled, and the files that were synced since a wave last passed. */
  design: { moves: DesignMove[]; files: Set<string> };
  plans: Map<string, PlanMemory>;
  dependencies: DependencyState;
  /** The plan of the feature that the latest run works on. */
  feature?: string;
}

export interface PlanMemory {
  /** What the implementer of each passed unit said. */
  claims: Map<string, Claim>;
  /** The wave in which each unit last passed. */
  passed: Map<string, PassedWave>;
  parked: Map<string, Parked>;
  /** Units whose text changed during a call, with the digest that it then had. */
  edited: Map<string, string>;
  feature: FeatureMemory;
}

export function foldState(entries: Entry[]): State {
  const state: State = {
    ...atStart('', 0),
    workers: new Set(),
    wave: null,
    past: [],
    undoing: null,
    baseline: [],
    leftovers: new Set(),
    included: new Set(),
    exposed: new Set(),
    design: { moves: [], files: new Set() },
    plans: new Map(),
    dependencies: { stale: [], changedBy: new Map() },
  };
  for (const entry of entries) applyEntry(state, entry);
  return state;
}

export function memoryOf(state: State, plan: string): PlanMemory {
  if (!state.plans.has(plan))
    state.plans.set(plan, {
      claims: new Map(),
      passed: new Map(),
      parked: new Map(),
      edited: new Map(),
      feature: noFeatureMemory(),
    });
  return state.plans.get(plan) as PlanMemory;
}

export function applyEntry(state: State, entry: Entry): void {
  if (entry.type === 'park.finished' && state.wave?.parking?.whole === false) {
    const units = new Map(Object.keys(entry.parked.units).map((id) => [id, []]));
    state.past.push({ ...pastWave(state.wave, 'parked', ''), units, tree: entry.parked.commit });
  }
  if (state.wave) applyToWave(state.wave, entry);
  const feature = state.wave?.workflow === 'feature' ? state.wave.plan.path : state.feature;
  if (feature) applyToFeature(memoryOf(state, feature).feature, entry, state.wave);
  applyToDependencies(state.dependencies, entry, state.wave?.id);
  if (entry.type.startsWith('wave.')) state.workers.add(entry.run);
  switch (entry.type) {
    case 'run.started':
      Object.assign(state, atStart(entry.command, Date.parse(entry.ts)), { feature: undefined });
      break;
    case 'plan.scheduled':
      if (entry.schedule.feature) state.feature = entry.schedule.plan.path;
      break;
    case 'baseline.finished':
      state.baseline = entry.checks;
      for (const path of entry.leftovers ?? []) state.leftovers.add(path);
      break;
    case 'checks.saved':
      state.savedBeforeChecks = entry;
      break;
    case 'checks.released':
      state.savedBeforeChecks = undefined;
      break;
    case 'source.included':
      for (const path of entry.paths) if (!state.leftovers.delete(path)) state.included.add(path);
      break;
    case 'design.copied':
      for (const path of entry.files) state.design.files.add(path);
      break;
    case 'design.checked':
      if (entry.result.status === 'synced') state.design.moves.push({ ...entry.result, digests: entry.digests });
      break;
    case 'design.accepted':
      state.design.moves = [];
      break;
    case 'wave.opened':
      state.wave = openedWave(entry, state.command);
      state.waves++;
      break;
    case 'wave.resumed':
      if (state.wave) state.wave.command = state.command;
      state.waves++;
      break;
    case 'wave.rebased':
      for (const path of entry.leftovers) state.leftovers.add(path);
      break;
    case 'wave.closed':
      if (entry.outcome === 'passed') state.design.files.clear();
      if (state.wave && entry.outcome === 'passed')
        remember(memoryOf(state, state.wave.plan.path), state.wave, entry.run);
      if (state.wave) state.past.push(pastWave(state.wave, entry.outcome, entry.tree));
      state.wave = null;
      break;
    case 'undo.started':
      state.undoing = entry;
      break;
    case 'undo.cancelled':
      state.undoing = null;
      break;
    case 'wave.undone':
      state.undoing = null;
      for (const wave of state.past) if (wave.id === entry.wave && wave.outcome === 'passed') wave.outcome = 'undone';
      break;
    case 'gate.finished':
      for (const { kind, file, blocking } of entry.result.findings)
        if (kind === 'exposed-file' && file && !blocking) state.exposed.add(file);
      break;
    case 'gate.started':
      state.gates++;
      break;
    case 'call.started':
      state.calls++;
      break;
    case 'call.finished':
      if (!entry.usage) break;
      state.spent.costUsd += entry.usage.costUsd ?? 0;
      state.spent.tokens += entry.usage.inputTokens + entry.usage.cachedTokens + entry.usage.outputTokens;
      break;
    case 'park.finished':
      // What the user gave up on is not a failure to skip next time.
      if (!state.wave || entry.parked.cause.kind === 'user') break;
      for (const id of Object.keys(entry.parked.units))
        memoryOf(state, state.wave.plan.path).parked.set(id, entry.parked);
      break;
    case 'agent.limited':
      state.limits.set(entry.agent, entry);
      break;
    case 'wait.finished':
    case 'question.answered':
      state.pauses++;
      break;
    case 'plan.edited':
      for (const [id, digest] of Object.entries(entry.units)) memoryOf(state, entry.path).edited.set(id, digest);
      break;
    case 'plan.accepted':
      for (const id of entry.units) memoryOf(state, entry.path).edited.delete(id);
      break;
  }
}

function remember(memory: PlanMemory, wave: WaveState, run: string): void {
  const gates = [...wave.gates];
  const passed: PassedWave = {
    run,
    units: [...wave.units.keys()],
    results: gates.flatMap(([, { result }]) =>
      result ? { ...result, changed: [], verdicts: result.verdicts.filter(({ verdict }) => verdict !== 'MET') } : [],
    ),
    skippedGates: gates.filter(([, gate]) => gate.skipped).map(([name]) => name),
  };
  for (const [id, unit] of wave.units) {
    memory.claims.set(id, unit.claim);
    memory.passed.set(id, passed);
    memory.parked.delete(id);
  }
}

function atStart(
  command: string,
  startedAt: number,
): Pick<State, 'command' | 'waves' | 'gates' | 'calls' | 'startedAt' | 'spent' | 'limits' | 'pauses'> {
  return {
    command,
    waves: 0,
    gates: 0,
    calls: 0,
    startedAt,
    spent: { costUsd: 0, tokens: 0 },
    limits: new Map(),
    pauses: 0,
  };
}
