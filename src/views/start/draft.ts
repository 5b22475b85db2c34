import type { Drafted } from '../../model/draft.ts';
import type { FailedAgent } from '../../model/endings.ts';
import type { RoleAgents } from '../../model/records.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { distinct, shellQuote } from '../../system/text.ts';
import { count, list, quoted, shownPath } from '../format.ts';
import { runJson } from '../json.ts';
import { problemLine, problemText } from '../problems.ts';
import { scheduleJson, schedulePassage } from '../schedule.ts';
import { agentHeadline, agentLines } from '../wording/causes.ts';
import { offer } from '../wording/go-on.ts';
import { type Message, passage, section, stepMessage } from '../wording/passage.ts';
import { timeAndCost } from '../wording/usage.ts';

export function draftEnding(drafted: Drafted, summary: RunSummary): Message[] {
  const { root } = summary;
  const { phase, rounds, errors, schedule, changed, build } = drafted;
  const path = shownPath(drafted.path, root);
  const others = changed.map((file) => shownPath(file.path, root) + (file.putBack ? ' (put back)' : ''));
  const account = [
    ...section('warn', '! Other files changed too; see the warnings above.', others.length ? [list(others)] : []),
    ...timeAndCost(summary),
  ];
  if (!schedule) {
    const head = `✗ The draft still has ${count(errors.length, 'error')} after ${count(rounds, 'round')}. It is kept in ${path}.`;
    return [
      passage(
        'bad',
        head,
        errors.flatMap((problem) => problemText(problem, 'error', root).split('\n')),
      ),
      ...account,
      stepMessage({
        lead: 'Fix it by hand, then run:',
        command: `phase-run check ${shellQuote(shownPath(drafted.path, process.cwd()))}`,
      }),
      ...offer(summary, 'Or have the planner go on with it:'),
    ];
  }
  const warnings = warningsOf(drafted);
  const left = warnings.length ? `, with ${count(warnings.length, 'warning')}` : '';
  return [
    passage(
      left ? 'warn' : 'good',
      `✓ Drafted phase ${phase} in ${path}${left}. Nothing was built.`,
      warnings.flatMap((problem) => problemText(problem, 'warning', root).split('\n')),
    ),
    schedulePassage(schedule, root),
    ...account,
    stepMessage({ lead: 'Read it and edit it as you like. To build it:', command: build }),
  ];
}

export function draftFailure(failed: FailedAgent, casting: RoleAgents | undefined): Message {
  if (failed.failure.kind !== 'no-result')
    return passage('bad', `✗ ${agentHeadline(failed)}.`, [
      ...agentLines(failed, casting),
      'Any draft so far is kept, and the same command goes on with it.',
    ]);
  return passage('bad', '✗ The planner wrote no phase file.', [
    ...quoted(failed.failure.detail),
    'It must write the file that its prompt names, or give the whole plan as its answer.',
  ]);
}

/** A run's object, with the draft's place and what `--dry-run --json` says of it. */
export function draftJson(summary: RunSummary): object {
  const { ending, root } = summary;
  if (ending?.kind !== 'drafted') return runJson(summary);
  const { phase, path, rounds, errors, schedule, changed, build } = ending;
  return {
    ...runJson(summary),
    ...scheduleJson(schedule ? [schedule] : []),
    ending: { kind: ending.kind },
    ...{ phase, path, rounds, errors, changed, build },
    warnings: warningsOf(ending).map((problem) => problemLine(problem, root)),
  };
}

/** A schedule repeats `check`'s warnings, and adds those of a run. */
function warningsOf({ warnings, schedule }: Drafted): Drafted['warnings'] {
  return distinct([...warnings, ...(schedule?.warnings ?? [])]);
}
