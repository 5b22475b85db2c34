import type { Setting } from '../../agents/prompts/feature.ts';
import type { Contract, Evaluation, Item, ItemStatus, ItemVerdict } from '../../model/feature.ts';
import { type CheckResult, type Finding, isFailure } from '../../model/records.ts';
import { gateName } from '../../plans/feature/names.ts';
import { unique } from '../../system/text.ts';
import type { GateInput } from '../gate.ts';
import { type Audit, auditFeature, runEvaluator } from './evaluator.ts';

export type Verdicts = Pick<Evaluation, 'status' | 'gates' | 'items' | 'abort' | 'criteria' | 'excused'>;

export interface EvaluationOptions extends Pick<Audit, 'since' | 'review'> {
  setting: Setting;
  /** The quality gates, which have just run. */
  checks: CheckResult[];
  /** Failures from before this job, which count as failed items too. */
  earlier: Finding[];
}

/** If an item has two answers, the one that comes first in this list is used. */
const WORST_FIRST: ItemStatus[] = ['FAIL', 'BLOCKED', 'MANUAL', 'SKIPPED', 'PASS'];
const NO_EVIDENCE = /^[\W_]*(none|n\/?a|ok|pass(ed)?|skip(ped)?|evidence)?[\W_]*$/iu;

/** Judges the feature as it stands in the tree. Code derives the status, and each criterion's mark. */
export async function evaluateFeature(
  input: GateInput,
  options: EvaluationOptions,
): Promise<{ verdicts: Verdicts; findings: Finding[] }> {
  const { setting, checks, since } = options;
  const { feature } = setting;
  const { contract } = feature;
  const gates = checks.map(({ command, ok, excerpt }) => {
    const name = contract.gates.find((gate) => gate.command === command)?.name ?? gateName(command);
    return { name, command, ok, excerpt };
  });
  const red = gates.find(({ ok }) => !ok);
  const snapshot = await input.snapshot();
  const audited = await auditFeature(input, { feature, since, snapshot, checks, review: options.review && !red });
  const answer = red ? null : await input.checks.savingUserWork(snapshot, () => runEvaluator(input, setting, snapshot));

  // While a quality gate fails, no reviewer is asked to excuse flags, so they are left out.
  const findings = [...options.earlier, ...input.tampered(), ...audited.filter(({ flag }) => !(red && flag))];
  const failures = findings.filter(isFailure);
  const failed = unique(failures.map(({ id }) => id)).map(
    (id): ItemVerdict => ({ id, status: 'FAIL', evidence: failures.find((item) => item.id === id)?.message ?? '' }),
  );
  const abort = answer?.abort ?? null;
  const own = answer
    ? itemVerdicts(contract.items, answer.items, abort)
    : contract.items.map(({ id }) => blocked(id, `fail-gate-${red?.name}`));
  const items = [...own, ...failed];
  const verdicts: Verdicts = {
    status: red ? `fail-gate-${red.name}` : evaluationStatus(items, abort),
    gates,
    items,
    abort,
    criteria: criterionMarks(contract.manifest, own),
    excused: findings.flatMap(({ message, excused }) =>
      excused ? { message, reason: excused.reason || excused.by } : [],
    ),
  };
  return { verdicts, findings };
}

/** The verdict on each item of the contract, from the evaluator's answers. A PASS needs evidence. */
export function itemVerdicts(items: Item[], answers: ItemVerdict[], abort: string | null): ItemVerdict[] {
  const verdicts = items.map(({ id, manual }): ItemVerdict => {
    if (manual) return { id, status: 'MANUAL', evidence: 'the contract notes it as subjective' };
    const [answer] = answers
      .filter((one) => one.id.toUpperCase() === id.toUpperCase())
      .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
    if (!answer) return blocked(id, abort ? 'not reached before the abort' : 'the evaluator gave no verdict');
    const isBare = NO_EVIDENCE.test(answer.evidence) && !/[^\p{ASCII}\P{L}]/u.test(answer.evidence);
    if (isBare && answer.status === 'PASS') return blocked(id, 'the evaluator passed it without evidence');
    if (isBare && answer.status === 'SKIPPED') return blocked(id, 'the evaluator skipped it without a reason');
    return { ...answer, id };
  });
  if (verdicts.some(({ status }) => status !== 'SKIPPED')) return verdicts;
  return verdicts.map(({ id, evidence }) => blocked(id, `every item was skipped: ${evidence}`));
}

function blocked(id: string, evidence: string): ItemVerdict {
  return { id, status: 'BLOCKED', evidence };
}

function evaluationStatus(items: ItemVerdict[], abort: string | null): Evaluation['status'] {
  if (abort !== null) return 'aborted';
  if (items.some(({ status }) => status === 'FAIL' || status === 'BLOCKED')) return 'fail';
  return items.some(({ status }) => status === 'MANUAL') ? 'manual-pending' : 'clean';
}

export function criterionMarks(manifest: Contract['manifest'], verdicts: ItemVerdict[]): Evaluation['criteria'] {
  return manifest.map(({ criterion: text, items }) => {
    const statuses = verdicts.filter(({ id }) => items.includes(id)).map(({ status }) => status);
    if (statuses.includes('FAIL')) return { text, items, mark: 'failed' };
    const isShown = statuses.length > 0 && statuses.every((status) => status === 'PASS');
    return { text, items, mark: isShown ? 'verified' : 'undetermined' };
  });
}
