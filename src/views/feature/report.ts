import type { Evaluation } from '../../model/feature.ts';
import { bullets, code, fenced, grid, page, part, text } from '../markdown.ts';
import { criteriaCounts, featureName, itemCounts } from './words.ts';

const FORMAT = '<!-- phase-run eval-report, format 1 -->';

const MARKS: Record<Evaluation['criteria'][number]['mark'], string> = {
  verified: '✓ verified',
  failed: '✗ failed',
  undetermined: '⊘ undetermined',
};

/** The text of `eval-report-<ts>.md`. It depends on the evaluation alone, so writing it again changes nothing. */
export function evaluationReport(feature: { id: string; title: string }, evaluation: Evaluation): string {
  const { status, cycle, afterMerge, commit, gates, items, abort, criteria, excused } = evaluation;
  const failed = gates.find((gate) => !gate.ok);
  return page(
    FORMAT,
    `# Evaluation of ${text(featureName(feature))}`,
    bullets([
      `Status: ${code(status)}`,
      `Cycle: ${cycle}${afterMerge ? ', after the merge' : ''}`,
      `Commit: ${code(commit)}`,
      `Items: ${itemCounts(evaluation)}`,
      criteria.length > 0 && `Criteria: ${criteriaCounts(evaluation)}`,
    ]),
    part('## Why the environment failed', abort ? fenced(abort) : ''),
    part(
      '## Quality gates',
      grid(
        ['Gate', 'Command', 'Result'],
        gates.map(({ name, command, ok }) => [text(name), code(command), ok ? 'passed' : 'failed']),
      ) || 'None ran.',
      failed ? `${code(failed.name)} failed, so no later gate ran and no item was exercised.` : '',
      failed?.excerpt.trim() ? fenced(failed.excerpt) : '',
    ),
    part(
      '## Items',
      grid(
        ['Item', 'Verdict', 'Evidence'],
        items.map((item) => [text(item.id), item.status, text(item.evidence)]),
      ),
    ),
    part(
      '## Criteria',
      grid(
        ['Mark', 'Criterion', 'Items'],
        criteria.map((criterion) => [MARKS[criterion.mark], text(criterion.text), text(criterion.items.join(', '))]),
      ),
    ),
    part(
      '## Excused flags',
      grid(
        ['Flag', 'Why it was excused'],
        excused.map(({ message, reason }) => [text(message), text(reason)]),
      ),
    ),
  );
}
