import type { Setting } from '../../agents/prompts/feature.ts';
import type { Evaluation, ItemVerdict } from '../../model/feature.ts';
import { type CheckResult, type Finding, isFailure } from '../../model/records.ts';
import { gateName } from '../../plans/feature/gate-name.ts';
import { unique } from '../../system/text.ts';
import type { GateInput } from '../gate.ts';
import { type Audit, auditFeature } from './audit.ts';
import { runEvaluator } from './evaluator.ts';
import { blocked, criterionMarks, evaluationStatus, itemVerdicts } from './verdicts.ts';

export type Verdicts = Pick<Evaluation, 'status' | 'gates' | 'items' | 'abort' | 'criteria' | 'excused'>;

export interface EvaluationOptions extends Pick<Audit, 'since' | 'review'> {
  setting: Setting;
  /** The quality gates, which have just run. */
  checks: CheckResult[];
  /** Failures from before this job, which count as failed items too. */
  earlier: Finding[];
}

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
