import type { BudgetStop, Ending } from '../../model/endings.ts';
import type { LandingBlocked } from '../../model/isolation.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { compact, count, duration, list, money, quoted, shownPath } from '../format.ts';
import { agentHeadline, agentLines, blockedLines } from './causes.ts';
import { refusalWords } from './commit-refusal.ts';
import { conflictLines } from './design.ts';
import { abandonChoice, goOn } from './go-on.ts';
import { installFailureLines } from './install.ts';
import { type Message, passage } from './passage.ts';

const BUDGETS: Record<BudgetStop['measure'], [name: string, flag: string, show: (amount: number) => string]> = {
  costUsd: ['cost', '--max-cost USD', money],
  tokens: ['token', '--max-tokens N', compact],
  ms: ['time', '--max-time 6h', duration],
};

type Pause = Extract<
  Ending,
  {
    kind:
      | 'max-reached'
      | 'waiting'
      | 'stopped'
      | 'stop-requested'
      | 'blocked'
      | 'agent-paused'
      | 'commit-refused'
      | 'landing-blocked'
      | 'budget'
      | 'plan-edited'
      | 'install-failed'
      | 'design-question'
      | 'design-moved'
      | 'too-many-files'
      | 'signal';
  }
>;

/** The endings after which the same command goes on. */
export function pausePassages(ending: Pause, summary: RunSummary): Message[] {
  const { root } = summary;
  switch (ending.kind) {
    case 'max-reached':
      return [
        passage('good', `✓ Stopped after ${count(ending.max, 'task')}, as asked.`),
        ...goOn(summary, 'To go on:'),
      ];
    case 'waiting':
      return [
        passage('warn', `! What is left waits for tasks that this run cannot do: ${list(ending.units)}.`),
        ...goOn(summary, 'Once those are done, run:'),
      ];
    case 'stopped':
      return [
        passage('warn', `! You stopped the run at ${list(ending.units)}. Its work is left in place.`),
        ...goOn(summary, 'To resume:', [abandonChoice(summary)]),
      ];
    case 'stop-requested':
      return [passage('warn', '! Paused, as you asked. The work so far is kept.'), ...goOn(summary, 'To resume:')];
    case 'blocked':
      // A task list's report has told of each already.
      if (summary.report)
        return [
          passage('warn', `! Paused: ${list(ending.tasks.map(({ unit }) => unit))} BLOCKED.`),
          ...goOn(summary, 'Once the cause is gone, run this to try again:'),
        ];
      return [
        passage('warn', `! Paused: ${count(ending.tasks.length, 'task')} BLOCKED.`, blockedLines(ending.tasks)),
        ...goOn(summary, 'Once the cause is gone, run this to try the blocked tasks again:', [
          ['--on-blocked defer', 'mark them DEFERRED and go on'],
          ['--on-blocked cut', 'mark them CUT and go on'],
          ['--on-blocked manual', 'mark them MANUAL, for you to do, and go on'],
        ]),
      ];
    case 'agent-paused':
      return [
        passage('warn', `! Paused. ${agentHeadline(ending)}. No attempt was used.`, [
          ...agentLines(ending, summary.casting),
          ...(ending.beyondBudget ? ['Waiting for it would exceed --max-time.'] : []),
        ]),
        ...goOn(summary, 'To resume:'),
      ];
    case 'commit-refused': {
      const { headline, lines } = refusalWords(ending, root);
      return [
        passage('warn', `! Paused: ${headline}. The work is kept, and no attempt was used.`, lines),
        ...goOn(summary, 'To resume:', summary.isolated ? [abandonChoice(summary)] : []),
      ];
    }
    case 'landing-blocked':
      return [
        passage('warn', `! Paused: ${list(ending.units)} passed, but cannot land. No attempt was used.`, [
          landingBlockedLine(ending),
        ]),
        ...goOn(summary, 'To resume:', [abandonChoice(summary)]),
      ];
    case 'budget': {
      const [name, flag, show] = BUDGETS[ending.measure];
      return [
        passage(
          'warn',
          `! Paused: the ${name} budget of ${show(ending.limit)} is reached (${show(ending.spent)} used). The work so far is kept.`,
        ),
        ...goOn(summary, 'To resume, with the same budget again:', [[flag, 'set another']]),
      ];
    }
    case 'plan-edited':
      return [
        passage(
          'warn',
          `! Paused: the plan text of ${list(ending.units)} was added or changed during an agent's call.`,
          ['Read it before an agent builds it: the edit may not be yours.'],
        ),
        ...goOn(summary, 'To resume:', [['--yes', 'accept the text as it is now']]),
      ];
    case 'install-failed':
      return [
        passage(
          'warn',
          '! Paused: the dependencies could not be installed. No attempt was used.',
          installFailureLines(ending, root),
        ),
        ...goOn(summary, 'To resume:'),
      ];
    case 'design-question':
      return [
        passage('warn', '! Paused: the design check has a question.', quoted(ending.question)),
        ...goOn(summary, 'To resume:', [
          ['--note "ANSWER"', 'answer it'],
          ['--no-design-check', 'build from the local copy'],
        ]),
      ];
    case 'design-moved':
      return [
        passage(
          'warn',
          '! Paused: the design has changed since the plan was written.',
          conflictLines(ending.conflicts),
        ),
        ...goOn(summary, 'Update the plan, then run:', [['--yes', 'build as planned']]),
      ];
    case 'too-many-files':
      return [
        passage('warn', `! Paused: ${ending.count} new files, most of them in ${shownPath(ending.folder, root)}.`, [
          'That is too many to review. If they are generated, remove them or have git ignore them.',
        ]),
        ...goOn(summary, 'To resume:', summary.plans.length ? [abandonChoice(summary)] : []),
      ];
    case 'signal':
      return [
        passage('warn', `! Stopped by ${oneLine(ending.signal)}. The work so far is kept.`),
        ...goOn(summary, 'To resume:'),
      ];
  }
}

function landingBlockedLine({ why, detail, paths }: LandingBlocked): string {
  if (why === 'operation') return `A ${oneLine(detail)} is under way in the checkout. Finish or abort it.`;
  if (why === 'red') return `\`${oneLine(detail)}\` now fails in the checkout, even without this work. Fix that first.`;
  if (why === 'in-the-way')
    return `It needs to write ${list(paths)}, but a folder or an ignored file of yours is in the way. Move that elsewhere.`;
  if (why === 'withheld')
    return `It changes ${list(paths)}, where you have edits that were not sent to the workers. Put those aside, or finish with --no-temporal --isolate.`;
  if (why === 'conflict')
    return `You changed the same lines of ${list(paths)} after its landing began. Stash or undo that change.`;
  if (why === 'branch') return `The work began on ${oneLine(detail)}, and the checkout has left it. Switch back.`;
  return `It builds on your uncommitted changes to ${list(paths)}, so it cannot be committed alone. Commit those files.`;
}
