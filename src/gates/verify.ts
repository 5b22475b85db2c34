import { readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import type { Change } from '../git/snapshots/work-tree.ts';
import { type CheckResult, type Finding, type GateResult, isFailure, type Verdict } from '../model/records.ts';
import { ownFlakyTests } from './checks/flaky.ts';
import { type Checked, checkWork } from './checks/quality.ts';
import { stoppedTests, testsThatNeverRan } from './checks/stopped.ts';
import { redTestsOf, testFirstUnit } from './checks/test-first.ts';
import { claimsAnything, isWhollyBlocked, unaccounted, unreviewed } from './claims.ts';
import { excusedByTasks } from './excuses.ts';
import { applyWaivers, statusOf, stopsReview } from './findings.ts';
import type { Gate, GateInput, Work } from './gate.ts';
import { mechanicalReview } from './mechanical.ts';
import type { Ownership } from './ownership.ts';
import { withProof } from './prove/prove.ts';
import { ReadOnlyCheck, voidIfTreeChanged } from './review/read-only.ts';
import { reviewOutcome, reviewWork } from './review/review.ts';
import { sharedFindings } from './scope/scope.ts';
import { beforeChecks, ownershipOf, workChanges } from './work.ts';

export interface VerifyOptions {
  review: boolean;
  prove?: boolean;
  strict: boolean;
  /** Checks to run after the units' own. */
  extraChecks: string[];
  /** Whether a wave test follows. */
  waveTest: boolean;
  /** Later work is expected to make the checks pass, so a failing one is shown to the reviewer and does not block. */
  midway?: boolean;
  demands?: Demands;
}

/** A workflow's further conditions for a pass. */
export type Demands = (input: GateInput, changed: string[], verdicts: Verdict[]) => Finding[];

/** What the checks and the mechanical review found. */
interface Facts extends Checked, Pick<GateResult, 'proof'> {
  changes: Change[];
}

const SPEC =
  /(^|\/)(e2e|end-to-end|playwright|cypress)\/.*[._](spec|test|cy)\.\w+$|[._-](e2e|cy)([._-](spec|test))?\.\w+$/;
const RUNS_ALL = /\b(playwright test|cypress run)\s*($|&&|--)/m;
const LOG_BYTES = 8 * 2 ** 20;

/** Snapshot, checks, mechanical review, model review. Code decides the status. */
export function verifyGate(options: VerifyOptions): Gate {
  return {
    name: 'verify',
    async run(input) {
      const ownership = ownershipOf(input);
      const readOnlyCheck = new ReadOnlyCheck(input);
      for (let again = false; ; again = true) {
        const facts = await gather(input, options, ownership);
        const result = facts && (await conclude(input, options, facts, ownership, readOnlyCheck));
        if (!Array.isArray(result)) return result;
        // The user may have edited the file, so the changed tree gets one more review.
        voidIfTreeChanged(input, 'review', result, again ? 'second' : 'first');
      }
    },
  };
}

/** Null when every unit is wholly blocked and nothing has changed. */
async function gather(input: GateInput, options: VerifyOptions, ownership: Ownership): Promise<Facts | null> {
  const unchecked = await beforeChecks(input, ownership);
  const { before, worked } = unchecked;
  const { head } = input.base();
  const workedPaths = worked.map(({ path }) => path);
  ownership.learn(workedPaths);
  const unseen = unchecked.unseen.length + before.hidden.length + before.nested.length - input.base().nested.length;
  if (worked.length + unseen + input.tampered().length <= 0 && input.work.every(isWhollyBlocked) && !options.demands)
    return null;
  const shared = sharedFindings(input.tree.root, workedPaths, input.work, ownership);

  const wanted = { extraChecks: options.extraChecks, optional: options.midway };
  const { checks, snapshot, findings: fromChecks } = await checkWork(input, unchecked, wanted);
  // The user committed while the checks ran, so their results are stale.
  if (input.base().head !== head) return gather(input, options, ownership);
  const changes = await workChanges(input, snapshot);
  const commands = checks.map((check) => check.command);
  const work = { base: input.base(), snapshot: { ...snapshot, hidden: before.hidden }, changes, ownership, commands };
  const findings = [
    ...input.tampered(),
    ...fromChecks,
    ...(await ownFlakyTests(input, checks, changes, ownership)),
    ...(await mechanicalReview({ ...input, ...work })),
    ...(await stoppedTests(input, checks, changes, ownership)),
    ...testsThatNeverRan(checks, changes, ownership),
    ...shared,
  ];
  const facts = { snapshot, changes, checks, findings: applyWaivers(findings, input.waived) };
  return options.prove && !testFirstUnit(input) ? withProof(input, facts, ownership) : facts;
}

/** The verdict; or, if the tree changed under the reviewer, the paths that did. */
async function conclude(
  input: GateInput,
  options: VerifyOptions,
  facts: Facts,
  ownership: Ownership,
  readOnlyCheck: ReadOnlyCheck,
): Promise<GateResult | string[]> {
  const { snapshot, checks, proof } = facts;
  const changed = facts.changes.map((change) => change.path);
  const didChange = (work: Work): boolean => ownership.changedBy(work.unit.id, changed);
  const work = input.work.filter((item) => didChange(item) || !isWhollyBlocked(item));
  const flags = facts.findings.filter((item) => item.flag && isFailure(item));
  const findings = [...facts.findings.filter((item) => !flags.includes(item)), ...work.flatMap(unaccounted)];
  const skipsReview = findings.some(stopsReview);
  const reviewed = options.review && !skipsReview && work.some((item) => didChange(item) || claimsAnything(item.claim));

  let verdicts: Verdict[] = [];
  if (reviewed) {
    const { waveTest, midway } = options;
    const evidence = { work, tree: snapshot.tree, changed, checks, proof, flags, waveTest, midway };
    readOnlyCheck.mark();
    const judgement = await reviewWork(input, evidence);
    const moved = await readOnlyCheck.changedSince(snapshot);
    if (moved.length > 0) return moved;
    const outcome = await reviewOutcome(input, evidence, judgement, ownership);
    verdicts = outcome.verdicts;
    findings.push(...outcome.findings);
  } else {
    const units = input.work.map((item) => item.unit);
    findings.push(...excusedByTasks(flags, units));
    if (!options.review) findings.push(...work.flatMap((item) => unreviewed(item, didChange(item))));
  }

  const demanded = options.demands?.(input, changed, verdicts) ?? [];
  findings.push(...demanded.filter(({ id }) => !findings.some((item) => item.id === id)));
  const all = applyWaivers(findings, input.waived, options.strict);
  return {
    gate: 'verify',
    status: statusOf(all, verdicts),
    base: input.base().tree,
    confidence: input.base().confidence,
    tree: snapshot.tree,
    checks,
    proof,
    redTests: redTestsOf(input, checks),
    verdicts,
    findings: all,
    affected: ownership.everyone.filter((id) => all.some((item) => isFailure(item) && item.units.includes(id))),
    changed,
    reviewed,
    scope: !input.tree.repo ? 'SKIPPED' : ownership.declared ? 'CHECKED' : 'NOT_DECLARED',
    e2eSpecs: specsThatRan(changed, checks),
    // Nobody can tell who wrote a file outside the Module cells, unless the agents' tool calls say so.
    serial: all.some(({ kind, units }) => kind === 'shared-file' || (kind === 'out-of-scope' && units.length > 1)),
  };
}

/** The end-to-end specs among these paths that a passing check ran, going by its command and its output. */
function specsThatRan(paths: string[], checks: CheckResult[]): string[] {
  const specs = paths.filter((path) => SPEC.test(path));
  if (specs.length === 0) return [];
  const said = checks
    .filter((check) => check.ok)
    .map(({ command, log }) => `${command}\n${statSync(log).size <= LOG_BYTES ? readFileSync(log, 'utf8') : ''}`);
  return specs.filter((path) => said.some((text) => text.includes(posix.basename(path)) || RUNS_ALL.test(text)));
}
