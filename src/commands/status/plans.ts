import { dirname } from 'node:path';
import { readHead } from '../../git/history/head.ts';
import type { Repo } from '../../git/repo.ts';
import type { WorkflowName } from '../../model/events.ts';
import type { RedTest } from '../../model/plan-reports.ts';
import type { Problem } from '../../model/problem.ts';
import {
  type Claim,
  type Finding,
  isOutOfScope,
  needsPerson,
  reasonForPerson,
  undecided,
  type Verdict,
} from '../../model/records.ts';
import { isAllManual, type LeftOut, type Plan, type Task, type Unit, unitState } from '../../model/unit.ts';
import { findProgress, readProgress } from '../../plans/feature/progress.ts';
import { readFeature } from '../../plans/feature/read.ts';
import { topRoot } from '../../plans/format.ts';
import { formatOf, sourceFor } from '../../plans/formats.ts';
import type { Project } from '../../project/project.ts';
import { committedGroups } from '../../state/feature-history.ts';
import { redTestsIn } from '../../state/red-tests.ts';
import type { State } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { typedPath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { endOf, type RecordedRun } from './runs.ts';

export interface PlanProgress {
  workflow: WorkflowName | null;
  path: string;
  title: string;
  phase?: number;
  state: 'open' | 'running' | 'waiting' | 'done' | 'unreadable';
  /** In sprints, tasks, groups or steps. */
  done: number;
  total: number;
  /** The command that continues it. */
  next: string | null;
  /** The ids of the units that are left. */
  left: string[];
  /** Its MANUAL and BLOCKED tasks. */
  tasks: (Pick<Task, 'n' | 'text' | 'status'> & { unit: string; reason: string })[];
  unverified: Verdict[];
  /** The files that its built units changed outside their Module columns. */
  outOfScope: Finding[];
  /** Its units as the file has them now. */
  units: Pick<Unit, 'id' | 'tasks'>[];
  /** Its open boxes that no run builds. */
  leftOut?: LeftOut[];
  /** The tests of its test-first tasks that should pass by now. */
  redTests?: RedTest[];
  /** `status` is the progress file's word, or the last run's outcome. */
  feature?: { id: string; status: string | null; waitsFor: string[] };
  problem?: Problem;
}

export interface PlanContext {
  project: Project;
  repo: Repo | null;
  /** The state of each tree that may have built this plan, the plan's own tree first. */
  states: [State, ...State[]];
  lastRun(plan: string): RecordedRun | undefined;
}

/** How far a plan of any format has come. */
export async function planProgress(path: string, context: PlanContext): Promise<PlanProgress> {
  const { project, states } = context;
  try {
    const plan = sourceFor(path, topRoot(project)).read();
    const recorded = states.flatMap((state) => state.plans.get(plan.path) ?? []);
    const open = plan.units.filter((unit) => unitState(unit) === 'open');
    const left = plan.units.filter((unit) => open.includes(unit) || isAllManual(unit)).map(({ id }) => id);
    const passed = new Map(recorded.toReversed().flatMap((planState) => [...planState.passed]));
    const claims = new Map(recorded.toReversed().flatMap((planState) => [...planState.claims]));
    const setAside = open.flatMap(({ id, title, digest }) => {
      const parked = recorded.find((planState) => planState.parked.has(id))?.parked.get(id);
      const status = parked?.units[id] === digest && needsPerson(parked.cause);
      return status ? { unit: id, n: 1, text: title, status, reason: reasonForPerson(parked.cause) } : [];
    });
    const hasAgentWork = open.length > setAside.filter(({ status }) => status === 'manual').length;
    const redTests = redTestsIn(states[0], plan).filter(({ due }) => due);
    const format = formatOf(plan);
    const common: PlanProgress = {
      workflow: format.workflow,
      path: plan.path,
      title: plan.title,
      state: hasAgentWork ? 'open' : left.length > 0 ? 'waiting' : 'done',
      done: plan.units.length - left.length,
      total: plan.units.length,
      next: !hasAgentWork && left.length > 0 ? null : format.command(plan, project),
      left,
      units: plan.units,
      leftOut: plan.leftOut?.filter((box) => box.open),
      tasks: [
        ...setAside,
        ...plan.units.flatMap(({ id, tasks }) =>
          tasks
            .filter(({ status }) => status === 'manual' || status === 'blocked')
            .map(({ n, text, status }) => ({ unit: id, n, text, status, reason: reasonIn(claims.get(id), n) })),
        ),
      ],
      ...(redTests.length > 0 && { redTests }),
      unverified: unique(passed.values())
        .flatMap((wave) => undecided(wave.results).filter(({ unit }) => passed.get(unit) === wave))
        .filter(({ unit }) => !open.some(({ id }) => id === unit)),
      outOfScope: unique(passed.values()).flatMap((wave) =>
        wave.results
          .flatMap(({ findings }) => findings.filter(isOutOfScope))
          .filter(({ units }) =>
            units.some((unit) => passed.get(unit) === wave && !open.some(({ id }) => id === unit)),
          ),
      ),
    };
    const whole = {
      ...common,
      ...format.progress?.(plan, common, [...passed.keys()]),
      ...(plan.format === 'feature' && (await featureProgress(plan, context))),
    };
    return whole.state === 'done' ? { ...whole, next: null } : whole;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const nothing = { done: 0, total: 0, left: [], tasks: [], unverified: [], outOfScope: [], units: [] };
    const next = `phase-run check ${typedPath(path)}`;
    return { workflow: null, path, title: '', state: 'unreadable', ...nothing, next, problem: error.problems[0] };
  }
}

/** A feature's documents are never marked, so its progress is in git and the journal. */
async function featureProgress(plan: Plan, context: PlanContext): Promise<Partial<PlanProgress>> {
  const { repo, states } = context;
  const feature = readFeature(dirname(plan.path));
  const { id, folder, groups } = feature;
  const run = context.lastRun(plan.path);
  const ending = run && endOf(run)?.ending;
  const outcome = ending?.kind === 'feature' ? ending.outcome : null;
  const progress = readProgress(findProgress(folder), id);
  const recorded = progress.ok ? progress.status : outcome === 'success' ? 'done' : outcome;
  const status = recorded === 'implemented' && outcome === 'manual-pending' ? outcome : recorded;
  const committed =
    status !== 'done' && repo && (await readHead(repo)).head
      ? await committedGroups(context.project, repo, states[0], feature)
      : null;
  const left = groups.map(({ unit }) => unit.id).filter((group) => status !== 'done' && !committed?.has(group));
  const isPending = status === 'manual-pending';
  return {
    title: feature.title,
    state: status === 'done' ? 'done' : isPending || status === 'pr-blocked' ? 'waiting' : 'open',
    done: groups.length - left.length,
    total: groups.length,
    left: status === 'done' ? [] : [...left, id],
    ...(isPending && { next: null }),
    feature: { id, status, waitsFor: progress.ok ? progress.waitsFor.map((other) => other.id) : [] },
  };
}

/** The notes say what is left only where it was the implementer who handed the task over. */
function reasonIn(claim: Claim | undefined, n: number): string {
  return claim?.reasons[n] ?? (claim?.manual.includes(n) ? claim.notes : '');
}
