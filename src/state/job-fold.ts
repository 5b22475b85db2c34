import type { Entry, EventOf } from '../model/events.ts';
import { countsAsCall, type Finding, failureLines, isFailure } from '../model/records.ts';
import { testsOf } from './base-tests.ts';
import { addClaim } from './claims.ts';
import { freshUnit, gateOf, type JobState, type UnitProgress } from './job-state.ts';

/** Brings an open job up to date with one entry of the journal. */
export function applyToJob(job: JobState, entry: Entry): void {
  const unit = 'unit' in entry ? job.units.get(entry.unit ?? '') : undefined;
  job.tree = snapshotIn(entry, job) ?? job.tree;
  switch (entry.type) {
    case 'wave.resumed':
      resume(job, entry);
      break;
    case 'run.ended':
      if (entry.ending.kind === 'too-many-files') job.crowded = entry.ending.folder;
      break;
    case 'wave.suspended':
      job.suspended = entry;
      break;
    case 'wave.rebased':
      job.base = {
        ...job.base,
        tree: entry.tree,
        start: entry.start,
        ignoreRules: entry.ignoreRules ?? job.base.ignoreRules,
      };
      break;
    case 'wave.followed':
      job.followed.push({ from: job.base.tree, to: entry.base.tree, head: entry.base.head });
      Object.assign(job, { base: entry.base, guarded: entry.guarded, marksFrom: entry.marksFrom });
      break;
    case 'wave.worked':
      Object.assign(job, { worked: entry.paths, workingIn: [], implementing: false });
      break;
    case 'wave.restarted':
      for (const [id, { digest, round, notes }] of job.units)
        if (entry.units.includes(id)) job.units.set(id, { ...freshUnit(digest, notes), round: round + 1 });
      job.worked = [];
      forgetVerdicts(job);
      break;
    case 'wave.checks':
      job.checks = entry.commands;
      break;
    case 'wave.guarded':
      job.guarded = entry.guarded;
      break;
    case 'wave.tampered':
      job.tampered = [
        ...job.tampered.filter((old) => !entry.findings.some(({ id }) => id === old.id)),
        ...entry.findings,
      ];
      break;
    case 'unit.started':
      if (unit) unit.title = entry.title;
      job.implementing = true;
      job.workingIn.push(...(entry.modules ?? []));
      break;
    case 'unit.implemented':
      if (unit) implemented(unit, entry);
      forgetVerdicts(job);
      break;
    case 'unit.adopted':
      if (unit) Object.assign(unit, { stage: 'implemented', claim: entry.claim, begun: true, round: unit.round + 1 });
      forgetVerdicts(job);
      break;
    case 'unit.failed':
      if (unit)
        Object.assign(unit, { stage: 'failed', failure: entry.failure, round: unit.round + 1, thread: undefined });
      break;
    case 'unit.retried':
      if (unit) unit.stage = 'due';
      break;
    case 'unit.reworded':
      if (unit) {
        const { title, round, begun, notes } = unit;
        job.units.set(entry.unit, { ...freshUnit(entry.digest, notes), title, round: round + 1, begun });
      }
      for (const gate of job.gates.values()) gate.history = [];
      forgetVerdicts(job);
      break;
    case 'unit.noted':
      if (unit) noted(unit, entry.note);
      if (entry.request) job.noteIds.push(entry.request);
      unit?.failures.push(...standingFailures(job, entry.unit));
      job.sync = null;
      forgetVerdicts(job);
      break;
    case 'unit.skipped':
      job.units.delete(entry.unit);
      job.skipped.push(entry.unit);
      forgetVerdicts(job);
      break;
    case 'call.started':
      job.calls.set(entry.key, { ...entry });
      for (const id of entry.role === 'implement' ? entry.units : [])
        Object.assign(job.units.get(id) ?? {}, { begun: true });
      break;
    case 'call.finished':
      callFinished(job, entry);
      break;
    case 'check.finished':
      delete job.passedTests[entry.result.command];
      if (entry.result.ok) Object.assign(job.passedTests, testsOf([entry.result], entry.ts));
      break;
    case 'gate.finished': {
      const gate = gateOf(job, entry.result.gate);
      gate.result = gate.last = entry.result;
      gate.consulted ||= entry.result.reviewed;
      if (entry.result.status === 'FAIL') gate.failed = entry.result.findings.filter(isFailure);
      if (entry.result.status === 'FAIL') gate.history.push(failureLines(entry.result.findings)[0] ?? '');
      if (['verify', 'evaluate'].includes(entry.result.gate)) job.tampered = [];
      for (const each of entry.result.gate === 'verify' ? job.units.values() : [])
        Object.assign(each, { refusedBefore: each.refused, refused: undefined });
      job.shared ||= entry.result.findings.some(({ kind }) => kind === 'shared-file');
      job.serial ||= entry.result.serial === true;
      break;
    }
    case 'gate.idle':
      gateOf(job, entry.gate).result = null;
      break;
    case 'gate.retried': {
      const failures = gateOf(job, entry.gate).result?.findings.filter(isFailure) ?? [];
      job.blamed.push(...failures.flatMap(({ kind, file }) => (file && kind !== 'wiped' ? file : [])));
      for (const id of entry.units) {
        Object.assign(job.units.get(id) ?? {}, {
          stage: 'due',
          failures: failures.filter((item) => item.units.includes(id)),
        });
      }
      forgetVerdicts(job);
      break;
    }
    case 'gate.broke':
      gateOf(job, entry.gate).round++;
      // Its agent may have changed the tree.
      forgetVerdicts(job);
      break;
    case 'gate.reset':
      gateOf(job, entry.gate).history = [];
      break;
    case 'gate.exhausted':
      Object.assign(gateOf(job, entry.gate), {
        history: [],
        result: undefined,
        round: gateOf(job, entry.gate).round + 1,
      });
      break;
    case 'gate.waived':
      job.waived.push(entry.finding);
      forgetVerdicts(job);
      break;
    case 'gate.skipped':
      gateOf(job, entry.gate).skipped = true;
      break;
    case 'park.started':
      job.parking = entry;
      break;
    case 'park.finished':
      if (job.parking?.whole) break;
      // The rest of the job is judged afresh, without the parked work.
      for (const id of Object.keys(entry.parked.units)) job.units.delete(id);
      for (const gate of job.gates.values()) Object.assign(gate, { history: [], result: undefined });
      Object.assign(job, {
        parking: null,
        tampered: [],
        worked: job.worked.filter((path) => !entry.parked.files?.includes(path)),
      });
      break;
    case 'feature.cycle': {
      // A resumed run repeats the step that it was stopped in.
      const { kind, cycle } = entry.cycle;
      job.cycles = [
        ...job.cycles.filter((old) => old.cycle < cycle || (old.kind === 'fix' && kind !== 'fix')),
        entry.cycle,
      ];
      break;
    }
    case 'sync.started':
      job.sync = entry;
      break;
    case 'wave.changed':
      job.sync = null;
      job.rechecks++;
      forgetVerdicts(job);
      break;
  }
}

