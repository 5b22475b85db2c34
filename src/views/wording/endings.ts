import type { Ending, EndingOf } from '../../model/endings.ts';
import { hasFlag } from '../../state/resume-command.ts';
import { leftOutIn, type RunSummary } from '../../state/run-summary.ts';
import { plain } from '../../system/text.ts';
import { featureEnding } from '../feature/ending.ts';
import { count, list } from '../format.ts';
import { draftEnding } from '../start/draft.ts';
import { stepsEnding } from '../steps/wording.ts';
import { failurePassages } from './failures.ts';
import { goOn } from './go-on.ts';
import { withOpenUnits } from './isolated.ts';
import { leftOutPassages } from './left-out.ts';
import { parkedDetail, recoverCommand } from './parked.ts';
import { type Message, type NextStep, passage } from './passage.ts';
import { pausePassages } from './pauses.ts';
import { pullRequestPassages } from './pull-request.ts';
import { undoPassage } from './undo.ts';

import { wordsOf } from './workflows.ts';

/** The endings that may say that a plan is finished. */
const CLOSING = new Set<Ending['kind']>(['done', 'nothing-open', 'finalized', 'feature']);
const ONLY_MANUAL_LEFT = passage('good', '✓ What is left is for you to do.');

/** What happened, the cause, the choices and the command that resumes. */
export function endingPassages(ending: Ending, summary: RunSummary): Message[] {
  const open = CLOSING.has(ending.kind) ? leftOutIn(summary).filter((box) => box.open) : [];
  return [
    ...withOpenUnits(ending, summary, (one) => causePassages(one, summary)),
    ...leftOutPassages(open, summary.root),
    ...pullRequestPassages(summary.pullRequest),
  ];
}

function causePassages(ending: Ending, summary: RunSummary): Message[] {
  const { root } = summary;
  const { wave, layout } = wordsOf(summary.workflow);
  switch (ending.kind) {
    case 'tests-red':
      return [
        passage('bad', `✗ ${count(ending.tests.length, 'test')} written first did not pass by the end of the phase.`),
        ...goOn(summary, 'Make them pass, or add a task that does, and run again:'),
      ];
    case 'done':
      if (summary.report?.forYou?.length) return [ONLY_MANUAL_LEFT];
      return [withNextPhase('✓ Done.', summary)];
    case 'nothing-open':
      if (summary.report?.forYou?.length) return [ONLY_MANUAL_LEFT];
      if (layout === 'phases')
        return [
          passage('good', '✓ Nothing to do: the plan is completed.', [
            '--finalize judges its acceptance criteria again.',
          ]),
        ];
      return [withNextPhase('✓ Nothing to do: no task is open.', summary)];
    case 'abandoned':
      if (ending.isolated) return [abandonedIsolated(ending, summary)];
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
    case 'published':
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
    case 'attempts-used':
    case 'agent-failed':
    case 'parked':
    case 'park-failed':
    case 'skipped':
    case 'sync-failed':
    case 'git-moved':
    case 'error':
      return failurePassages(ending, summary);
    default:
      return pausePassages(ending, summary);
  }
}

function abandonedIsolated({ units, isolated, queue = false }: EndingOf<'abandoned'>, { parked }: RunSummary): Message {
  const head = `✓ Abandoned ${list(units, 40)}. Nothing was ticked.`;
  if (isolated === 'kept') return passage('good', head, ['The changes are now in your checkout, as your own.']);
  const commands = parked.map((work) => `  ${recoverCommand(work, queue)}`);
  return passage('good', head, [
    'None of this work is in your checkout.',
    ...(parked.length > 0 ? ["To get the work back, in the repository's root:", ...commands] : []),
  ]);
}

/** The command that builds a phase with this run's flags. */
export function phaseCommand(phase: number, { flags }: Pick<RunSummary, 'flags'>): string {
  return `phase-run ${phase}${flags ? ` ${plain(flags)}` : ''}`;
}

/** A good ending, with the phase that there is to build now. */
function withNextPhase(head: string, summary: RunSummary): Message {
  const step = nextPhase(summary);
  return step ? { ...passage('good', head, [`${step.lead} ${step.command}`]), step } : passage('good', head);
}

function nextPhase(summary: RunSummary): NextStep | undefined {
  const checkpoint = summary.plans.at(-1)?.checkpoint;
  if (!checkpoint) return undefined;
  const { plan, units, next } = checkpoint;
  if (plan.phase !== undefined && units.some((unit) => unit.state === 'open'))
    return { lead: 'To run the rest of the phase:', command: phaseCommand(plan.phase, summary) };
  // The next phase cannot see a worktree's work before it is merged.
  if (!next || hasFlag(summary.command?.argv ?? [], '--worktree')) return undefined;
  return { lead: 'To start the next phase:', command: phaseCommand(next.phase, summary) };
}
