import type { Ending, EndingOf } from '../../model/endings.ts';
import { wasSkipped } from '../../model/records.ts';
import { withoutFlag } from '../../state/resume-command.ts';
import { lastJobWith, type RunSummary } from '../../state/run-summary.ts';
import { count, list, quoted } from '../format.ts';
import { problemText } from '../problems.ts';
import { draftFailure } from '../start/draft.ts';
import { agentHeadline, agentLines, blockedLines, escalationLines, failedCheckLines, otherAgent } from './causes.ts';
import { abandonChoice, type Choice, goOn, offer } from './go-on.ts';
import { GATE_NAMES } from './names.ts';
import { parkedLines, parkFailedPassage, RETRY_PARKED } from './parked.ts';
import { type Message, passage, section } from './passage.ts';
import { wordsFor } from './workflows.ts';

const ATTEMPT_CHOICES: Choice[] = [
  ['--max-attempts N', 'allow more attempts (0 is unlimited)'],
  [
    'waive: [ID]',
    'in phase-run.yaml, accept the finding with that id (in brackets above), or every failure of that check',
  ],
];

const ALLOW_RED: Choice = [
  '--allow-red',
  'start anyway; tests that already fail do not count against the work, but any other failure does',
];

const GIT_MOVES: Record<EndingOf<'git-moved'>['how'], [what: string, fix: string]> = {
  pushed: ['An agent pushed', 'Look at what reached the remote before you go on.'],
  'switched-branch': ['The branch changed during the run', 'Switch back to the branch that the work began on.'],
  'operation-open': ['A merge or rebase was left open', 'Finish or abort it; `git status` says how.'],
};

type Failure = Extract<
  Ending,
  {
    kind:
      | 'red-baseline'
      | 'attempts-used'
      | 'agent-failed'
      | 'parked'
      | 'park-failed'
      | 'skipped'
      | 'sync-failed'
      | 'git-moved'
      | 'error';
  }
>;

/** The endings in which something went wrong. */
export function failurePassages(ending: Failure, summary: RunSummary): Message[] {
  const { root } = summary;
  const { unticked, allowsRed } = wordsFor(summary);
  switch (ending.kind) {
    case 'red-baseline':
      return [
        passage('bad', '✗ The checks fail before any work has begun (a red baseline), so no agent was started.', [
          ...failedCheckLines(ending.checks, root),
        ]),
        ...goOn(summary, 'Fix them, then run:', [
          ...(allowsRed ? [ALLOW_RED] : []),
          ['--check "CMD"', 'use another check command'],
        ]),
      ];
    case 'attempts-used': {
      const checks = lastJobWith(summary, ending.units)?.gates[ending.gate]?.checks ?? [];
      const wasRefused = ending.failures.some(({ kind }) => kind === 'refused');
      const why = wasRefused ? 'another attempt would be refused too' : 'its attempts are used up';
      const head = `✗ ${GATE_NAMES[ending.gate]} failed for ${list(ending.units)}, and ${why}.`;
      const left = summary.isolated ? `${unticked}.` : `${unticked}, and its work is left in place.`;
      const tree = summary.isolated ? 'each workspace' : 'the tree';
      return [
        passage('bad', head, [...escalationLines(ending, checks, root), left]),
        ...goOn(summary, `To resume (it verifies ${tree} as it stands, your own fixes included, then tries again):`, [
          ...(summary.feature || wasRefused ? [] : ATTEMPT_CHOICES),
          abandonChoice(summary),
        ]),
      ];
    }
    case 'agent-failed': {
      const { casting } = summary;
      const other: Choice = [otherAgent(ending.role, casting), 'use another agent'];
      if (ending.role === 'plan') return [draftFailure(ending, casting), ...goOn(summary, 'To try again:', [other])];
      return [
        passage('bad', `✗ ${agentHeadline(ending)}. ${unticked}.`, agentLines(ending, casting)),
        ...goOn(summary, 'To try again (finished calls are not repeated):', [other, abandonChoice(summary)]),
      ];
    }
    case 'parked':
      return [...parkedPassages(ending, summary), ...afterParking(ending, summary)];
    case 'park-failed':
      return [parkFailedPassage(ending), ...goOn(summary, 'Then run:', [abandonChoice(summary)])];
    case 'skipped': {
      const isRedo = summary.plans.some(({ schedule }) => schedule?.units.some(({ redo }) => redo));
      const units = list(ending.units);
      return [
        passage(
          'bad',
          isRedo
            ? `✗ You skipped the redo of ${units}. Its earlier work stays.`
            : `✗ You skipped ${units}, so the plan is not built.`,
          parkedLines(
            summary.parked.filter(({ branch, cause }) => branch && wasSkipped(cause)),
            summary.workflow === 'queue',
            summary.root,
            Boolean(summary.isolated),
          ),
        ),
        ...(isRedo ? offer(summary, 'To try it again:') : goOn(summary, 'To resume:')),
      ];
    }
    case 'sync-failed':
      return [
        passage(
          'bad',
          '✗ The work passed its gates, but the plan could not be updated.',
          ending.problems.flatMap((problem) => problemText(problem, 'error', root).split('\n')),
        ),
        ...goOn(summary, 'Fix that, then run this (it repeats only the update):', [abandonChoice(summary)]),
      ];
    case 'git-moved': {
      const [what, fix] = GIT_MOVES[ending.how];
      return [
        passage('bad', `✗ ${what}, so the run stopped and left git alone.`, [...quoted(ending.detail), fix]),
        ...goOn(summary, 'To resume:', summary.plans.length ? [abandonChoice(summary)] : []),
      ];
    }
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
      // An open wave's refusal names the commands that can go on, and this one cannot.
      const isRefused = ending.problems.some(({ hint }) => hint?.includes('phase-run abandon'));
      return [...problems, ...(summary.plans.length && !isRefused ? goOn(summary, 'To resume:') : [])];
    }
  }
}

function parkedPassages({ parked, breaker, blocked = [] }: EndingOf<'parked'>, summary: RunSummary): Message[] {
  const { report, root } = summary;
  const { wave, layout } = wordsFor(summary);
  const ids = list(parked.flatMap(({ units }) => Object.keys(units)));
  const head = breaker
    ? `✗ The run stopped after ${count(breaker, wave)} parked in a row. Parked: ${ids}.`
    : `✗ The run ended with work parked: ${ids}.`;
  return [
    // A task list's report has told of each already.
    passage(
      'bad',
      head,
      report ? [] : [...parkedLines(parked, layout === 'list', root, summary.isolated), RETRY_PARKED],
    ),
    ...section('warn', `${count(blocked.length, 'task')} BLOCKED`, blockedLines(blocked)),
  ];
}

/** With nothing else left to run, the same command would only skip what is parked. */
function afterParking({ breaker, blocked }: EndingOf<'parked'>, summary: RunSummary): Message[] {
  if (breaker || blocked?.length || summary.report?.left.length)
    return goOn(summary, 'To go on:', [['--retry-parked', 'try what is parked again']]);
  const rest = summary.command && withoutFlag(summary.command, '--retry-parked');
  const command = rest && { ...rest, argv: [...rest.argv, '--retry-parked'] };
  return goOn({ ...summary, command }, 'Nothing else can run. To try what is parked again:');
}
