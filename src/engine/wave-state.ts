import type { Entry, EventOf, PlanRef, Workflow } from '../journal/events.ts';
import {
  type AgentFailure,
  type Base,
  type Claim,
  type Conversation,
  type Finding,
  failureLines,
  type GateName,
  type GateResult,
  type Guarded,
  isFailure,
} from '../journal/records.ts';
import { addClaim, NO_CLAIM } from './claims.ts';
import { countsAsCall } from './recovery.ts';

export interface UnitProgress {
  digest: string;
  /** `due`: its implementer must be called. `failed`: that agent could not be got to answer. */
  stage: 'due' | 'implemented' | 'failed';
  claim: Claim;
  /** Counts the times that it was sent to its implementer and came back. */
  round: number;
  /** An agent has been at work on it, so the tree may hold half of something. */
  begun: boolean;
  /** What the next call must mend. */
  failures: Finding[];
  failure?: AgentFailure;
  wrote: string[];
  spans: [from: number, to: number][];
  /** `continued` counts the retries that went on in it. */
  thread?: { agent: string; conversation: Conversation; continued: number };
}

export interface GateProgress {
  /** The first failure of each failed attempt since the counter was last reset. */
  history: string[];
  /** The verdict on the work as it stands; null when there was nothing to judge. */
  result?: GateResult | null;
  /** The failures of its last failed verdict, and whether a model has had a say in any verdict. */
  failed?: Finding[];
  consulted?: boolean;
  skipped: boolean;
  /** Counts the times that it stopped the run. Answers from before are not reused. */
  round: number;
}

export interface CallRecord extends EventOf<'call.started'> {
  ts: string;
  outcome?: EventOf<'call.finished'>;
}

/** The open wave: all that is needed to go on with it, in this run or the next. */
export interface WaveState {
  id: string;
  workflow: Workflow;
  /** The command line that resumes it. */
  command: string;
  plan: PlanRef;
  base: Base;
  guarded: Guarded;
  units: Map<string, UnitProgress>;
  gates: Map<GateName, GateProgress>;
  /** The latest call made under each key. */
  calls: Map<string, CallRecord>;
  /** Calls that came back, by role and unit. */
  attempts: Map<string, number>;
  checks: string[];
  tampered: Finding[];
  /** Files that a gate's failures sent back to an implementer. */
  blamed: string[];
  waived: string[];
  /** The last snapshot of a run that stopped in good order. Null while running, and after a kill. */
  suspended: EventOf<'wave.suspended'> | null;
  /** Its units are retried one after the other. */
  serial: boolean;
  /** Two of its units were seen to write one file. */
  shared: boolean;
  /** The folder with too many new files, if a run paused on one. */
  crowded?: string;
  parking: EventOf<'park.started'> | null;
  sync: EventOf<'sync.started'> | null;
}

export function openedWave(event: EventOf<'wave.opened'>, command: string): WaveState {
  const { wave: id, workflow, plan, base, guarded } = event;
  const units = new Map(Object.entries(event.units).map(([unit, digest]) => [unit, freshUnit(digest)]));
  const empty = {
    gates: new Map(),
    calls: new Map(),
    attempts: new Map(),
    checks: [],
    tampered: [],
    blamed: [],
    waived: [],
  };
  return {
    id,
    workflow,
    command,
    plan,
    base,
    guarded,
    units,
    ...empty,
    suspended: null,
    serial: false,
    shared: false,
    parking: null,
    sync: null,
  };
}

export function gateOf(wave: WaveState, name: GateName): GateProgress {
  if (!wave.gates.has(name)) wave.gates.set(name, { history: [], skipped: false, round: 0 });
  return wave.gates.get(name) as GateProgress;
}

