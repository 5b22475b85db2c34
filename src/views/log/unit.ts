import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RecordedRun } from '../../commands/status/runs.ts';
import { type Activity, activityFile } from '../../journal/logs/activity.ts';
import { type Appended, tail } from '../../journal/logs/tail.ts';
import type { Entry, EventOf, JobEvent } from '../../model/events.ts';
import { isFailure } from '../../model/records.ts';
import { applyEntry, type State } from '../../state/state.ts';
import { oneLine, plain } from '../../system/text.ts';
import { compact, duration, indent, list, money, quoted, shownPath } from '../format.ts';
import { runHeading } from '../report/report.ts';
import type { Screen } from '../terminal/screen.ts';
import { checkOutcome, FAILURE_WORDS, findingText } from '../wording/causes.ts';
import { excusedLines } from '../wording/checkpoint.ts';
import { statusText } from '../wording/gate-status.ts';
import { GATE_NAMES, ROLE_NAMES } from '../wording/names.ts';
import { type Message, passage } from '../wording/passage.ts';
import { proofLines, proofsIn } from '../wording/proof.ts';
import { stepPassage } from '../wording/steps.ts';
import { activityLines, answerOf, callFolder, promptLines, transcriptTail } from './call-files.ts';
import type { LogView } from './timeline.ts';

interface OpenCall {
  started: EventOf<'call.started'>;
  folder: string;
  read(): Appended<Activity>;
  /** Its activity has its heading. */
  told: boolean;
}

interface UnitLog {
  unit: string;
  /** What the tree's journal knew when the run began. It is updated in place. */
  state: State;
  screen: Screen;
  prompts: boolean;
}

/** One run's calls on a unit, and the verdicts between them. */
export function unitView(run: RecordedRun, { unit, state, screen, prompts }: UnitLog): LogView {
  const { summary } = state;
  let call: OpenCall | undefined;
  let tasks: number[] = [];
  let now = run.started.ts;
  screen.block([runHeading(run)]);

  const told = ({ role, job }: EventOf<'call.started'> & JobEvent): string[] => {
    const own = summary.plans.at(-1)?.schedule?.units.find(({ id }) => id === unit);
    const failures = state.jobs.get(job ?? '')?.units.get(unit)?.failures ?? [];
    const under = (head: string, lines: string[]): string[] => (lines.length > 0 ? [head, ...indent(lines)] : []);
    if (role === 'evaluate')
      return under('Told to exercise:', [
        list(summary.feature?.schedule.items.filter(({ manual }) => !manual).map(({ id }) => id) ?? [], 40),
      ]);
    if (role === 'review' || role === 'wave-test')
      return under('Told to judge:', own?.criteria.map((text, at) => `${at + 1}. ${oneLine(text, 300)}`) ?? []);
    if (failures.length > 0) return under('Told to fix:', failures.map(findingText));
    const assigned = own?.tasks.filter(({ n }) => tasks.includes(n)) ?? [];
    return under(
      'Told to do:',
      assigned.map(({ n, text }) => `${n}. ${oneLine(text, 300)}`),
    );
  };
  const begin = (started: EventOf<'call.started'> & Pick<Entry, 'worker'>): void => {
    const { role, agent, model, attempt, units } = started;
    const folder = callFolder(run, started.call);
    const others = units.filter((id) => id !== unit);
    const facts = [
      oneLine(agent, 60),
      model && oneLine(model, 60),
      `attempt ${attempt}`,
      started.worker && `worker ${oneLine(started.worker)}`,
      others.length && `with ${list(others)}`,
    ];
    const prompt = existsSync(folder)
      ? [`Prompt: ${shownPath(join(folder, 'prompt.md'), process.cwd())}`, ...(prompts ? promptLines(folder) : [])]
      : ['Its prompt and transcript were pruned.'];
    const head = `▸ The ${ROLE_NAMES[role]} (${facts.filter(Boolean).join(', ')})`;
    screen.step(passage('heading', head, [...told(started), ...prompt]), now);
    call = { started, folder, read: tail<Activity>(activityFile(folder)), told: false };
  };
  /** `answer` is set once the call is over. */
  const showActivity = (answer?: string): void => {
    if (!call) return;
    const actions = call.read().values;
    const isSaid = (text: string): boolean => plain(answer ?? '').includes(plain(text).trim());
    while (answer && actions.at(-1)?.kind === 'text' && isSaid(String(actions.at(-1)?.text))) actions.pop();
    const rest = answer === undefined || existsSync(activityFile(call.folder)) ? '' : transcriptTail(call.folder);
    const lines = rest && !isSaid(rest) ? quoted(rest) : activityLines(actions);
    if (lines.length === 0) return;
    const ts = actions[0]?.ts ?? now;
    if (!call.told) screen.step(passage('plain', rest ? '  The end of its transcript:' : '  Did:'), ts);
    call.told = true;
    for (const line of lines) screen.step(passage('plain', `    ${line}`), ts);
  };
  const finish = ({ ms, usage, failure }: EventOf<'call.finished'>): void => {
    const answer = call ? answerOf(call.folder) : '';
    showActivity(answer);
    const tokens = usage && `${compact(usage.inputTokens + usage.cachedTokens + usage.outputTokens)} tokens`;
    const cost = typeof usage?.costUsd === 'number' ? money(usage.costUsd) : 'cost unknown';
    const facts = [duration(ms), tokens, cost].filter(Boolean).join(', ');
    const step = failure
      ? passage('bad', `  It ${FAILURE_WORDS[failure.kind]} (${facts})`, indent(quoted(failure.detail)))
      : passage('plain', `  Answered (${facts})${answer ? ':' : ''}`, indent(quoted(answer, 60)));
    screen.step(step, now);
    call = undefined;
  };

  return {
    listen(entry) {
      const isInJob = state.jobs.get(entry.job ?? '')?.units.has(unit) === true;
      applyEntry(state, entry);
      now = entry.ts;
      if (entry.type === 'unit.started' && entry.unit === unit) tasks = entry.tasks;
      if (call && isInJob && (entry.type === 'remote.assigned' || entry.type === 'remote.returned')) {
        showActivity('');
        screen.step(passage('warn', '  It never answered: its worker stopped.'), now);
        call = undefined;
      }
      if (entry.type === 'call.started' && entry.units.includes(unit)) begin(entry);
      else if (entry.type === 'call.finished' && entry.call === call?.started.call) finish(entry);
      else if (entry.type === 'gate.finished' && entry.units.includes(unit) && entry.result.gate !== 'evaluate')
        screen.step(verdictPassage(entry, unit), now);
      else if (isAbout(entry, unit, isInJob)) {
        const step = stepPassage(entry, summary, false);
        if (step) screen.step(step, now);
      }
    },
    poll: () => showActivity(),
    close() {
      showActivity(run.state === 'live' ? undefined : '');
      if (!call) return;
      const isLive = run.state === 'live';
      screen.step(
        passage('warn', isLive ? '  It is still at work.' : '  It never answered: the run was interrupted.'),
        now,
      );
    },
  };
}

