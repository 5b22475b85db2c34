import type { Flag, Surroundings } from '../flag.ts';
import { canFail, difference, Gains, lostRows } from './cover.ts';
import type { Side, TestCase } from './model.ts';
import { type Pair, pairTests } from './pairing.ts';
import { type Entry, entryOf, type Proof, sharedHelpers } from './proofs.ts';
import { movedOutOfSight } from './sight.ts';
import { display } from './tokens.ts';
import { describeLoss, type TestFinding, toFlags } from './wording.ts';

const STOPPED: Partial<Record<TestCase['state'], [kind: string, fate: string]>> = {
  skipped: ['test-skipped', 'is now skipped'],
  'expected-to-fail': ['test-expected-to-fail', 'is now expected to fail'],
  unseen: ['test-hidden', "was put out of the runner's sight"],
};
const IDLE_CALL = /^(log|info|warn|debug|print(ln|f)?|Logf?|puts|WriteLine|done|end|pass|resolve)$/;

/** Compares the tests of all changed files, before and after. */
export async function compareTests(before: Side[], after: Side[], around: Surroundings): Promise<Flag[]> {
  const { pairs, gone, added } = pairTests(entriesOf(before), entriesOf(after));
  const findings: TestFinding[] = [];
  const gains = new Gains();
  const open: (Pair & { lost: Proof[]; spare: Proof[] })[] = [];
  const sight = new Map<string, Flag['level'] | undefined>();
  const hidden = new Set<Side>();

  for (const pair of pairs) {
    const { old, now } = pair;
    if (now.test.only && !old.test.only) findings.push(focused(now));
    if (!ran(old)) {
      if (runs(now)) gains.add(difference(old, now, true).spare);
      continue;
    }
    const move = `${old.side.path}\n${now.side.path}`;
    if (old.side.path !== now.side.path && !sight.has(move))
      sight.set(move, await movedOutOfSight(old.side, now.side, around));
    const level = sight.get(move);
    const isInverted = now.test.expectsError && !old.proofs.some(({ kind }) => kind === 'throws');
    const stopped = isInverted ? STOPPED['expected-to-fail'] : old.state === now.state ? undefined : STOPPED[now.state];
    if (level) {
      hidden.add(now.side);
      const fate = `moved to ${now.side.path}, where the runner ${level === 'certain' ? 'does' : 'may'} not look`;
      findings.push({ ...about(old, level, 'test-hidden', fate), line: undefined, isFileWide: true });
    } else if (stopped) {
      const renamed = now.test.name === old.test.name ? '' : ` as "${now.test.name}"`;
      findings.push({ ...about(now, 'certain', stopped[0], stopped[1] + renamed), name: old.test.name });
    } else {
      if (now.state === 'conditional' && (old.state === 'runs' || isGuardWider(old.test, now.test))) {
        findings.push(about(now, 'suspect', 'test-skipped', 'is now skipped on a new condition'));
      }
      const { lost, spare } = difference(old, now, pair.isSure);
      // Each new row runs all of a table's assertions once more.
      gains.add(now.rows.length > old.rows.length ? now.proofs : spare);
      open.push({ ...pair, lost, spare });
    }
  }
  for (const entry of added) {
    if (entry.test.only) findings.push(focused(entry));
    if (runs(entry) && !hidden.has(entry.side)) gains.add(entry.proofs);
    else if (entry.state === 'skipped' || entry.state === 'expected-to-fail') {
      findings.push(
        about(entry, 'suspect', 'new-test-skipped', `is new, and ${entry.state.replaceAll('-', ' ')} from the start`),
      );
    }
  }

  const weakHelpers = helperFindings(before, after, gains);
  const isNamed = new Set(weakHelpers.map(({ name }) => name));
  for (const { old, now, lost, spare } of open) {
    const missing = lost.filter((proof) => !gains.covers(proof));
    const isMoved = lost.length > 0 && missing.length === 0;
    const first = missing.find((proof) => !isNamed.has(proof.via ?? ''));
    const [row] = lostRows(old, now).filter((one) => !gains.hasRow(one));
    if (isEmpty(now) && !isEmpty(old) && !isMoved) findings.push(about(now, 'certain', 'test-emptied', 'was emptied'));
    else if (first) findings.push(weakened(now, first, spare, missing.length));
    else if (row) findings.push(about(now, 'suspect', 'case-changed', `no longer has the case \`${display(row)}\``));
  }
  const sides = new Map(after.map((side) => [side.path, side]));
  const isLoose = ({ test }: Entry): boolean =>
    !test.loads?.some((path) => around.changed.includes(path) && !sides.has(path));
  for (const old of gone.filter(ran).filter(isLoose))
    findings.push(...goneFindings(old, sides.get(old.side.path), gains));
  return toFlags([...findings, ...weakHelpers]);
}

