import type { PlanProgress } from '../../commands/status/plans.ts';
import { endOf, lastEventTime, type RecordedRun, resumeCommand } from '../../commands/status/runs.ts';
import type { ProjectStatus } from '../../commands/status/status.ts';
import type { Ending } from '../../model/endings.ts';
import { lastEvaluation } from '../../model/feature.ts';
import type { Problem } from '../../model/problem.ts';
import { type CommandLine, commandText, hasFlag, withoutFlag } from '../../state/resume-command.ts';
import { oneLine, plain, shellQuote } from '../../system/text.ts';
import { featureName } from '../feature/words.ts';
import { list, shownPath } from '../format.ts';
import { summaryOf, treeName } from '../report/report.ts';
import { endingPassages } from '../wording/endings.ts';
import { planName } from '../wording/names.ts';
import { parkReason, recoverCommand } from '../wording/parked.ts';
import { wordsOf } from '../wording/workflows.ts';
import { type LiveRun, liveRun } from './live.ts';

export interface Waiting {
  kind:
    | 'manual'
    | 'blocked'
    | 'unverified'
    | 'red-test'
    | 'manual-pending'
    | 'pr-blocked'
    | 'paused'
    | 'failed'
    | 'unreadable';
  plan: string | null;
  unit: string | null;
  text: string;
  detail: string[];
  next: string | null;
  /** The steps of `next`, where it has several. */
  commands?: string[];
}

/** What `status --json` prints, and what its text is drawn from. */
export interface Status {
  status: 'empty' | 'running' | 'waiting' | 'open' | 'done';
  plans: (Omit<PlanProgress, 'tasks' | 'unverified'> & { name: string; ignoresDeps?: boolean })[];
  runs: LiveRun[];
  worktrees: ProjectStatus['worktrees'];
  open: {
    plan: string;
    units: string[];
    where: string | null;
    workspace: string | null;
    /** Set while the workers have the job. `worker` is the last that reported on it, if one has. */
    remote?: { address: string; worker: string | null };
    cause: string;
    since: string;
    resume: string;
  }[];
  parked: { plan: string; units: string[]; branch: string; reason: string; recover: string }[];
  waiting: Waiting[];
  unnumbered: Problem[];
}

/** `root` is the folder that names are relative to. */
export function statusOf(project: ProjectStatus, root: string, config: Problem[], now: number): Status {
  const plans = project.plans.map((whole) => {
    const { tasks, unverified, run, resume, ...plan } = whole;
    const again = run && stopOf(whole).length > 0 ? resumeCommand(run) : (goOnAsBefore(whole) ?? resume);
    const next = again ? plain(commandText(again)) : plan.next;
    return {
      ...plan,
      name: nameOf(plan, root),
      next,
      ...(again && hasFlag(again.argv, '--ignore-deps') && { ignoresDeps: true }),
    };
  });
  const runs = project.live.map((run) => liveRun(run, now));
  const open = project.open.map(({ run, wave }) => ({
    plan: wave.plan.path,
    units: [...wave.units.keys()],
    where: run.tree.here ? null : treeName(run.tree),
    workspace: wave.placement?.root ?? null,
    remote: wave.remote && {
      address: wave.remote.target.address,
      worker: (wave.remote.entries > 0 && wave.worker) || null,
    },
    cause: causeOf(run, wave.stop).text,
    since: lastEventTime(run),
    resume: plain(commandText(resumeCommand(run))),
  }));
  const parked = project.parked.map(({ plan, parked, queue, tree }) => {
    const top = tree.root ?? root;
    return {
      plan,
      units: Object.keys(parked.units),
      branch: parked.branch,
      reason: parkReason(parked),
      recover: `${top === process.cwd() ? '' : `cd ${shellQuote(top)} && `}${recoverCommand(parked, queue)}`,
    };
  });
  const waiting = [
    ...config.map((problem) => unreadable(problem, root, 'phase-run check')),
    ...project.problems.map((problem) => unreadable(problem, root, null)),
    ...project.plans.flatMap((plan) => waitingIn(plan, root)),
  ];
  const needsPerson =
    open.length + parked.length + waiting.length > 0 || plans.some(({ state }) => state === 'waiting');
  const idle = plans.length === 0 ? 'empty' : plans.every(({ state }) => state === 'done') ? 'done' : 'open';
  const status = runs.length > 0 ? 'running' : needsPerson ? 'waiting' : idle;
  return { status, plans, runs, worktrees: project.worktrees, open, parked, waiting, unnumbered: project.unnumbered };
}

function nameOf(plan: Omit<PlanProgress, 'tasks' | 'unverified'>, root: string): string {
  if (plan.feature) return featureName({ id: plan.feature.id, title: plan.title });
  const path = shownPath(plan.path, root);
  return isList(plan) ? path : planName(plan) || path;
}

function isList({ workflow }: Pick<PlanProgress, 'workflow'>): boolean {
  return workflow !== null && wordsOf(workflow).layout === 'list';
}

function unreadable({ file, line, message, hint }: Problem, root: string, next: string | null): Waiting {
  const text = `${file ? `${shownPath(file, root)}${line ? `:${line}` : ''}: ` : ''}${oneLine(message)}`;
  return { kind: 'unreadable', plan: null, unit: null, text, detail: hint && !next ? [oneLine(hint, 500)] : [], next };
}

