import { describe, expect, test } from 'vitest';
import { nextStep, retryUpTo } from '../../src/engine/job/next-step.ts';
import { upgrader } from '../../src/journal/upgrade.ts';
import { openQuestion } from '../../src/state/operations.ts';
import { foldState } from '../../src/state/state.ts';
import { runLogLines } from '../../src/views/run-log.ts';
import { createRunView } from '../../src/views/run-view/run-view.ts';
import { runStatusOf } from '../../src/views/run-view/status.ts';
import { columnsOf } from '../../src/views/web/graph.ts';
import { check, claim, ended, finding, following, gate, PLAN, schedule, started, usage } from '../views/entries.ts';

/** The events of a job with one unit. */
function job(id, unit, index) {
  const event = (type, more = {}) => ({ type, job: id, ...more });
  const units = [unit];
  const opening = { wave: id, index, plan: PLAN, units: { [unit]: 'digest' }, base: { tree: 'base' }, guarded: {} };
  const verdict = (status, more) =>
    event('gate.finished', { units, attempt: 1, result: gate(status, { tree: `tree-${id}`, ...more }).result });
  const parked = { branch: `parked/${unit}`, units: opening.units, cause: { kind: 'user' } };
  const caller = { role: 'implement', units, agent: 'claude' };
  return {
    opened: event('wave.opened', { ...opening, workflow: 'phase' }),
    resumed: event('wave.resumed', { ...opening, tree: `tree-${id}` }),
    started: event('unit.started', { unit, title: '', tasks: [1], attempt: 1 }),
    calls: event('call.started', { call: `call-${id}`, key: 'implement', ...caller, attempt: 1, dir: '' }),
    returns: event('call.finished', { call: `call-${id}`, ms: 1, usage: usage(1) }),
    implemented: event('unit.implemented', { unit, claim: claim(), agent: 'claude' }),
    broke: event('unit.failed', { unit, failure: { kind: 'timeout' } }),
    checks: event('check.started', { command: 'npm test' }),
    checked: event('check.finished', { result: check() }),
    waits: event('wait.started', { ...caller, until: 2e12, failure: { kind: 'overload' } }),
    waited: event('wait.finished', { ...caller, ms: 1 }),
    asks: event('question.asked', { question: { kind: 'red-baseline', checks: [], id } }),
    answered: event('question.answered', { kind: 'red-baseline', answer: 'go' }),
    passes: verdict('PASS'),
    fails: verdict('FAIL', { findings: [finding({ units })], affected: units }),
    retried: event('gate.retried', { gate: 'verify', units, attempt: 2 }),
    waived: event('gate.waived', { finding: 'f-1' }),
    skipped: event('gate.skipped', { gate: 'verify' }),
    syncs: event('sync.started', { marks: [], tree: `tree-${id}`, files: [] }),
    parks: event('park.started', { parked, tree: `tree-${id}`, paths: [], whole: true }),
    parked: event('park.finished', { parked }),
    closed: (outcome) => event('wave.closed', { outcome, tree: `tree-${id}` }),
  };
}

const [a, b] = [job('a', '4.1', 1), job('b', '4.2', 2)];
const BUILT = [a.started, b.started, b.implemented, a.implemented];
const stamp = (events, v = 2) => events.map((event) => ({ v, ts: '2026-03-02T09:00:00Z', run: 'r', ...event }));
const journal = (events) =>
  stamp([started(), { type: 'plan.scheduled', schedule: schedule() }, a.opened, b.opened, ...events]);
const fold = (events) => foldState(journal(events));

