import type { Completion } from '../../model/steps.ts';
import { ALL_STEPS } from '../../plans/steps/step-plan.ts';
import { oneLine } from '../../system/text.ts';
import { count } from '../format.ts';
import { bullets, code, page, text } from '../markdown.ts';

/** What goes under a plan's `## Completion Report`. */
export function completionReport(completion: Completion): string {
  const { completed, unfinished, checks, criteria } = completion;
  if (unfinished.length > 0) {
    const steps = unfinished.flatMap(({ phase, steps }) =>
      steps.map(
        ({ n, text: words }) =>
          `${phase === ALL_STEPS ? 'Step' : `Phase ${text(phase)}, step`} ${n}: ${text(oneLine(words, 160))}`,
      ),
    );
    return page(`Not completed: ${count(steps.length, 'step')} unmarked.`, bullets(steps));
  }
  const gaps = criteria
    .filter(({ verdict }) => verdict !== 'MET')
    .map(
      ({ text: words, verdict, evidence }) =>
        `${verdict ?? 'Not reviewed'}: ${text(words)}${evidence ? ` — ${text(evidence)}` : ''}`,
    );
  gaps.push(...(completion.flags ?? []).map(({ id, message }) => `Flagged: ${text(message)} (${id})`));
  const ran = checks.map(({ command, ok }) => `Check ${code(command)} ${ok ? 'passed' : 'failed'}.`);
  return page(
    `${completed ? 'Completed' : 'Not completed'}: every step is marked, and ${criteriaMet(completion)}.`,
    bullets([...(ran.length > 0 ? ran : ['No check command was found, so nothing was run.']), ...gaps]),
  );
}

export function criteriaMet({ criteria }: Completion): string {
  if (criteria.length === 0) return 'the plan has no acceptance criteria';
  return `${criteria.filter(({ verdict }) => verdict === 'MET').length} of ${criteria.length} acceptance criteria are met`;
}
