import type { Proof } from '../model/proof.ts';
import { type Finding, type GateResult, isFailure } from '../model/records.ts';
import type { RunSummary } from '../state/run-summary.ts';
import { oneLine } from '../system/text.ts';
import { list } from './format.ts';
import { findingJson, runJson } from './json.ts';
import { checkOutcome, findingText } from './wording/causes.ts';
import { statusText } from './wording/gate-status.ts';
import { proofTests, proofText } from './wording/proof.ts';

/** The block that `phase-run verify` prints. Empty when the gate reached no verdict. */
export function verifyText(summary: RunSummary): string {
  const result = resultOf(summary);
  if (!result) return '';
  const { checks, findings, verdicts } = result;
  const lineOf = (item: Finding): string => `${list(item.units)}: ${findingText(item)} [${item.id}]`;
  const excuse = ({ excused }: Finding): string =>
    excused ? ` (${excused.by}${excused.reason ? `: ${oneLine(excused.reason)}` : ''})` : '';
  const skipped = result.scope === 'SKIPPED' && 'SKIPPED (not a git repository)';
  const fields: Record<string, string | string[]> = {
    STATUS: result.status,
    ...(result.status === 'PARTIAL' && { MEANING: verifyOutcome(summary) }),
    COMMAND: list(checks.map((check) => check.command)),
    TESTS: checks.map(
      (check) =>
        `${oneLine(check.command)} ${checkOutcome(check)}${check.ok && check.excerpt ? ` (${oneLine(check.excerpt)})` : ''}`,
    ),
    CRITERIA: result.reviewed
      ? verdicts.map(({ unit, subject, n, verdict, tag, evidence }) =>
          oneLine(
            `${unit} | ${subject === 'task' ? 'task ' : ''}${n} | ${verdict}${tag ? ` (${tag})` : ''} | ${evidence}`,
            500,
          ),
        )
      : 'NOT_REVIEWED',
    TEST_INTEGRITY: skipped || checkStatus(findings, 'integrity', 'OK'),
    ...(result.proof && { PROOF: result.proof.flatMap(proofRows) }),
    SCOPE: skipped || checkStatus(findings, 'scope', result.scope === 'NOT_DECLARED' ? 'NOT_DECLARED' : 'OK'),
    BASE: `${result.base}${result.confidence === 'low' ? ' (low confidence)' : ''}`,
    SNAPSHOT: result.tree,
    E2E_SPECS: list(result.e2eSpecs ?? [], 100),
    FAILURES: findings.filter(isFailure).map(lineOf),
    AFFECTED_SPRINTS: list(result.affected, 100),
    NOTES: findings.filter((item) => !isFailure(item)).map((item) => lineOf(item) + excuse(item)),
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => {
    if (value.length === 0) return `${name}: NONE`;
    return Array.isArray(value) ? [`${name}:`, ...value.map((item) => `- ${item}`)] : `${name}: ${value}`;
  });
  return `VERIFY RESULT:\n${lines.join('\n')}\n`;
}

export function verifyJson(summary: RunSummary): object {
  const result = resultOf(summary);
  if (!result) return runJson(summary);
  const { status, base, confidence, tree, checks, verdicts, findings, affected, scope, e2eSpecs, proof = [] } = result;
  const about = (subject: string): object[] =>
    verdicts.filter((one) => one.subject === subject).map(({ subject: _, ...rest }) => rest);
  const { usage, exitCode } = runJson(summary);
  const rest = { affected, checks, proof, scope, base, confidence, snapshot: tree, e2eSpecs, usage, exitCode };
  return { status, criteria: about('criterion'), tasks: about('task'), findings: findings.map(findingJson), ...rest };
}

/** How a run that ended with the gate's verdict went, for a person. */
export function verifyOutcome(summary: RunSummary): string {
  const { ending } = summary;
  if (ending?.kind !== 'verified') return '';
  const result = resultOf(summary);
  if (!result || ending.status !== 'PARTIAL') return ending.status;
  return `${statusText(result)}${ending.passed ? '' : '; --strict does not accept that'}`;
}

function proofRows(proof: Proof): string[] {
  return [proofText(proof), ...proofTests(proof, 30)].map((text) => `${oneLine(proof.unit)} | ${text}`);
}

function resultOf(summary: RunSummary): GateResult | undefined {
  return summary.ending?.kind === 'verified' ? [...summary.jobs.values()].at(-1)?.gates.verify : undefined;
}

function checkStatus(findings: Finding[], check: Finding['check'], clean: string): string {
  const own = findings.filter((item) => item.check === check);
  const counts = {
    blocking: own.filter(isFailure).length,
    excused: own.filter((item) => item.excused).length,
    noted: own.filter((item) => !item.blocking && !item.excused).length,
  };
  const parts = Object.entries(counts).flatMap(([word, n]) => (n > 0 ? `${n} ${word}` : []));
  return parts.length === 0 ? clean : `${counts.blocking > 0 ? 'FAIL' : clean} (${parts.join(', ')})`;
}
