import type { Ending } from '../../model/endings.ts';
import { openQuestion, runningOf } from '../../state/operations.ts';
import { commandText } from '../../state/resume-command.ts';
import { oneLine, plain } from '../../system/text.ts';
import { count, list } from '../format.ts';
import { verifyOutcome } from '../verify.ts';
import { agentHeadline } from '../wording/causes.ts';
import { endingPassages } from '../wording/endings.ts';
import { attemptText, plansName } from '../wording/names.ts';
import { parkedDetail, parkedLine } from '../wording/parked.ts';
import { type Message, passage, section } from '../wording/passage.ts';
import { promptFor } from '../wording/questions.ts';
import { forYouSection } from '../wording/queue-report.ts';
import { wordsOf } from '../wording/workflows.ts';
import type { RunView, UnitStage, UnitView } from './types.ts';

/** A class of the theme, a sign and a word, so that no state is told by colour alone. */
export interface Look {
  tone: 'idle' | 'busy' | 'good' | 'warn' | 'bad';
  sign: string;
  word: string;
}

export interface RunStatus extends Look {
  /** What is happening, in one sentence. */
  says: string;
  /** What a person should know or do now. */
  next: Message[];
}

const look = (tone: Look['tone'], sign: string, word: string): Look => ({ tone, sign, word });

export const LOOKS: Record<UnitStage, Look> = {
  waiting: look('idle', '○', 'To do'),
  building: look('busy', '●', 'Building'),
  built: look('busy', '◐', 'Built'),
  checking: look('busy', '◎', 'Verifying'),
  merging: look('busy', '◑', 'In the merge queue'),
  retrying: look('warn', '↻', 'Retrying'),
  done: look('good', '✓', 'Done'),
  earlier: look('good', '✓', 'Done earlier'),
  manual: look('warn', '◆', 'Yours to finish'),
  blocked: look('warn', '!', 'Blocked'),
  failed: look('bad', '✗', 'Failed'),
  parked: look('warn', '⚑', 'Parked'),
  skipped: look('idle', '–', 'Skipped'),
  stopped: look('idle', '■', 'Stopped'),
};

const UNDER_WAY: UnitStage[] = ['building', 'built', 'checking', 'merging', 'retrying'];
const PAUSES: Ending['kind'][] = [
  'checkpoint',
  'paused',
  'groups-built',
  'max-reached',
  'agent-paused',
  'commit-refused',
  'budget',
];

export function titleOf({ bare, summary }: RunView): string {
  return bare ?? (plansName(summary.plans.map(({ plan }) => plan)) || wordsOf(summary.workflow).untitled);
}

/** A unit that was in progress shows as stopped once the run's process is gone. */
export function stageOf(runView: RunView, { stage }: UnitView, live: boolean): UnitStage {
  return !live && !runView.bare && UNDER_WAY.includes(stage) ? 'stopped' : stage;
}

export function progressOf({ units }: RunView): { done: number; total: number } {
  return { done: [...units.values()].filter(isBuilt).length, total: units.size };
}

/** A unit whose tasks are all MANUAL waits for a person, and nothing of it is built. */
export function isBuilt({ stage, tasks }: UnitView): boolean {
  return (
    stage === 'done' || stage === 'earlier' || (stage === 'manual' && tasks.some(({ status }) => status === 'done'))
  );
}

/** `live` is whether the run's process still holds its lock. */
export function runStatusOf(runView: RunView, live: boolean): RunStatus {
  const { summary } = runView;
  const question = openQuestion(summary);
  if (runView.bare) {
    const last = runView.lines.at(-1)?.passage.head ?? 'Nothing is logged yet.';
    return { ...look('idle', '≡', 'Run log'), says: `Last logged: ${last}`, next: [] };
  }
  if (summary.ending) return ended(runView, summary.ending);
  if (!live) {
    const next = summary.command ? [passage('heading', 'To resume:', [plain(commandText(summary.command))])] : [];
    return { ...look('warn', '■', 'Interrupted'), says: 'Its process is gone, and it recorded no ending.', next };
  }
  if (question) {
    const { message, context, choices } = promptFor(question, summary.root);
    const answers = section(
      'heading',
      'Its choices',
      choices.map(({ label }) => `• ${label}`),
    );
    const says = 'A question waits for your answer in the terminal.';
    return { ...look('warn', '?', 'Needs you'), says, next: [passage('warn', message, context), ...answers] };
  }
  const waits = runningOf(summary, 'wait');
  if (waits[0] && waits.length === summary.running.size)
    return {
      ...look('warn', '◔', 'Waiting'),
      says: `${agentHeadline(waits[0])}. The run goes on by itself.`,
      next: [],
    };
  return { ...look('busy', '●', 'Running'), says: doing(runView), next: [] };
}