describe('with two jobs open', () => {
  test.each([
    ['nothing has happened', [], 'implement', 'implement'],
    ['the older one is built', [a.started, b.started, a.implemented], 'gate', 'implement'],
    ["one's agent fails", [b.implemented, a.broke], 'failed', 'gate'],
    ['one passes and one fails', [...BUILT, b.fails, a.passes], 'verified', 'retry'],
    ["a retry leaves the other's pass", [...BUILT, b.passes, a.fails, a.retried], 'implement', 'verified'],
    ['each fails once', [...BUILT, a.fails, b.fails], 'retry', 'retry'],
    ['one fails twice', [...BUILT, a.fails, a.retried, b.fails, a.implemented, a.fails], 'failed', 'retry'],
    ['a finding is waived in one', [...BUILT, a.fails, b.fails, a.waived], 'gate', 'retry'],
    ['a gate is skipped in one', [...BUILT, a.fails, b.fails, a.skipped], 'verified', 'retry'],
    ['one is being parked', [...BUILT, a.parks], 'parking', 'gate'],
    ['a resume keeps a failure', [...BUILT, a.fails, b.passes, started(), a.resumed, b.resumed], 'retry', 'gate'],
    ['a resume keeps a sync', [...BUILT, a.passes, a.syncs, started(), b.resumed, a.resumed], 'verified', 'gate'],
  ])('the next steps, when %s', (_, events, ...steps) => {
    const { jobs } = fold(events);
    expect([...jobs.values()].map((open) => nextStep(open, ['verify'], retryUpTo(2)).kind)).toEqual(steps);
  });

  test('a refused commit matters only to a run that commits', () => {
    const refused = { ...a.fails, result: { ...a.fails.result, gate: 'commit' } };
    const [open] = fold([...BUILT, a.passes, refused]).jobs.values();
    expect(nextStep(open, ['verify', 'commit'], retryUpTo(2)).kind).toBe('retry');
    expect(nextStep(open, ['verify'], retryUpTo(2)).kind).toBe('verified');
  });

  test.each([
    [[a.calls, b.calls], 'a call, b call'],
    [[a.calls, b.calls, a.returns], 'b call'],
    [[a.checks, b.checks], 'a check, b check'],
    [[a.checks, b.checks, b.checked], 'a check'],
    [[a.waits, b.waits, a.waited, a.calls], 'b wait, a call'],
    [[a.asks, b.asks, b.answered], 'a question'],
    [[a.calls, b.checks, ended({ kind: 'done' }, 0)], ''],
    [[a.calls, b.checks, started()], ''],
  ])('what is running (case %#)', (events, expected) => {
    const { running } = fold(events).summary;
    expect([...running.values()].map(({ job, kind }) => `${job} ${kind}`).join(', ')).toBe(expected);
  });

  test('questions are answered oldest first', () => {
    expect(openQuestion(fold([b.asks, a.asks]).summary).id).toBe('b');
  });

  test('a verdict and an outcome go to the job that the entry names', () => {
    const { summary, jobs, past } = fold([...BUILT, a.passes, b.fails, a.closed('passed')]);
    const lives = [...summary.jobs].map(([id, { gates, outcome }]) => `${id} ${gates.verify.status} ${outcome}`);

    expect(lives).toEqual(['a PASS passed', 'b FAIL open']);
    expect([...jobs.values()]).toMatchObject([{ id: 'b', tree: 'tree-b' }]);
    expect(past).toMatchObject([{ id: 'a', tree: 'tree-a' }]);
  });

  test('parked work is left until a job builds its unit', () => {
    const again = job('c', '4.1', 3);
    const left = (events) => [...fold(events).parkedWork.get('parked/4.1').left];
    const events = [a.parks, a.parked, a.closed('parked'), again.opened, b.closed('passed')];

    expect(left(events)).toEqual(['4.1']);
    expect(left([...events, again.closed('passed')])).toEqual([]);
  });

  test('a new run resets the summary and the counters, and keeps the open jobs and the last ending', () => {
    const state = fold([a.calls, a.returns, ended({ kind: 'commit-refused' }, 3), started(), b.resumed]);

    expect(state).toMatchObject({ jobsStarted: 1, callsStarted: 0, lastEnding: { kind: 'commit-refused' } });
    expect(state.summary).toMatchObject({ ending: null, calls: [], timeline: [] });
    expect([[...state.jobs.keys()], [...state.summary.jobs.keys()]]).toEqual([['a', 'b'], ['b']]);
  });

  test("the run log gives each line its own job's number", () => {
    const lines = journal([a.started, b.started, a.passes]).flatMap(following(runLogLines));
    expect(lines.map(({ sprint, wave }) => `${sprint} ${wave}`)).toEqual(['4.1 1', '4.2 2', '4.1 1']);
  });

  test('the viewer shows both, and closes only the one that is named', () => {
    const { runView, add } = createRunView();
    expect(add(journal([a.started, b.started]))).toBe(0);
    expect(runStatusOf(runView, true).says).toBe('Building Sprint 4.1, Sprint 4.2.');
    expect(add(stamp([a.closed('passed')]))).toBe(0);
    expect(columnsOf(runView).flatMap(({ units }) => units.map(({ stage }) => stage))).toEqual(['done', 'building']);
  });
});

test.each([
  ['run.started plan.scheduled check.started', '- - -'],
  ['wave.opened:a call.started wave.closed notice', 'a a a -'],
  ['wave.opened:a wave.closed wave.opened:b gate.started', 'a a b b'],
  ['wave.opened:a plan.checkpoint run.ended run.started baseline.started wave.resumed:a', 'a - - - - a'],
  ['wave.opened:a run.ended run.started wave.closed', 'a - - a'],
  ['wave.resumed:a unit.started', 'a a'],
  ['wave.opened:a wave.closed undo.started:a wave.undone:a notice', 'a a - a -'],
])('format 1 entries %s belong to the jobs %s', (events, jobs) => {
  const parsed = events.split(' ').map((text) => ({ type: text.split(':')[0], wave: text.split(':')[1] }));
  const entries = stamp(parsed, 1).map((entry) => ({ ...entry, command: 'phase-run 4', root: '/p' }));
  const upgraded = entries.map(upgrader());

  expect(upgraded.map(({ job = '-' }) => job).join(' ')).toBe(jobs);
  expect(upgraded.filter(({ v }) => v !== 2)).toEqual([]);
});

test('the upgrade leaves the jobs of format 2 entries alone', () => {
  const entries = stamp([a.opened, b.opened, a.started, { type: 'notice' }]);
  expect(entries.map(upgrader())).toEqual(entries);
});
