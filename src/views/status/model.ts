import type { PlanProgress } from '../../commands/status/plans.ts';
import { endOf, lastEventTime, type RecordedRun, resumeCommand } from '../../commands/status/runs.ts';
import type { ProjectStatus } from '../../commands/status/status.ts';
import type { SurveyedPlan } from '../../commands/status/survey.ts';
import type { Ending } from '../../model/endings.ts';
import { lastEvaluation } from '../../model/feature.ts';
import type { Problem } from '../../model/problem.ts';
import { commandText, hasFlag, withoutFlag } from '../../state/resume-command.ts';
import { oneLine, plain, shellQuote } from '../../system/text.ts';
import { featureName } from '../feature/words.ts';
import { list, shownPath } from '../format.ts';
import { findingText } from '../wording/causes.ts';
import { phaseCommand } from '../wording/endings.ts';
import { planName } from '../wording/names.ts';
import { parkReason, recoverCommand } from '../wording/parked.ts';
import { wordsOf } from '../wording/workflows.ts';
import { type LiveRun, liveRun } from './live.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import { summaryOf, treeName } from './recorded.ts';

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

type ShownPlan = Omit<PlanProgress, 'tasks' | 'unverified' | 'outOfScope' | 'units'>;

/** What `status --json` prints, and what its text is drawn from. */
export interface Status {
  status: 'empty' | 'running' | 'waiting' | 'open' | 'done';
  plans: (ShownPlan & { name: string; ignoresDeps?: boolean; hasFailedWork?: boolean })[];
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
  outOfScope: { plan: string; units: string[]; text: string }[];
  unnumbered: Problem[];
}

/** `root` is the folder that names are relative to. */
export function statusOf(project: ProjectStatus, root: string, config: Problem[], now: number): Status {
  const plans = project.plans.map((whole) => {
    const { tasks, unverified, outOfScope, units, run, resume, ...plan } = whole;
    const next = nextCommand(whole, project);
    return {
      ...plan,
      name: nameOf(plan, root),
      next,
      ...(run && next !== null && hasFlag(run.started.argv, '--ignore-deps') && { ignoresDeps: true }),
      ...(next !== null && hasFailedWork(whole, project) && { hasFailedWork: true }),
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
  const { worktrees, unnumbered } = project;
  return { status, plans, runs, worktrees, open, parked, waiting, outOfScope: outOfScopeIn(project), unnumbered };
}

/** Nothing that a person does clears these, so only the plans of the latest run list them. */
function outOfScopeIn({ plans }: ProjectStatus): Status['outOfScope'] {
  const time = ({ run }: SurveyedPlan): number => (run ? Date.parse(lastEventTime(run)) : 0);
  const latest = Math.max(...plans.map(time));
  return plans
    .filter((plan) => time(plan) === latest)
    .flatMap(({ path, outOfScope }) =>
      outOfScope.map((one) => ({ plan: path, units: one.units, text: findingText(one) })),
    );
}

function nameOf(plan: ShownPlan, root: string): string {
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

/** The outcome of the plan's last run, while that run still says how to go on. */
function lastOutcome({ run, state, path }: SurveyedPlan): Outcome | undefined {
  if (!run || state !== 'open') return undefined;
  const summary = summaryOf(run);
  const later = run.tree.runs.slice(run.tree.runs.indexOf(run));
  const isGivenUp = later.some((one) => endOf(one)?.ending.kind === 'abandoned');
  return summary.plans.at(-1)?.plan.path === path && !isGivenUp ? outcomeOf(summary) : undefined;
}

/** Why the plan's last run stopped short, while that still matters. */
function stopOf(plan: SurveyedPlan): Waiting[] {
  const { run, path } = plan;
  const end = run && endOf(run);
  const outcome = end && [1, 3].includes(end.exitCode) && end.ending.kind !== 'parked' && lastOutcome(plan);
  if (!run || !outcome) return [];
  const next = outcome.next?.command ?? plain(commandText(resumeCommand(run)));
  return [{ kind: end.exitCode === 3 ? 'paused' : 'failed', plan: path, unit: null, ...causeOf(run), next }];
}

/** The command that goes on with a plan: the one that its last run ended with, while that holds. */
function nextCommand(plan: SurveyedPlan, project: ProjectStatus): string | null {
  const { run, resume, state, path } = plan;
  if (state !== 'open') return plan.next;
  if (resume) return plain(commandText(resume));
  const kind = run && endOf(run)?.ending.kind;
  // A run that finished its work names another plan, or none. Parked work may since have been dropped.
  const isPast =
    kind === 'done' ||
    kind === 'nothing-open' ||
    (kind === 'parked' && !project.parked.some((one) => one.plan === path));
  const named = stopOf(plan)[0]?.next ?? (isPast ? null : lastOutcome(plan)?.next?.command);
  if (named) return named;
  const fresh = withLastFlags(plan, project) ?? plan.next;
  return fresh && hasFailedWork(plan, project) ? `${fresh} --retry-parked` : fresh;
}

/** A fresh start of the plan with the flags of its last run. A phase that has had none takes those of the phase before. */
function withLastFlags({ run, phase }: SurveyedPlan, { plans }: ProjectStatus): string | undefined {
  if (phase === undefined) {
    const wasParked = run && endOf(run)?.ending.kind === 'parked';
    return wasParked ? plain(commandText(withoutFlag(resumeCommand(run), '--retry-parked'))) : undefined;
  }
  const leadsHere = ({ entries }: RecordedRun): boolean =>
    entries.findLast((entry) => entry.type === 'plan.checkpoint')?.checkpoint.next?.phase === phase;
  const last = run ?? plans.flatMap((other) => other.run ?? []).find(leadsHere);
  const fits = last && (last.tree.here || hasFlag(last.started.argv, '--worktree'));
  return fits && last.started.flags ? phaseCommand(phase, last.started) : undefined;
}

/** Whether some of its work was parked for a failure, which a plain run would skip. */
function hasFailedWork({ path }: SurveyedPlan, { parked }: ProjectStatus): boolean {
  const byChoice = ['by you', 'blocked', 'needs a person'];
  return parked.some((work) => work.plan === path && !byChoice.includes(parkReason(work.parked)));
}

/** Why the run ended, or why one of its jobs came to its own `stop`. */
function causeOf(run: RecordedRun, stop?: Ending): { text: string; detail: string[] } {
  const summary = summaryOf(run);
  const { says, passages } = outcomeOf({ ...summary, ending: stop ?? summary.ending });
  const isForPerson = summary.exitCode === 3 && !['blocked', 'feature', 'paused'].includes(summary.ending?.kind ?? '');
  return { text: says, detail: isForPerson ? (passages[0]?.body.slice(0, 8).map(plain) ?? []) : [] };
}
