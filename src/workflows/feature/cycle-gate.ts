import { join } from 'node:path';
import { guardAlso } from '../../engine/guard.ts';
import type { WaveState } from '../../engine/wave-state.ts';
import { runQualityGates } from '../../gates/checks/quality.ts';
import { evaluateFeature } from '../../gates/evaluate/evaluate.ts';
import { finding } from '../../gates/findings.ts';
import type { Gate, GateInput } from '../../gates/gate.ts';
import { readHead } from '../../git/head.ts';
import { type Evaluation, type Fix, idsWith } from '../../journal/feature.ts';
import { type CheckResult, type Finding, type GateResult, isFailure } from '../../journal/records.ts';
import type { Subject } from '../../project/subject.ts';
import { commitWork, uncommittedWork } from './commit.ts';
import { treeWithout } from './history.ts';
import type { FeatureJob } from './job.ts';
import { newRecord } from './records.ts';

const ITEMS_IN_SUBJECT = 6;

/** One turn of the loop: the quality gates, the commit of a fix, and the evaluation. */
export function cycleGate(job: FeatureJob, afterMerge: boolean): Gate {
  return {
    name: 'evaluate',
    async run(input) {
      const state = job.run.state.wave as WaveState;
      const fixes = state.units.get(job.setting.feature.id)?.results ?? 0;
      const cycle = (state.cycles[0]?.cycle ?? job.cycles) + fixes;
      const evaluated = state.cycles.findLast(
        (old): old is Evaluation => old.kind === 'evaluation' && old.cycle < cycle,
      );
      const items = toFix(job, evaluated);
      const recordFix = (fix: Pick<Fix, 'status' | 'commit' | 'cause'>): void => {
        if (fixes > 0) input.emit({ type: 'feature.cycle', cycle: { kind: 'fix', cycle, items, ...fix } });
      };

      const gaveUp = input.work[0]?.claim.reasons[1];
      if (gaveUp !== undefined) {
        recordFix({ status: 'aborted', cause: gaveUp });
        return resultOf(job, input, [], [failure(input, 'fix-aborted', gaveUp)]);
      }
      const { checks, failures } = await runQualityGates(input);
      if (failures.length > 0 && fixes > 0) {
        recordFix({ status: 'gates-failed', cause: failures[0]?.message });
        return resultOf(job, input, checks, failures);
      }
      const paths = failures.length > 0 ? [] : await uncommittedWork(input);
      const refused = await commitWork(input, paths, fixSubject(job, cycle, items));
      if (refused.length > 0 && fixes > 0) {
        recordFix({ status: 'commit-refused', cause: refused[0]?.message });
        return resultOf(job, input, checks, refused);
      }
      const commit = (await readHead(job.repo)).head as string;
      recordFix(commit === evaluated?.commit ? { status: 'unchanged' } : { status: 'committed', commit });

      const { verdicts, findings } = await evaluateFeature(input, {
        setting: job.setting,
        checks,
        since: await treeWithout(job, state.base.head ?? commit),
        review: job.run.settings.review,
        earlier: [...job.memory.tampered, ...refused],
      });
      const report = newRecord(job, 'eval-report').path;
      const evaluation: Evaluation = {
        kind: 'evaluation',
        cycle,
        afterMerge: afterMerge && fixes === 0,
        commit,
        report,
        ...verdicts,
      };
      input.emit({ type: 'feature.cycle', cycle: evaluation });
      guardAlso(job.run, join(job.repo.root, report));
      return resultOf(job, input, checks, [...failures, ...findings, ...unmetItems(input, evaluation)]);
    },
  };
}

/** The failed and blocked items, but for those that a person judges. */
export function toFix({ setting }: FeatureJob, evaluation: Evaluation | undefined): string[] {
  const manual = setting.feature.contract.items.filter((item) => item.manual).map(({ id }) => id);
  const ids = evaluation ? [...idsWith(evaluation, 'FAIL'), ...idsWith(evaluation, 'BLOCKED')] : [];
  return ids.filter((id) => !manual.includes(id));
}

function fixSubject({ setting }: FeatureJob, cycle: number, items: string[]): Subject {
  const more = items.length > ITEMS_IN_SUBJECT ? ` and ${items.length - ITEMS_IN_SUBJECT} more` : '';
  const what =
    items.length > 0
      ? `address items ${items.slice(0, ITEMS_IN_SUBJECT).join(', ')}${more}`
      : 'commit the work in the tree';
  return { type: 'fix', id: setting.feature.id, title: `cycle ${cycle} — ${what}` };
}

function unmetItems(input: GateInput, { items, abort }: Evaluation): Finding[] {
  if (abort !== null) return [failure(input, 'items', `the environment did not hold: ${abort}`)];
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
  job: FeatureJob,
  input: GateInput,
  checks: CheckResult[],
  findings: Finding[],
): Promise<GateResult> {
  const [{ tree }, { head }] = await Promise.all([input.snapshot(), readHead(job.repo)]);
  const failed = findings.some(isFailure);
  const from = input.base().head;
  return {
    gate: 'evaluate',
    status: failed ? 'FAIL' : 'PASS',
    tree,
    checks,
    verdicts: [],
    findings,
    affected: failed ? [job.setting.feature.id] : [],
    changed: [],
    reviewed: false,
    commits: head && head !== from ? { from, to: head } : undefined,
  };
}
