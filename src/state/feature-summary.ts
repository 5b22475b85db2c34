import type { Entry } from '../model/events.ts';
import type {
  Conclusion,
  Cycle,
  Evaluation,
  FeatureSchedule,
  Fix,
  KeptEnvironment,
  Merge,
  PullRequest,
} from '../model/feature.ts';
import type { Schedule } from '../model/plan-reports.ts';
import type { Claim, GateResult } from '../model/records.ts';
import type { UnitJson } from '../model/unit.ts';

export interface GroupSummary {
  unit: UnitJson;
  /** Why this run does not build it. */
  skipped?: 'committed' | 'not-selected';
  claim?: Claim;
  committed: boolean;
  commits?: GateResult['commits'];
}

export interface FeatureSummary {
  schedule: FeatureSchedule;
  started?: { id: string; journal: string; branch: string; notes: string[] };
  groups: GroupSummary[];
  cycles: (Evaluation | (Fix & { notes?: string }))[];
  /** The notes of a fix that is not yet recorded as a cycle. */
  fixerNotes?: string;
  merge?: Merge;
  conclusion?: Conclusion;
  pullRequest?: PullRequest;
  environment?: KeptEnvironment;
}

/** The feature's part of a run's fold. There is none until a feature is scheduled; then it is updated in place. */
export function foldFeature(feature: FeatureSummary | undefined, entry: Entry): FeatureSummary | undefined {
  if (entry.type === 'plan.scheduled' && entry.schedule.feature) {
    return { cycles: [], ...feature, schedule: entry.schedule.feature, groups: groupsOf(entry.schedule) };
  }
  if (feature) update(feature, entry);
  return feature;
}

export function groupsOf({ units, skipped, feature }: Schedule): GroupSummary[] {
  return units
    .filter((unit) => unit.id !== feature?.id && unit.id !== `${feature?.id}.merge`)
    .map((unit): GroupSummary => {
      const reason = skipped.find((entry) => entry.unit === unit.id)?.reason;
      if (!reason) return { unit, committed: false };
      return { unit, committed: reason === 'complete', skipped: reason === 'complete' ? 'committed' : 'not-selected' };
    });
}

function evaluations({ cycles }: FeatureSummary): Evaluation[] {
  return cycles.filter((cycle) => cycle.kind === 'evaluation');
}

/** The items that began or ceased to pass since the evaluation before. */
export function flips(feature: FeatureSummary, evaluation: Evaluation): { gained: string[]; lost: string[] } {
  const all = evaluations(feature);
  const before = all[all.findIndex((other) => isSameCycle(other, evaluation)) - 1];
  if (!before) return { gained: [], lost: [] };
  const passing = ({ items }: Evaluation): string[] =>
    items.filter(({ status }) => status === 'PASS').map(({ id }) => id);
  const [was, is] = [passing(before), passing(evaluation)];
  return { gained: is.filter((id) => !was.includes(id)), lost: was.filter((id) => !is.includes(id)) };
}

function update(feature: FeatureSummary, entry: Entry): void {
  switch (entry.type) {
    case 'feature.started':
      feature.started = { id: entry.id, journal: entry.journal, branch: entry.branch, notes: entry.notes };
      return;
    case 'unit.implemented': {
      const group = feature.groups.find(({ unit }) => unit.id === entry.unit);
      if (group) group.claim = entry.claim;
      else if (entry.unit === feature.schedule.id) feature.fixerNotes = entry.claim.notes;
      return;
    }
    case 'gate.finished': {
      const group = feature.groups.find(({ unit }) => entry.units.includes(unit.id));
      const { gate, status, commits } = entry.result;
      if (group && gate === 'commit' && status !== 'FAIL') Object.assign(group, { committed: true, commits });
      return;
    }
    case 'feature.cycle':
      addCycle(feature, entry.cycle);
      return;
    case 'feature.merged':
      feature.merge = entry.merge;
      return;
    case 'feature.concluded':
      feature.conclusion = entry.conclusion;
      return;
    case 'feature.published':
      feature.pullRequest = entry.pullRequest;
      return;
    case 'feature.kept':
      feature.environment = entry.environment;
      return;
  }
}

function addCycle(feature: FeatureSummary, cycle: Cycle): void {
  const repeated = feature.cycles.findIndex((other) => isSameCycle(other, cycle));
  const at = repeated < 0 ? feature.cycles.length : repeated;
  if (cycle.kind === 'evaluation') {
    feature.cycles[at] = cycle;
    return;
  }
  const earlier = feature.cycles[at];
  feature.cycles[at] = { ...cycle, notes: feature.fixerNotes ?? (earlier?.kind === 'fix' ? earlier.notes : undefined) };
  feature.fixerNotes = undefined;
}

function isSameCycle(a: Cycle, b: Cycle): boolean {
  const afterMerge = (cycle: Cycle): boolean => cycle.kind === 'evaluation' && cycle.afterMerge;
  return a.kind === b.kind && a.cycle === b.cycle && afterMerge(a) === afterMerge(b);
}
