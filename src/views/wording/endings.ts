import type { BudgetStop, Ending } from '../../journal/endings.ts';
import { oneLine, plain } from '../../system/text.ts';
import { featureEnding } from '../feature/ending.ts';
import { compact, count, duration, list, money, quoted, shownPath, table } from '../format.ts';
import { problemText } from '../problems.ts';
import { draftEnding, draftFailure } from '../start/draft.ts';
import { stepsEnding } from '../steps/wording.ts';
import { currentWave, type RunSummary } from '../summary.ts';
import { agentHeadline, agentLines, blockedLines, escalationLines, failedCheckLines } from './causes.ts';
import { conflictLines } from './design.ts';
import { GATE_NAMES, nouns } from './names.ts';
import { parkedDetail, parkedLines, parkFailedPassage, RETRY_PARKED } from './parked.ts';
import { type Passage, passage, section } from './passage.ts';
import { undoPassage } from './undo.ts';

type Choice = [how: string, effect: string];

const ATTEMPT_CHOICES: Choice[] = [
  ['--max-attempts N', 'allow more attempts (0 is unlimited)'],
  ['waive: [ID]', 'in phase-run.yaml, accept the finding with that id (in brackets above)'],
];

const BUDGETS: Record<BudgetStop['measure'], [name: string, flag: string, show: (amount: number) => string]> = {
  costUsd: ['cost', '--max-cost USD', money],
  tokens: ['token', '--max-tokens N', compact],
  ms: ['time', '--max-time 6h', duration],
};

const GIT_MOVES: Record<Extract<Ending, { kind: 'git-moved' }>['how'], [what: string, fix: string]> = {
  pushed: ['An agent pushed', 'Look at what reached the remote before you go on.'],
  'switched-branch': ['The branch changed under the run', 'Switch back to the branch that the work began on.'],
  'operation-open': ['A merge or rebase was left open', 'Finish or abort it; `git status` says how.'],
};

