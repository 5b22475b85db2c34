import type { Change, Snapshot } from '../git/work-tree.ts';
import { type CheckResult, type Finding, type GateResult, isFailure, type Verdict } from '../journal/records.ts';
import type { Check } from '../plans/unit.ts';
import { checkFindings } from './checks/failures.ts';
import { leftoversOf } from './checks/leftovers.ts';
import { runChecks } from './checks/run.ts';
import { claimsAnything, isWhollyBlocked, judged, unaccounted, unreviewed, withWaitsExcused } from './claims.ts';
import { finding, settle, statusOf } from './findings.ts';
import { type Gate, GateAgentFailed, type GateInput, type Work } from './gate.ts';
import { Ownership } from './ownership.ts';
import { type Judgement, reviewWork } from './review/review.ts';
import { Stillness } from './review/stillness.ts';

export interface VerifyOptions {
  review: boolean;
  strict: boolean;
  /** Checks to run after the units' own. */
  extraChecks: string[];
  /** Whether a wave test follows. */
  waveTest: boolean;
}

/** Snapshot, checks, mechanical review, model review. Code decides the status. */
export function verifyGate(options: VerifyOptions): Gate {
  return {
    name: 'verify',
    async run(input) {
      const stillness = new Stillness(input);
      for (let again = false; ; again = true) {
        const result = await verify(input, options, stillness);
        if (!Array.isArray(result)) return result;
        // It may have been the user who edited a file, so the tree as it now stands gets one more review.
        input.emit({ type: 'notice', notice: { kind: 'review-void', paths: result } });
        const detail = `The tree changed during two reviews in a row, so both are void: ${result.join(', ')}`;
        if (again) throw new GateAgentFailed('review', { kind: 'no-result', detail });
      }
    },
  };
}

/** The verdict; or, if the tree changed under the reviewer, the paths that did. */
async function verify(
  input: GateInput,
  options: VerifyOptions,
  stillness: Stillness,
): Promise<GateResult | null | string[]> {
  const { tree, project } = input;
  const units = input.work.map((work) => work.unit);
  const ownership = new Ownership(units, tree.root, project.appRoot);
  const before = await tree.snapshot(input.base());
  const untouched = (await workChanges(input, before)).length === 0 && input.tampered.length === 0;
  if (untouched && input.work.every(isWhollyBlocked)) return null;

  const { checks, snapshot, tampered } = await checkWork(input, options, before);
  const changed = (await workChanges(input, snapshot)).map((change) => change.path);
  const didChange = (work: Work): boolean => ownership.changedBy(work.unit.id, changed);
  const work = input.work.filter((item) => didChange(item) || !isWhollyBlocked(item));
  const blame = { units, ownership, treeRoot: tree.root, appRoot: project.appRoot, baseline: input.baseline };
  const settled = (list: Finding[]): Finding[] => settle(list, { strict: options.strict, waived: input.waived });
  const commands = settled([...checkFindings(checks, blame), ...noChecks(input, checks)]);
  const findings = [...commands, ...input.tampered, ...tampered, ...work.flatMap(unaccounted)];

  let verdicts: Verdict[] = [];
  const worthJudging = work.some((item) => didChange(item) || claimsAnything(item.claim));
  const reviewed = options.review && worthJudging && !commands.some(isFailure);
  if (reviewed) {
    const evidence = { work, tree: snapshot.tree, changed, checks, flags: [], waveTest: options.waveTest };
    stillness.mark();
    const judgement = await reviewWork(input, evidence);
    const moved = await stillness.changedSince(snapshot);
    if (moved.length > 0) return moved;
    for (const item of work) {
      const own = judgement.verdicts.filter((verdict) => verdict.unit === item.unit.id);
      const weighed = own.map((verdict) => withWaitsExcused(item, verdict));
      verdicts = [...verdicts, ...weighed];
      findings.push(...judged(item, weighed, didChange(item)));
    }
    findings.push(...remarks(judgement, ownership));
  } else if (!options.review) {
    findings.push(...work.flatMap((item) => unreviewed(item, didChange(item))));
  }

  const all = settled(findings);
  const affected = ownership.everyone.filter((id) => all.some((item) => isFailure(item) && item.units.includes(id)));
  const status = statusOf(all, verdicts);
  return { gate: 'verify', status, tree: snapshot.tree, checks, verdicts, findings: all, affected, changed, reviewed };
}

async function checkWork(
  input: GateInput,
  options: VerifyOptions,
  before: Snapshot,
): Promise<{ checks: CheckResult[]; snapshot: Snapshot; tampered: Finding[] }> {
  const required = (command: string): Check => ({ command, optional: false });
  const wanted = [
    ...input.work.flatMap(({ unit }) => (unit.checks.length > 0 ? unit.checks : input.projectChecks().map(required))),
    ...options.extraChecks.map(required),
  ];
  if (wanted.length === 0) return { checks: [], snapshot: before, tampered: [] };
  const { dir, signal, emit } = input;
  const checks = await runChecks(wanted, {
    cwd: input.project.appRoot,
    dir,
    timeoutMs: input.checkTimeoutMs,
    signal,
    emit,
  });
  const tampered = input.guard();
  const snapshot = await input.tree.snapshot(input.base());
  const byChecks = await input.tree.changes(before.tree, snapshot.tree);
  await input.disown(leftoversOf(byChecks, await workChanges(input, before), input.leftovers()), snapshot.tree);
  return { checks, snapshot, tampered };
}

async function workChanges(input: GateInput, snapshot: Snapshot): Promise<Change[]> {
  const changes = await input.tree.changes(input.base().tree, snapshot.tree);
  return changes.filter((change) => !input.unjudged.includes(change.path));
}

function noChecks(input: GateInput, checks: CheckResult[]): Finding[] {
  if (checks.length > 0) return [];
  const units = input.work.map((work) => work.unit.id);
  input.emit({ type: 'notice', notice: { kind: 'no-checks', units } });
  const message = 'no check command was found, so nothing was run';
  return [finding('', { check: 'command', kind: 'no-checks', blocking: false, units, message })];
}

function remarks({ review }: Judgement, ownership: Ownership): Finding[] {
  return review.notes.map((message) => {
    const named = ownership.everyone.filter((id) => message.split(/[\s:|,()]+/).includes(id));
    const units = named.length > 0 ? named : ownership.everyone;
    return finding(message, { check: 'criterion', kind: 'remark', blocking: false, units, message });
  });
}
