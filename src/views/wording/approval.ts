import type { Question } from '../../model/endings.ts';
import { type Claim, isFailure } from '../../model/records.ts';
import { oneLine, plain } from '../../system/text.ts';
import { count, indent, list, quoted, shownPath } from '../format.ts';
import { checkOutcome, FAILURE_WORDS, failedCheckLines, findingText } from './causes.ts';

const MAX_DIFF_LINES = 200;

/** All that a person needs to judge a task. `diff` is the text of its patch file, or null if that cannot be read. */
export function approvalLines(
  { claim, checks, findings, patch, failure }: Extract<Question, { kind: 'approval' }>,
  diff: string | null,
  root: string,
): string[] {
  const part = (head: string, lines: string[], none: string): string[] => [
    head,
    ...indent(lines.length ? lines : [none]),
  ];
  const passed = checks.filter(({ ok }) => ok).map((check) => `${oneLine(check.command, 500)} ${checkOutcome(check)}`);
  const found = findings.map((finding) => {
    const excuse = finding.excused ? ` (${finding.excused.by})` : '';
    return `${isFailure(finding) ? '✗' : '•'} ${findingText(finding)}${excuse}`;
  });
  return [
    ...(failure ? [`The agent ${FAILURE_WORDS[failure.kind]}`, ...indent(quoted(failure.detail))] : []),
    ...part("The implementer's report", claimLines(claim), 'It reported nothing.'),
    ...part('Checks', [...passed, ...failedCheckLines(checks, root)], 'None ran.'),
    ...part('Findings', found, 'None.'),
    ...part('Diff', diffLines(diff, shownPath(patch, root)), 'Nothing changed.'),
  ];
}

function claimLines({ completed, blocked, manual, reasons, checks, notes, decisions, followUps }: Claim): string[] {
  return [
    ...(completed.length ? [`Completed: ${list(completed, 40)}`] : []),
    ...blocked.map((n) => `BLOCKED: ${n}: ${oneLine(reasons[n] ?? 'no reason was given', 1000)}`),
    ...(manual.length ? [`MANUAL: ${list(manual, 40)}`] : []),
    ...(checks ? [`It ran: ${oneLine(checks, 1000)}`] : []),
    ...quoted(notes, 60),
    ...decisions.map((text) => `Decision: ${oneLine(text, 1000)}`),
    ...followUps.map((text) => `Follow-up: ${oneLine(text, 1000)}`),
  ];
}

function diffLines(diff: string | null, path: string): string[] {
  if (diff === null) return [`It could not be read: ${path}`];
  if (!diff.trim()) return [];
  const lines = diff.replace(/\r?\n$/, '').split(/\r?\n/);
  // A carriage return must not start a line that lacks the bar.
  const shown = lines.slice(0, MAX_DIFF_LINES).map((line) => plain(line).replaceAll('\n', ' '));
  const more = lines.length - shown.length;
  const cut = more > 0 || shown.some((line) => line.length > 400);
  return [
    ...shown.map((line) => `│ ${line.length > 400 ? `${line.slice(0, 400)}…` : line}`),
    ...(more ? [`… and ${count(more, 'more line')}`] : []),
    ...(cut ? [`The whole diff: ${path}`] : []),
  ];
}