function isAbout(entry: Entry, unit: string, isInJob: boolean): boolean {
  if (entry.type === 'wait.started' || entry.type === 'sync.finished') return entry.units.includes(unit);
  if (entry.type === 'park.finished') return Object.hasOwn(entry.parked.units, unit);
  if (entry.type === 'task.completed') return entry.task.unit === unit;
  if (entry.type === 'unit.skipped') return entry.unit === unit;
  return (
    isInJob && ['remote.assigned', 'feature.cycle', 'wave.tampered', 'gate.skipped', 'gate.waived'].includes(entry.type)
  );
}

function verdictPassage({ result, attempt }: EventOf<'gate.finished'>, unit: string): Message {
  const { gate, status, checks, verdicts, findings, affected } = result;
  const failed = status === 'FAIL';
  const isOthers = failed && affected.length > 0 && !affected.includes(unit);
  // A criterion that is not met is a finding too, and is told once.
  const own = findings.filter(
    ({ units, check, message }) =>
      units.includes(unit) && !(check === 'criterion' && message.includes('NOT_MET') && verdicts.length > 0),
  );
  const body = [
    ...checks.map((check) => `${oneLine(check.command)} ${checkOutcome(check)} (${duration(check.ms)})`),
    ...proofsIn(result, unit).flatMap(proofLines),
    ...verdicts
      .filter((one) => one.unit === unit && (one.subject === 'criterion' || one.verdict !== 'MET'))
      .map(
        ({ verdict, text, evidence }) =>
          `${verdict} ${oneLine(text, 300)}${evidence ? ` — ${oneLine(evidence, 300)}` : ''}`,
      ),
    ...own.flatMap((finding) =>
      finding.excused ? excusedLines(finding) : `${isFailure(finding) ? 'Failure' : 'Remark'}: ${findingText(finding)}`,
    ),
  ];
  const head = `${GATE_NAMES[gate]} (attempt ${attempt}): ${statusText(result)}${isOthers ? `, because of ${list(affected)}` : ''}`;
  return passage(
    status === 'PASS' ? 'good' : failed && !isOthers ? 'bad' : 'warn',
    `${failed ? '✗' : '✓'} ${head}`,
    body,
  );
}
