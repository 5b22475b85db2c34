import type { Entry, EventOf } from '../journal/events.ts';
import { failureLines, isFailure } from '../journal/records.ts';
import { addClaim } from './claims.ts';
import { countsAsCall } from './recovery.ts';
import { freshUnit, gateOf, type UnitProgress, type WaveState } from './wave-state.ts';

/** Brings the open wave up to date with one entry of the journal. */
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
    case 'wave.followed':
      wave.followed.push({ from: wave.base.tree, to: entry.base.tree, head: entry.base.head });
      Object.assign(wave, { base: entry.base, guarded: entry.guarded, marksFrom: entry.marksFrom });
      break;
    case 'wave.worked':
      Object.assign(wave, { worked: entry.paths, workingIn: [], implementing: false });
      break;
    case 'wave.restarted':
      for (const [id, { digest, round }] of wave.units)
        if (entry.units.includes(id)) wave.units.set(id, { ...freshUnit(digest), round: round + 1 });
      wave.worked = [];
      forgetVerdicts(wave);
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
    case 'unit.started':
      if (unit) unit.title = entry.title;
      wave.implementing = true;
      wave.workingIn.push(...(entry.modules ?? []));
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
      gate.result = gate.last = entry.result;
      gate.consulted ||= entry.result.reviewed;
      if (entry.result.status === 'FAIL') gate.failed = entry.result.findings.filter(isFailure);
      if (entry.result.status === 'FAIL') gate.history.push(failureLines(entry.result.findings)[0] ?? '');
      if (['verify', 'evaluate'].includes(entry.result.gate)) wave.tampered = [];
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
      Object.assign(wave, {
        parking: null,
        tampered: [],
        worked: wave.worked.filter((path) => !entry.parked.files?.includes(path)),
      });
      break;
    case 'feature.cycle': {
      // A resumed run repeats the step that it was stopped in.
      const { kind, cycle } = entry.cycle;
      wave.cycles = [
        ...wave.cycles.filter((old) => old.cycle < cycle || (old.kind === 'fix' && kind !== 'fix')),
        entry.cycle,
      ];
      break;
    }
    case 'sync.started':
      wave.sync = entry;
      break;
    case 'wave.changed':
      wave.sync = null;
      wave.rechecks++;
      forgetVerdicts(wave);
      break;
  }
}

function resume(wave: WaveState, event: EventOf<'wave.resumed'>): void {
  const before = wave.units;
  Object.assign(wave, { base: event.base, guarded: event.guarded, units: new Map() });
  if (wave.suspended) wave.checks = [];
  wave.suspended = null;
  wave.rechecks = 0;
  let replanned = false;
  for (const [id, digest] of Object.entries(event.units)) {
    const old = before.get(id);
    replanned ||= old?.digest !== digest;
    wave.units.set(id, old?.digest === digest ? old : { ...freshUnit(digest), begun: old?.begun ?? false });
  }
  if (replanned) Object.assign(wave, { sync: null, cycles: [] });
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
    results: unit.results + 1,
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
