import { type Ending, type EndingOf, isPause } from '../../model/endings.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { plain } from '../../system/text.ts';
import { list } from '../format.ts';
import { verifyOutcome } from '../verify.ts';
import { reviewPassages } from '../wording/checkpoint.ts';
import { endingPassages } from '../wording/endings.ts';
import { goOn } from '../wording/go-on.ts';
import { type Message, type NextStep, passage, stepMessage } from '../wording/passage.ts';

// How a run ended and what to do next. The terminal, `status`, `log`, the reports and the viewer all select it here.

/** A class of the theme, a sign and a word, so that no state is told by colour alone. */
export interface Look {
  tone: 'idle' | 'busy' | 'good' | 'warn' | 'bad';
  sign: string;
  word: string;
}

export interface Outcome extends Look {
  /** What happened, in one sentence. */
  says: string;
  /** The one thing to do next. Null when the run's own records name none. */
  next: NextStep | null;
  /** The whole account as the terminal prints it: the cause, the choices, and `next`. */
  passages: Message[];
}

export type TakenBack = EndingOf<'abandoned' | 'undone'>;

/** What has happened since a run, which its own journal entries cannot tell. */
export interface Since {
  /** Each `undo` and `abandon` that came before another run built anything. */
  takenBack?: TakenBack[];
  /** What `status` says to do now. Null when a later run has taken over, so that this one's advice is out of date. */
  next?: NextStep | null;
  /** Whether the worktree of a `--worktree` run is merged, once its work is ready for that. */
  isMerged?: boolean;
}

export const look = (tone: Look['tone'], sign: string, word: string): Look => ({ tone, sign, word });

export const TAKEN_BACK = { undone: look('idle', '↩', 'Taken back'), abandoned: look('idle', '↩', 'Given up') };
export const FOR_YOU = look('warn', '◆', 'Yours to finish');
export const PARKED = look('warn', '⚑', 'Parked');
export const FAILED = look('bad', '✗', 'Failed');
export const DONE = look('good', '✓', 'Done');
const PAUSED = look('warn', '■', 'Paused');
const STOPPED = look('warn', '■', 'Stopped');

/** The outcome of a run that is over: it recorded an ending, or its process is gone. */
export function outcomeOf(summary: RunSummary, since: Since = {}): Outcome {
  const outcome = afterwards(asItEnded(summary), summary, since);
  const { next } = since;
  if (next === undefined || (next?.command && next.command === outcome.next?.command)) return outcome;
  const passages = withoutNext(outcome).filter(({ head }) => head !== 'Choices');
  return { ...outcome, next, passages: next ? [...passages, stepMessage(next)] : passages };
}

/** The account without its next step, for a view that shows that step apart. */
export function withoutNext({ passages, next }: Outcome): Message[] {
  return passages.flatMap((one) => {
    if (!next || one.step !== next) return one;
    return one.tone === 'heading' ? [] : passage(one.tone, one.head);
  });
}

export function sinceNote({ kind, units }: TakenBack): string {
  return `Since this run, the work on ${list(units)} was ${kind === 'undone' ? 'taken back' : 'given up'}.`;
}

function asItEnded(summary: RunSummary): Outcome {
  const { ending, exitCode, pid } = summary;
  if (!ending) {
    const cause = passage('warn', `! Interrupted: its process (pid ${pid}) is gone.`, ['The work so far is kept.']);
    return told(look('warn', '■', 'Interrupted'), [cause, ...goOn(summary, 'To resume:')]);
  }
  try {
    const outcome = told(lookOf(ending, exitCode) ?? STOPPED, endingPassages(ending, summary));
    if (ending.kind === 'verified') return { ...outcome, says: `Verify: ${verifyOutcome(summary)}` };
    if (outcome.word !== DONE.word || !leavesWork(summary)) return outcome;
    const says = outcome.says === 'Done.' ? 'Done, with something left for you to check or do.' : outcome.says;
    return { ...outcome, tone: 'warn', sign: '!', says };
  } catch {
    // An ending that another version wrote must not break the list of runs.
    return told(STOPPED, [passage('warn', `It ended with exit code ${exitCode}.`)]);
  }
}

function told(state: Look, passages: Message[]): Outcome {
  const says = plain(passages[0]?.head ?? '').replace(/^[✓✗!•■] /, '');
  return { ...state, says, next: passages.find(({ step }) => step)?.step ?? null, passages };
}

function afterwards(outcome: Outcome, summary: RunSummary, { takenBack = [], isMerged }: Since): Outcome {
  const worked = [...summary.jobs.values()].flatMap(({ units }) => units);
  const own = takenBack.filter(({ units }) => units.some((id) => worked.includes(id)));
  const last = own.at(-1);
  if (last) {
    // Their own passages say how to get the work back. The summary's open jobs are closed by now.
    const passages = own.flatMap((ending) => endingPassages(ending, { ...summary, jobs: new Map(), otherEndings: [] }));
    return { ...TAKEN_BACK[last.kind], says: own.map(sinceNote).join(' '), next: null, passages };
  }
  if (isMerged === undefined || outcome.word !== DONE.word) return outcome;
  if (isMerged) return { ...outcome, word: 'Merged' };
  const cause = passage('warn', '! The work is done in its worktree, and is not merged.');
  const rest = withoutNext(outcome).filter((one, at) => at > 0 || one.body.length > 0);
  return told(look('warn', '◑', 'Not merged'), [cause, ...rest]);
}

/** Whether a person still has a task to do, or something to check. */
function leavesWork(summary: RunSummary): boolean {
  const tasks = summary.plans.flatMap(({ checkpoint }) => checkpoint?.units ?? []).flatMap((unit) => unit.tasks);
  return (
    tasks.some(({ status }) => status === 'manual') ||
    Boolean(summary.report?.forYou?.length) ||
    reviewPassages(summary).length > 0
  );
}

function lookOf(ending: Ending, exitCode: number | null): Look {
  if (isPause(ending)) return PAUSED;
  switch (ending.kind) {
    case 'done':
    case 'nothing-open':
      return DONE;
    case 'abandoned':
    case 'undone':
      return TAKEN_BACK[ending.kind];
    case 'published':
    case 'verified':
    case 'finalized':
    case 'drafted':
      return exitCode === 0 ? DONE : FAILED;
    case 'feature':
      return ending.outcome === 'success' ? DONE : ending.outcome === 'manual-pending' ? FOR_YOU : FAILED;
    case 'parked':
      return ending.breaker ? FAILED : PARKED;
    case 'undo-refused':
    case 'red-baseline':
    case 'attempts-used':
    case 'agent-failed':
    case 'tests-red':
    case 'park-failed':
    case 'skipped':
    case 'sync-failed':
    case 'git-moved':
    case 'error':
      return FAILED;
    case 'stopped':
    case 'signal':
      return STOPPED;
    case 'checkpoint':
    case 'groups-built':
    case 'max-reached':
      return PAUSED;
  }
}