function snapshotIn(entry: Entry, job: JobState): string | undefined {
  const isUntouched = job.tree === job.base.tree;
  if (entry.type === 'gate.finished') return entry.result.tree;
  if (entry.type === 'wave.resumed') return entry.tree || entry.base.tree;
  if (entry.type === 'wave.followed' && isUntouched) return entry.base.tree;
  if (entry.type === 'wave.rebased' && isUntouched) return entry.tree;
  // A parked job closes on a tree from which its work is gone.
  if (entry.type === 'wave.closed' && entry.outcome !== 'parked') return entry.tree;
  return entry.type === 'wave.suspended' || entry.type === 'park.started' ? entry.tree : undefined;
}

function resume(job: JobState, event: EventOf<'wave.resumed'>): void {
  const before = job.units;
  Object.assign(job, { base: event.base, guarded: event.guarded, units: new Map() });
  if (job.suspended) job.checks = [];
  job.suspended = null;
  job.rechecks = 0;
  let replanned = false;
  for (const [id, digest] of Object.entries(event.units)) {
    const old = before.get(id);
    replanned ||= old?.digest !== digest;
    job.units.set(id, old?.digest === digest ? old : { ...freshUnit(digest, old?.notes), begun: old?.begun ?? false });
  }
  if (replanned) Object.assign(job, { sync: null, cycles: [] });
  if (job.sync) return;
  // Keep only a failure that was not yet acted on. Gates that passed run again, with this run's flags.
  for (const gate of job.gates.values()) {
    const stands = gate.result?.status === 'FAIL' && gate.result.tree === event.tree && before.size === job.units.size;
    if (replanned || event.rebase || !stands) gate.result = undefined;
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
    newNotes: [],
  });
}

function noted(unit: UnitProgress, note: string): void {
  Object.assign(unit, { stage: 'due', notes: [...unit.notes, note], newNotes: [...unit.newNotes, note] });
  // A call that was made without the note is neither reused nor continued.
  if (unit.begun) unit.round++;
}

/** What the verdicts on the current work hold against a unit. */
function standingFailures({ gates }: JobState, unit: string): Finding[] {
  const failed = [...gates.values()].flatMap(({ result }) => (result?.status === 'FAIL' ? result.findings : []));
  return failed.filter((item) => isFailure(item) && item.units.includes(unit));
}

function callFinished(job: JobState, event: EventOf<'call.finished'> & { ts: string }): void {
  const record = [...job.calls.values()].find(({ call }) => call === event.call);
  if (!record) return;
  record.outcome = event;
  const unit = record.role === 'implement' ? job.units.get(record.units[0] ?? '') : undefined;
  unit?.wrote.push(...(event.wrote ?? []));
  if (unit && event.refused) unit.refused = [...(unit.refused ?? []), ...event.refused];
  unit?.spans.push([Date.parse(record.ts), Date.parse(event.ts)]);
  if (!countsAsCall(event.failure)) return;
  for (const id of record.units) {
    const key = `${record.role} ${id}`;
    job.attempts.set(key, (job.attempts.get(key) ?? 0) + 1);
  }
}

/** Every gate runs again after a change of code. */
function forgetVerdicts(job: JobState): void {
  for (const gate of job.gates.values()) {
    gate.result = undefined;
    // What lands is the tree that the gates last saw, so a skipped gate must see the new work too.
    if (job.placement) gate.skipped = false;
  }
}