export function applyToWave(wave: WaveState, entry: Entry): void {
  const unit = 'unit' in entry ? wave.units.get(entry.unit) : undefined;
  switch (entry.type) {
    case 'wave.resumed':
      resume(wave, entry);
      break;
    case 'run.ended':
      if (entry.ending.kind === 'too-many-files') wave.crowded = entry.ending.folder;
      break;
    case 'wave.suspended':
      wave.suspended = entry;
      break;
    case 'wave.rebased':
      wave.base = {
        ...wave.base,
        tree: entry.tree,
        start: entry.start,
        ignoreRules: entry.ignoreRules ?? wave.base.ignoreRules,
      };
      break;
    case 'wave.checks':
      wave.checks = entry.commands;
      break;
    case 'wave.guarded':
      wave.guarded = entry.guarded;
      break;
    case 'wave.tampered':
      wave.tampered = [
        ...wave.tampered.filter((old) => !entry.findings.some(({ id }) => id === old.id)),
        ...entry.findings,
      ];
      break;
    case 'unit.implemented':
      if (unit) implemented(unit, entry);
      forgetVerdicts(wave);
      break;
    case 'unit.adopted':
      if (unit) Object.assign(unit, { stage: 'implemented', claim: entry.claim, begun: true, round: unit.round + 1 });
      forgetVerdicts(wave);
      break;
    case 'unit.failed':
      if (unit)
        Object.assign(unit, { stage: 'failed', failure: entry.failure, round: unit.round + 1, thread: undefined });
      break;
    case 'unit.retried':
      if (unit) unit.stage = 'due';
      break;
    case 'unit.skipped':
      wave.units.delete(entry.unit);
      forgetVerdicts(wave);
      break;
    case 'call.started':
      wave.calls.set(entry.key, { ...entry });
      for (const id of entry.role === 'implement' ? entry.units : [])
        Object.assign(wave.units.get(id) ?? {}, { begun: true });
      break;
    case 'call.finished':
      callFinished(wave, entry);
      break;
    case 'gate.finished': {
      const gate = gateOf(wave, entry.result.gate);
      gate.result = entry.result;
      gate.consulted ||= entry.result.reviewed;
      if (entry.result.status === 'FAIL') gate.failed = entry.result.findings.filter(isFailure);
      if (entry.result.status === 'FAIL') gate.history.push(failureLines(entry.result.findings)[0] ?? '');
      if (entry.result.gate === 'verify') wave.tampered = [];
      wave.shared ||= entry.result.findings.some(({ kind }) => kind === 'shared-file');
      wave.serial ||= entry.result.serial === true;
      break;
    }
    case 'gate.idle':
      gateOf(wave, entry.gate).result = null;
      break;
    case 'gate.retried': {
      const failures = gateOf(wave, entry.gate).result?.findings.filter(isFailure) ?? [];
      wave.blamed.push(...failures.flatMap(({ kind, file }) => (file && kind !== 'wiped' ? file : [])));
      for (const id of entry.units) {
        Object.assign(wave.units.get(id) ?? {}, {
          stage: 'due',
          failures: failures.filter((item) => item.units.includes(id)),
        });
      }
      forgetVerdicts(wave);
      break;
    }
    case 'gate.broke':
      gateOf(wave, entry.gate).round++;
      // Its agent may have changed the tree.
      forgetVerdicts(wave);
      break;
    case 'gate.reset':
      gateOf(wave, entry.gate).history = [];
      break;
    case 'gate.exhausted':
      Object.assign(gateOf(wave, entry.gate), {
        history: [],
        result: undefined,
        round: gateOf(wave, entry.gate).round + 1,
      });
      break;
    case 'gate.waived':
      wave.waived.push(entry.finding);
      forgetVerdicts(wave);
      break;
    case 'gate.skipped':
      gateOf(wave, entry.gate).skipped = true;
      break;
    case 'park.started':
      wave.parking = entry;
      break;
    case 'park.finished':
      if (wave.parking?.whole) break;
      // The rest of the wave is judged afresh, without the parked work.
      for (const id of Object.keys(entry.parked.units)) wave.units.delete(id);
      for (const gate of wave.gates.values()) Object.assign(gate, { history: [], result: undefined });
      Object.assign(wave, { parking: null, tampered: [] });
      break;
    case 'sync.started':
      wave.sync = entry;
      break;
  }
}

function freshUnit(digest: string): UnitProgress {
  return { digest, stage: 'due', claim: NO_CLAIM, round: 0, begun: false, failures: [], wrote: [], spans: [] };
}

function resume(wave: WaveState, event: EventOf<'wave.resumed'>): void {
  const before = wave.units;
  Object.assign(wave, { base: event.base, guarded: event.guarded, units: new Map() });
  if (wave.suspended) wave.checks = [];
  wave.suspended = null;
  let replanned = false;
  for (const [id, digest] of Object.entries(event.units)) {
    const old = before.get(id);
    replanned ||= old?.digest !== digest;
    wave.units.set(id, old?.digest === digest ? old : { ...freshUnit(digest), begun: old?.begun ?? false });
  }
  if (replanned) wave.sync = null;
  if (wave.sync) return;
  // Only a failure that was not yet acted on stands. A pass is earned again, under this run's flags.
  for (const gate of wave.gates.values()) {
    const stands = gate.result?.status === 'FAIL' && gate.result.tree === event.tree && before.size === wave.units.size;
    if (replanned || !stands) gate.result = undefined;
    gate.skipped = false;
  }
}

function implemented(unit: UnitProgress, event: EventOf<'unit.implemented'>): void {
  const { agent, conversation } = event;
  const continued = event.continued ? (unit.thread?.continued ?? 0) + 1 : 0;
  unit.thread = conversation && { agent, conversation, continued };
  Object.assign(unit, {
    stage: 'implemented',
    claim: addClaim(unit.claim, event.claim),
    round: unit.round + 1,
    failures: [],
  });
}

function callFinished(wave: WaveState, event: EventOf<'call.finished'> & { ts: string }): void {
  const record = [...wave.calls.values()].find(({ call }) => call === event.call);
  if (!record) return;
  record.outcome = event;
  const unit = record.role === 'implement' ? wave.units.get(record.units[0] ?? '') : undefined;
  unit?.wrote.push(...(event.wrote ?? []));
  unit?.spans.push([Date.parse(record.ts), Date.parse(event.ts)]);
  if (!countsAsCall(event.failure)) return;
  for (const id of record.units) {
    const key = `${record.role} ${id}`;
    wave.attempts.set(key, (wave.attempts.get(key) ?? 0) + 1);
  }
}

/** Every gate runs again after a change of code. */
function forgetVerdicts(wave: WaveState): void {
  for (const gate of wave.gates.values()) gate.result = undefined;
}