function waitingIn(plan: ProjectStatus['plans'][number], root: string): Waiting[] {
  const about = { plan: plan.path, next: null };
  const detail = (text: string): string[] => (text ? [oneLine(text, 300)] : []);
  const tasks = plan.tasks.map(
    ({ unit, n, text, status, reason }): Waiting => ({
      kind: status === 'manual' ? 'manual' : 'blocked',
      ...about,
      unit,
      text: `${oneLine(unit)}${isList(plan) ? '' : ` task ${n}`}: ${oneLine(text, 300)}`,
      detail: detail(reason),
    }),
  );
  const unverified = plan.unverified.map(
    ({ unit, subject, n, text, evidence }): Waiting => ({
      kind: 'unverified',
      ...about,
      unit,
      text: `${oneLine(unit)} ${subject} ${n}: ${oneLine(text, 300)}`,
      detail: detail(evidence && `To decide it: ${evidence}`),
    }),
  );
  const red = (plan.redTests ?? []).map(
    ({ unit, test }): Waiting => ({
      kind: 'red-test',
      ...about,
      unit,
      text: `${oneLine(unit)}: its test has yet to pass: ${oneLine(test, 300)}`,
      detail: [],
    }),
  );
  return [...featureWaiting(plan, root), ...stopOf(plan), ...tasks, ...red, ...unverified];
}

function featureWaiting({ feature, run, path, state, next }: ProjectStatus['plans'][number], root: string): Waiting[] {
  if (!feature || state !== 'waiting') return [];
  const about = { plan: path, unit: feature.id };
  if (feature.status === 'pr-blocked') {
    const text = `${oneLine(feature.id)} passed, but its pull request is blocked`;
    return [{ kind: 'pr-blocked', ...about, text, detail: run ? [causeOf(run).text] : [], next }];
  }
  const summary = run && summaryOf(run);
  const items = lastEvaluation(summary?.feature)?.items.filter(({ status }) => status === 'MANUAL') ?? [];
  const then = summary?.feature?.schedule.options.pr === false ? 'commit its reports' : 'open its pull request';
  const text = `${oneLine(feature.id)}: judge ${list(items.map(({ id }) => id)) || 'its manual items'}, then ${then}`;
  const handOver = summary?.ending?.kind === 'feature' ? summary.ending.handOver : undefined;
  const top = run?.tree.root ?? root;
  const there = top === process.cwd() ? [] : [`cd ${shellQuote(top)}`];
  const commands = handOver?.commands.length ? [...there, ...handOver.commands].map(plain) : [];
  const detail = handOver?.detail ? [oneLine(handOver.detail, 500)] : [];
  return [{ kind: 'manual-pending', ...about, text, detail, next: commands.join(' && ') || null, commands }];
}

/** Why the plan's last run stopped short, while that still matters. */
function stopOf({ run, state, path }: ProjectStatus['plans'][number]): Waiting[] {
  const end = run && endOf(run);
  if (!run || !end || state !== 'open' || ![1, 3].includes(end.exitCode) || end.ending.kind === 'parked') return [];
  const isLastPlan = summaryOf(run).plans.at(-1)?.plan.path === path;
  const isGivenUp = run.tree.runs
    .slice(run.tree.runs.indexOf(run))
    .some((later) => endOf(later)?.ending.kind === 'abandoned');
  if (!isLastPlan || isGivenUp) return [];
  const kind = end.exitCode === 3 ? 'paused' : 'failed';
  return [{ kind, plan: path, unit: null, ...causeOf(run), next: plain(commandText(resumeCommand(run))) }];
}

/** The command of a run that stopped in good order with work left, so that its agent and its other flags carry over. */
function goOnAsBefore({ run, state, phase }: ProjectStatus['plans'][number]): CommandLine | undefined {
  if (!run || state !== 'open') return undefined;
  const ended = (...kinds: string[]): boolean => kinds.includes(endOf(run)?.ending.kind ?? '');
  const again = (command: CommandLine): CommandLine => withoutFlag(command, '--retry-parked');
  if (phase !== undefined) {
    const { flagArgs = [] } = run.started;
    const argv = ['phase-run', String(phase), ...flagArgs];
    return flagArgs.length > 0 && run.tree.here && ended('done', 'parked') ? again({ argv }) : undefined;
  }
  if (!ended('parked', 'checkpoint', 'max-reached', 'groups-built')) return undefined;
  return again(withoutFlag(resumeCommand(run), '--only-phases', true));
}

/** Why the run ended, or why one of its jobs came to its own `stop`. */
function causeOf(run: RecordedRun, stop?: Ending): { text: string; detail: string[] } {
  const summary = summaryOf(run);
  const ending = stop ?? summary.ending;
  const [first] = ending ? endingPassages(ending, summary) : [];
  if (!first) return { text: `Interrupted: its process (pid ${run.started.pid}) is gone.`, detail: [] };
  const isForPerson = summary.exitCode === 3 && !['blocked', 'feature', 'paused'].includes(summary.ending?.kind ?? '');
  return {
    text: plain(first.head).replace(/^[!✗✓] /, ''),
    detail: isForPerson ? first.body.slice(0, 8).map(plain) : [],
  };
}
