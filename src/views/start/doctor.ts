import type { Diagnosis } from '../../commands/setup/diagnosis.ts';
import { oneLine } from '../../system/text.ts';
import { count, indent } from '../format.ts';
import { problemText } from '../problems.ts';
import { type Message, passage } from '../wording/passage.ts';

const SIGNS: Record<Diagnosis['status'], string> = { ok: '✓', note: '•', warn: '!', fail: '✗' };
const SHOWN_PROBLEMS = 5;

export function doctorPassages(found: Diagnosis[], cwd: string): Message[] {
  const width = Math.max(...found.map(({ name }) => oneLine(name).length));
  const lines = found.flatMap(({ name, status, detail, fix, problems = [] }) => [
    `${SIGNS[status]} ${oneLine(name).padEnd(width)}  ${oneLine(detail, 1000)}`,
    ...indent(
      [
        ...problems
          .slice(0, SHOWN_PROBLEMS)
          .flatMap((problem) => problemText(problem, status === 'fail' ? 'error' : 'warning', cwd).split('\n')),
        ...(problems.length > SHOWN_PROBLEMS ? [`… and ${problems.length - SHOWN_PROBLEMS} more`] : []),
        ...(fix ? [`→ ${oneLine(fix, 1000)}`] : []),
      ],
      ' '.repeat(width + 4),
    ),
  ]);
  const faults = found.filter(({ status }) => status === 'fail').length;
  const verdict = faults
    ? passage('bad', `✗ ${count(faults, 'fault')} would stop a run. Mend what is marked ✗, then run:`, [
        'phase-run doctor',
      ])
    : passage('good', '✓ Nothing here would stop a run. Next:', [
        'phase-run status               shows the plans, and what to run',
        'phase-run new "what to build"  has an agent draft a phase',
      ]);
  return [passage('plain', lines.join('\n')), verdict];
}
