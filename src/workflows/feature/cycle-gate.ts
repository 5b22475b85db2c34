import { join } from 'node:path';
import type { Job } from '../../engine/index.ts';
import { currentHead, guardAlso, withUserCommits } from '../../engine/index.ts';
import { runQualityGates } from '../../gates/checks/quality.ts';
import { commitWork } from '../../gates/commit/commit.ts';
import { evaluateFeature } from '../../gates/evaluate/evaluate.ts';
import { finding } from '../../gates/findings.ts';
import type { GateInput } from '../../gates/gate.ts';
import type { Subject } from '../../model/commits.ts';
import { type Evaluation, type Fix, idsWith } from '../../model/feature.ts';
import { type CheckResult, type Finding, type GateResult, isFailure } from '../../model/records.ts';
import { featureLine, treeWithout } from '../../state/feature-history.ts';
import type { FeatureContext } from './context.ts';
import { newRecord } from './records.ts';

const ITEMS_IN_SUBJECT = 6;

/** One turn of the loop: the quality gates, the commit of a fix, and the evaluation. */
export async function runCycle(
  context: FeatureContext,
  job: Job,
  input: GateInput,
  afterMerge: boolean,
): Promise<GateResult> {
  const { run, state } = job;
  const { feature } = context.setting;
  const fixes = state.units.get(context.setting.feature.id)?.results ?? 0;
  const cycle = (state.cycles[0]?.cycle ?? context.cycles) + fixes;
  const evaluated = state.cycles.findLast((old): old is Evaluation => old.kind === 'evaluation' && old.cycle < cycle);
  const items = toFix(context, evaluated);
  const recordFix = (fix: Pick<Fix, 'status' | 'commit' | 'cause'>): void => {
    if (fixes > 0) input.emit({ type: 'feature.cycle', cycle: { kind: 'fix', cycle, items, ...fix } });
  };

  const gaveUp = input.work[0]?.claim.reasons[1];
  if (gaveUp !== undefined) {
    recordFix({ status: 'aborted', cause: gaveUp });
    return resultOf(context, input, [], [failure(input, 'fix-aborted', gaveUp)]);
  }
  const { checks, failures } = await runQualityGates(input);
  if (failures.length > 0 && fixes > 0) {
    recordFix({ status: 'gates-failed', cause: failures[0]?.message });
    return resultOf(context, input, checks, failures);
  }
  const body = featureLine(run.project, feature.id);
  const refused = failures.length > 0 ? [] : await commitWork(input, fixSubject(context, cycle, items), { body });
  if (refused.length > 0 && fixes > 0) {
    recordFix({ status: 'commit-refused', cause: refused[0]?.message });
    return resultOf(context, input, checks, refused);
  }
  const commit = (await currentHead(run)) as string;
  recordFix(commit === evaluated?.commit ? { status: 'unchanged' } : { status: 'committed', commit });

  const { verdicts, findings } = await evaluateFeature(input, {
    setting: context.setting,
    checks,
    since: await withUserCommits(run, await treeWithout(run, feature, state.base.head ?? commit), feature.plan.path),
    review: context.run.settings.review,
    earlier: [...context.memory.tampered, ...refused],
  });
  const report = newRecord(context, 'eval-report').path;
  const evaluation: Evaluation = {
    kind: 'evaluation',
    cycle,
    afterMerge: afterMerge && fixes === 0,
    commit,
    report,
    ...verdicts,
  };
  input.emit({ type: 'feature.cycle', cycle: evaluation });
  guardAlso(job, join(run.tree.root, report));
  return resultOf(context, input, checks, [...failures, ...findings, ...unmetItems(input, evaluation)]);
}

/** The failed and blocked items, but for those that a person judges. */
export function toFix({ setting }: FeatureContext, evaluation: Evaluation | undefined): string[] {
  const manual = setting.feature.contract.items.filter((item) => item.manual).map(({ id }) => id);
  const ids = evaluation ? [...idsWith(evaluation, 'FAIL'), ...idsWith(evaluation, 'BLOCKED')] : [];
  return ids.filter((id) => !manual.includes(id));
}

function fixSubject({ setting }: FeatureContext, cycle: number, items: string[]): Subject {
  const more = items.length > ITEMS_IN_SUBJECT ? ` and ${items.length - ITEMS_IN_SUBJECT} more` : '';
  const what =
    items.length > 0
      ? `address items ${items.slice(0, ITEMS_IN_SUBJECT).join(', ')}${more}`
      : 'commit the work in the tree';
  return { type: 'fix', id: setting.feature.id, title: `cycle ${cycle} — ${what}` };
}

function unmetItems(input: GateInput, { items, abort }: Evaluation): Finding[] {
  if (abort !== null) return [failure(input, 'items', `the environment did not start, or died: ${abort}`)];
  const unmet = items.filter(({ status }) => status === 'FAIL' || status === 'BLOCKED');
  const [first] = unmet;
  if (!first) return [];
  const more = unmet.length > 1 ? ` (and ${unmet.length - 1} more)` : '';
  const detail = unmet.map(({ id, status, evidence }) => `${id} ${status}: ${evidence}`).join('\n');
  return [{ ...failure(input, 'items', `${first.id} ${first.status}${more}: ${first.evidence}`), detail }];
}

function failure({ work }: GateInput, kind: string, message: string): Finding {
  return finding('', { check: 'criterion', kind, blocking: true, units: work.map(({ unit }) => unit.id), message });
}

async function resultOf(
  context: FeatureContext,
  input: GateInput,
  checks: CheckResult[],
  findings: Finding[],
): Promise<GateResult> {
  const [{ tree }, head] = await Promise.all([input.snapshot(), currentHead(context.run)]);
  const failed = findings.some(isFailure);
  const from = input.base().head;
  return {
    gate: 'evaluate',
    status: failed ? 'FAIL' : 'PASS',
    tree,
    checks,
    verdicts: [],
    findings,
    affected: failed ? [context.setting.feature.id] : [],
    changed: [],
    reviewed: false,
    commits: head && head !== from ? { from, to: head } : undefined,
  };
}