function ended({ summary }: RunView, ending: Ending): RunStatus {
  // The page has a table of its own for these.
  const [first, ...rest] = passagesOf(ending, summary).filter(({ isUsage }) => !isUsage);
  const says = (first?.head ?? '').replace(/^[✓✗!•■] /, '');
  const next = [...(first?.body.length ? [passage('plain', '', first.body)] : []), ...leftToDo(summary), ...rest];
  if (PAUSES.includes(ending.kind)) return { ...look('warn', '■', 'Paused'), says, next };
  if (ending.kind === 'feature' && ending.outcome === 'manual-pending') return { ...LOOKS.manual, says, next };
  if (ending.kind === 'parked' && !ending.breaker) return { ...LOOKS.parked, says, next };
  if (ending.kind === 'abandoned' || ending.kind === 'undone')
    return { ...look('idle', '↩', ending.kind === 'undone' ? 'Undone' : 'Given up'), says, next };
  if (summary.exitCode === 0)
    return { ...look('good', '✓', 'Done'), says: says === 'Done.' ? 'The run reached its end.' : says, next };
  return { ...(first?.tone === 'bad' ? look('bad', '✗', 'Failed') : look('warn', '■', 'Stopped')), says, next };
}

/** A task list's ending leaves these to its report. */
function leftToDo({ report, root }: RunView['summary']): Message[] {
  if (!report) return [];
  const followUps = report.followUps.map(({ unit, text }) => `${oneLine(unit)}: ${oneLine(text, 500)}`);
  return [
    ...forYouSection(report.forYou),
    ...report.parked.map(({ parked }) => passage('warn', parkedLine(parked), parkedDetail(parked, true, root))),
    ...section('heading', 'Follow-ups', followUps),
  ];
}

function passagesOf(ending: Ending, summary: RunView['summary']): Message[] {
  if (ending.kind === 'verified') return [passage(ending.passed ? 'good' : 'bad', `Verify: ${verifyOutcome(summary)}`)];
  try {
    return [...endingPassages(ending, summary)];
  } catch {
    // An ending that another version wrote must not break the list of runs.
    return [passage('warn', `It ended with exit code ${summary.exitCode}.`)];
  }
}

function doing({ units, summary }: RunView): string {
  const open = [...summary.jobs.values()].filter(({ outcome }) => outcome === 'open');
  const inWork = open.flatMap((job) => job.units).flatMap((id) => units.get(id) ?? []);
  const at = (stage: UnitStage): UnitView[] => inWork.filter((unit) => unit.stage === stage);
  const names = (stage: UnitStage): string => list(at(stage).map(({ name }) => name));
  const parts = [
    at('building').length > 0 && `Building ${names('building')}.`,
    ...at('retrying').map(
      (unit) =>
        `Retrying ${unit.name}${unit.attempt > 1 || !summary.isolated ? ` (${attemptText(unit.attempt, summary.maxAttempts)})` : ''}.`,
    ),
    at('checking').length > 0 &&
      (names('checking') === 'Evaluation' ? 'Evaluating.' : `Verifying ${names('checking')}.`),
    at('merging').length > 0 && `Merging ${names('merging')}.`,
  ].filter(Boolean);
  if (parts.length > 0) return oneLine(parts.join(' '), 300);
  const checks = runningOf(summary, 'check').length;
  if (summary.jobs.size > 0) return 'Between two steps.';
  return checks ? `Running ${count(checks, 'check')} before any work begins.` : 'Getting ready.';
}