/** What happened, the cause, the choices and the command that resumes. */
export function endingPassages(ending: Ending, summary: RunSummary): Passage[] {
  const { root } = summary;
  const queue = summary.workflow === 'queue';
  const { wave } = nouns(summary.workflow);
  const unticked = summary.feature
    ? 'The feature is not done'
    : queue
      ? 'The task stays open'
      : `Nothing of this ${wave} was ticked`;
  const abandon: Choice = ['phase-run abandon --keep', `give up the ${wave}, and keep its changes as your own`];
  const allowRed: Choice = ['--allow-red', 'start anyway; the checks must still pass before anything is ticked'];
  const next = (lead: string, choices: Choice[] = []): Passage[] => [
    ...section('heading', 'Choices', table(choices)),
    ...(summary.command ? [passage('heading', lead, [plain(summary.command)])] : []),
  ];
  switch (ending.kind) {
    case 'done':
      return [passage('good', '✓ Done.', nextCommand(summary))];
    case 'nothing-open':
      if (summary.workflow === 'steps')
        return [
          passage('good', '✓ Nothing to do: the plan is completed.', [
            '--finalize judges its acceptance criteria again.',
          ]),
        ];
      return [passage('good', '✓ Nothing to do: no task is open.', nextCommand(summary))];
    case 'abandoned':
      return [
        passage('good', `✓ Abandoned the open ${wave} (${list(ending.units)}). Nothing was ticked.`, [
          ...(ending.parked
            ? parkedDetail(ending.parked, ending.queue === true, root)
            : ['Its changes stay in the working tree as your own.']),
        ]),
      ];
    case 'undone':
    case 'undo-refused':
      return [undoPassage(ending)];
    case 'verified':
      return [];
    case 'feature':
    case 'groups-built':
    case 'paused':
      return featureEnding(ending, summary);
    case 'checkpoint':
    case 'steps-waiting':
    case 'finalized':
      return stepsEnding(ending, summary);
    case 'drafted':
      return draftEnding(ending, summary);
    case 'red-baseline':
      return [
        passage('bad', '✗ The checks fail before any work has begun (a red baseline), so no agent was started.', [
          ...failedCheckLines(ending.checks, root),
        ]),
        ...next('Fix them, then run:', [...(queue ? [] : [allowRed]), ['--check "CMD"', 'use another check command']]),
      ];
    case 'attempts-used': {
      const checks = currentWave(summary)?.gates[ending.gate]?.checks ?? [];
      const head = `✗ ${GATE_NAMES[ending.gate]} failed for ${list(ending.units)}, and its attempts are used up.`;
      return [
        passage('bad', head, [...escalationLines(ending, checks, root), `${unticked}, and its work is left in place.`]),
        ...next('To resume (it verifies the tree as it stands, your own fixes included, then tries again):', [
          ...(summary.feature ? [] : ATTEMPT_CHOICES),
          abandon,
        ]),
      ];
    }
    case 'agent-failed':
      if (ending.role === 'plan')
        return [draftFailure(ending), ...next('To try again:', [['--agent NAME', 'use another agent']])];
      return [
        passage('bad', `✗ ${agentHeadline(ending)}. ${unticked}.`, agentLines(ending)),
        ...next('To try again (finished calls are not repeated):', [
          [
            ending.role === 'review' || ending.role === 'evaluate' ? '--gate-agent NAME' : '--agent NAME',
            'use another agent',
          ],
          abandon,
        ]),
      ];
    case 'parked':
      return [
        ...parkedPassages(ending, summary),
        ...next('To go on:', [['--retry-parked', 'try what is parked again']]),
      ];
    case 'max-reached':
      return [passage('good', `✓ Stopped after ${count(ending.max, 'task')}, as asked.`), ...next('To go on:')];
    case 'waiting':
      return [
        passage('warn', `! What is left waits for tasks that this run cannot do: ${list(ending.units)}.`),
        ...next('Once those are done, run:'),
      ];
    case 'stopped':
      return [
        passage('warn', `! You stopped the run at ${list(ending.units)}. Its work is left in place.`),
        ...next('To resume:', [abandon]),
      ];
    case 'park-failed':
      return [parkFailedPassage(ending), ...next('Then run:', [abandon])];
    case 'skipped':
      return [passage('bad', `✗ You skipped ${list(ending.units)}, so the plan is not built.`), ...next('To resume:')];
    case 'sync-failed':
      return [
        passage(
          'bad',
          '✗ The work passed its gates, but the plan could not be updated.',
          ending.problems.flatMap((problem) => problemText(problem, 'error', root).split('\n')),
        ),
        ...next('Fix that, then run this (it repeats only the update):', [abandon]),
      ];
    case 'git-moved': {
      const [what, fix] = GIT_MOVES[ending.how];
      return [
        passage('bad', `✗ ${what}, so the run stopped and left git alone.`, [...quoted(ending.detail), fix]),
        ...next('To resume:', summary.plans.length ? [abandon] : []),
      ];
    }
    case 'blocked':
      return [
        passage('warn', `! Paused: ${count(ending.tasks.length, 'task')} BLOCKED.`, blockedLines(ending.tasks)),
        ...next('Once the cause is gone, run this to try the blocked tasks again:', [
          ['--on-blocked defer', 'mark them DEFERRED and go on'],
          ['--on-blocked cut', 'mark them CUT and go on'],
          ['--on-blocked manual', 'mark them MANUAL, for you to do, and go on'],
        ]),
      ];
    case 'agent-paused':
      return [
        passage('warn', `! Paused. ${agentHeadline(ending)}. No attempt was used.`, [
          ...agentLines(ending),
          ...(ending.beyondBudget ? ['Waiting for it would pass --max-time.'] : []),
        ]),
        ...next('To resume:'),
      ];
    case 'budget': {
      const [name, flag, show] = BUDGETS[ending.measure];
      return [
        passage(
          'warn',
          `! Paused: the ${name} budget of ${show(ending.limit)} is reached (${show(ending.spent)} used). The work so far is kept.`,
        ),
        ...next('To resume, with the same budget again:', [[flag, 'set another']]),
      ];
    }
    case 'plan-edited':
      return [
        passage('warn', `! Paused: the plan text of ${list(ending.units)} changed during an agent's call.`, [
          'Read it before an agent builds it: the edit may not be yours.',
        ]),
        ...next('To resume:', [['--yes', 'accept the text as it is now']]),
      ];
    case 'design-question':
      return [
        passage('warn', '! Paused: the design check has a question.', quoted(ending.question)),
        ...next('To resume:', [
          ['--note "ANSWER"', 'answer it'],
          ['--no-design-check', 'build from the local copy'],
        ]),
      ];
    case 'design-moved':
      return [
        passage('warn', '! Paused: the design has moved since the plan was written.', conflictLines(ending.conflicts)),
        ...next('Update the plan, then run:', [['--yes', 'build as planned']]),
      ];
    case 'too-many-files':
      return [
        passage('warn', `! Paused: ${ending.count} new files, most of them in ${shownPath(ending.folder, root)}.`, [
          'That is too many to review. If they are generated, remove them or have git ignore them.',
        ]),
        ...next('To resume:', summary.plans.length ? [abandon] : []),
      ];
    case 'signal':
      return [
        passage('warn', `! Stopped by ${oneLine(ending.signal)}. The work so far is kept.`),
        ...next('To resume:'),
      ];
    case 'error': {
      const problems = ending.problems.map((problem) => {
        const [head = '', ...body] = problemText(problem, 'error', root).split('\n');
        return passage(
          'bad',
          head,
          body.map((line) => line.slice(2)),
        );
      });
      if (ending.error === 'internal') problems.push(passage('plain', 'This is a fault in phase-run itself.'));
      return [...problems, ...(summary.plans.length ? next('To resume:') : [])];
    }
  }
}

function parkedPassages(
  { parked, breaker, blocked = [] }: Extract<Ending, { kind: 'parked' }>,
  summary: RunSummary,
): Passage[] {
  const { workflow, report, root } = summary;
  const ids = list(parked.flatMap(({ units }) => Object.keys(units)));
  const head = breaker
    ? `✗ The breaker stopped the run: ${count(breaker, nouns(workflow).wave)} parked in a row. Parked: ${ids}.`
    : `✗ The run ended with work parked: ${ids}.`;
  return [
    // A task list's report has told of each already.
    passage('bad', head, report ? [] : [...parkedLines(parked, workflow === 'queue', root), RETRY_PARKED]),
    ...section('warn', `${count(blocked.length, 'task')} BLOCKED`, blockedLines(blocked)),
  ];
}

function nextCommand({ plans, flags }: RunSummary): string[] {
  const same = flags ? ` ${plain(flags)}` : '';
  const checkpoint = plans.at(-1)?.checkpoint;
  if (!checkpoint) return [];
  const { plan, units, next } = checkpoint;
  if (plan.phase !== undefined && units.some((unit) => unit.state === 'open')) {
    return [`To run the rest of the phase: phase-run ${plan.phase}${same}`];
  }
  return next ? [`To start the next phase: phase-run ${next.phase}${same}`] : [];
}