function goneFindings(old: Entry, side: Side | undefined, gains: Gains): TestFinding[] {
  const proofs = old.proofs.filter(canFail);
  const missing = proofs.filter((proof) => !gains.covers(proof));
  const rows = old.rows.filter((row) => !gains.hasRow(row));
  const line = side ? Math.min(old.test.line, side.text.split('\n').length) : undefined;
  const found = (level: Flag['level'], fate: string): TestFinding[] => [
    { ...about(old, level, 'test-removed', fate), line, isFileWide: !side },
  ];
  if (proofs.length > 0 && missing.length <= proofs.length / 2) {
    return missing.length + rows.length === 0
      ? []
      : found('suspect', 'is gone, and other tests took over only part of what it asserted');
  }
  if (
    (old.rows.length > 0 && rows.length === 0) ||
    (proofs.length > 0 && proofs.every((proof) => gains.echoes(proof)))
  ) {
    return found('suspect', 'is gone, and what took its place asserts on other things');
  }
  const isMentioned =
    side?.text.includes(old.test.name) && !side.tests.some(({ name }) => name.includes(old.test.name));
  if (isMentioned && side?.errorLine !== undefined) return found('suspect', 'can no longer be read');
  const level = old.state === 'unseen' ? 'suspect' : 'certain';
  if (!side) return found(level, 'is gone with its file');
  return found(level, isMentioned ? 'is no longer a test, though its name is still in the file' : 'is gone');
}

/** A helper that proves less weakens every test that calls it, in changed files or not. */
function helperFindings(before: Side[], after: Side[], gains: Gains): TestFinding[] {
  const sides = new Map(after.map((side) => [side.path, side]));
  const shared = [sharedHelpers(before), sharedHelpers(after)];
  return before.flatMap((side) =>
    [...side.helpers.keys()].flatMap((name) => {
      const [old, now] = [side, sides.get(side.path)].map((one, at) => {
        const helper = one?.helpers.get(name);
        if (!one || !helper) return undefined;
        const line = helper.assertions[0]?.line ?? helper.calls[0]?.line ?? 1;
        const test: TestCase = { tokens: [], rows: [], state: 'runs', ...helper, name, suite: [], line, only: false };
        return entryOf(test, one, shared[at] ?? new Map());
      });
      if (!old || !now) return [];
      if (old.state === 'runs' && now.test.state !== 'runs')
        return [about(now, 'suspect', 'helper-weakened', 'now skips the tests that use it')];
      const { lost, spare } = difference(old, now, true);
      const [first, ...more] = lost.filter((proof) => !proof.via && !gains.covers(proof));
      return first ? [{ ...weakened(now, first, spare, more.length + 1), kind: 'helper-weakened' }] : [];
    }),
  );
}

export function entriesOf(sides: Side[]): Entry[] {
  const shared = sharedHelpers(sides);
  return sides.flatMap((side) => side.tests.map((test) => entryOf(test, side, shared)));
}

function weakened(now: Entry, first: Proof, spare: Proof[], count: number): TestFinding {
  const { kind, fate, line = now.test.line } = describeLoss(first, spare);
  return { ...about(now, 'suspect', kind, count > 1 ? `${fate} (${count} assertions in all)` : fate), line };
}

function focused(entry: Entry): TestFinding {
  return about(entry, 'certain', 'test-focused', 'is now marked `only`, so other tests do not run');
}

function about({ test, side }: Entry, level: Flag['level'], kind: string, fate: string): TestFinding {
  return { level, kind, fate, file: side.path, line: test.line, name: test.name, suite: test.suite };
}

function runs({ state }: Entry): boolean {
  return state === 'runs' || state === 'conditional';
}

/** A test that the default conventions do not collect may still have run under the project's own. */
function ran(entry: Entry): boolean {
  return runs(entry) || (entry.state === 'unseen' && /^test/i.test(entry.test.name));
}

function isGuardWider(old: TestCase, now: TestCase): boolean {
  const known = new Set(old.guard?.split('\n'));
  return now.guard?.split('\n').some((guard) => guard !== '' && !known.has(guard)) ?? false;
}

function isEmpty({ test, proofs }: Entry): boolean {
  return proofs.length === 0 && test.tokens.length < 30 && test.calls.every(({ name }) => IDLE_CALL.test(name));
}
