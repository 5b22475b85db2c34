import { dirname } from 'node:path';
import type { State } from '../../engine/state.ts';
import { readHead } from '../../git/head.ts';
import type { Repo } from '../../git/repo.ts';
import type { PassedWave, Workflow } from '../../journal/events.ts';
import type { Claim, Verdict } from '../../journal/records.ts';
import { findFeatures } from '../../plans/feature/find.ts';
import { idOfFolder } from '../../plans/feature/names.ts';
import { findProgress, readProgress } from '../../plans/feature/progress.ts';
import { readFeature } from '../../plans/feature/read.ts';
import { phaseNumberOf } from '../../plans/phase/find.ts';
import { stepSource } from '../../plans/steps/source.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import { findTaskLists } from '../../plans/tasks/find.ts';
import { isToDo, type Plan, type Task, unitState } from '../../plans/unit.ts';
import type { Project } from '../../project/project.ts';
import { type Problem, UserError } from '../../system/errors.ts';
import { shellQuote, unique } from '../../system/text.ts';
import { committedGroups } from '../feature/history.ts';
import { sourceFor } from '../sources.ts';
import { typedPath } from './commands.ts';
import { endOf, type RecordedRun } from './runs.ts';

export interface PlanStanding {
  workflow: Workflow | null;
  path: string;
  title: string;
  phase?: number;
  state: 'open' | 'running' | 'waiting' | 'done' | 'unreadable';
  /** In sprints, tasks, groups or steps. */
  done: number;
  total: number;
  /** The command that goes on. */
  next: string | null;
  /** The ids of the units that are left. */
  left: string[];
  /** Its MANUAL and BLOCKED tasks. */
  tasks: (Pick<Task, 'n' | 'text' | 'status'> & { unit: string; reason: string })[];
  unverified: Verdict[];
  /** `status` is the progress file's word, or the last run's outcome. */
  feature?: { id: string; status: string | null; waitsFor: string[] };
  problem?: Problem;
}

export interface Setting {
  project: Project;
  repo: Repo | null;
  /** What the journals know that may have built this plan, the plan's own tree first. */
  states: [State, ...State[]];
  lastRun(plan: string): RecordedRun | undefined;
}

/** How far a plan of any format has come. */
export async function planStanding(path: string, setting: Setting): Promise<PlanStanding> {
  const { project, states } = setting;
  try {
    const plan = sourceFor(path, project.repoRoot ?? project.workspaceRoot).read();
    const memories = states.flatMap((state) => state.plans.get(plan.path) ?? []);
    const left = plan.units.filter((unit) => unitState(unit) === 'open').map(({ id }) => id);
    const passed = new Map(memories.toReversed().flatMap((memory) => [...memory.passed]));
    const claims = new Map(memories.toReversed().flatMap((memory) => [...memory.claims]));
    const standing: PlanStanding = {
      workflow: 'phase',
      path: plan.path,
      title: plan.title,
      state: left.length > 0 ? 'open' : 'done',
      done: plan.units.length - left.length,
      total: plan.units.length,
      next: null,
      left,
      tasks: plan.units.flatMap(({ id, tasks }) =>
        tasks
          .filter(({ status }) => status === 'manual' || status === 'blocked')
          .map(({ n, text, status }) => ({ unit: id, n, text, status, reason: reasonIn(claims.get(id), n) })),
      ),
      unverified: unique(passed.values())
        .flatMap((wave) => undecided(wave).filter(({ unit }) => passed.get(unit) === wave))
        .filter(({ unit }) => !left.includes(unit)),
    };
    const whole = { ...standing, ...(await byFormat(plan, standing, [...passed.keys()], setting)) };
    return whole.state === 'done' ? { ...whole, next: null } : whole;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const nothing = { done: 0, total: 0, left: [], tasks: [], unverified: [] };
    const next = `phase-run check ${typedPath(path)}`;
    return { workflow: null, path, title: '', state: 'unreadable', ...nothing, next, problem: error.problems[0] };
  }
}

async function byFormat(
  plan: Plan,
  standing: PlanStanding,
  passed: string[],
  setting: Setting,
): Promise<Partial<PlanStanding>> {
  if (plan.format === 'feature') return featureStanding(plan, setting);
  if (plan.format === 'phase') {
    const phase = phaseNumberOf(plan.path) ?? undefined;
    return { phase, next: phase === undefined ? null : `phase-run ${phase}` };
  }
  if (plan.format === 'steps') {
    const steps = plan.units.filter(({ id }) => id !== ACCEPTANCE).flatMap(({ tasks }) => tasks);
    return {
      workflow: 'steps',
      state: stepSource(plan.path).model().status === 'completed' ? 'done' : 'open',
      done: steps.filter((step) => !isToDo(step)).length,
      total: steps.length,
      next: `phase-run steps ${typedPath(plan.path)}`,
    };
  }
  // A task that is closed may have left the list for the archive.
  const listed = new Set(plan.units.map(({ id }) => id));
  const archived = passed.filter((id) => !listed.has(id)).length;
  const { repoRoot, workspaceRoot } = setting.project;
  const lists = findTaskLists(repoRoot ?? workspaceRoot);
  const isDefault = lists.length === 1 && lists[0] === plan.path;
  return {
    workflow: 'queue',
    done: standing.done + archived,
    total: standing.total + archived,
    next: `phase-run work${isDefault ? '' : ` --tasks ${typedPath(plan.path)}`}`,
  };
}

async function featureStanding(plan: Plan, setting: Setting): Promise<Partial<PlanStanding>> {
  const { project, repo, states } = setting;
  const feature = readFeature(dirname(plan.path));
  const { id, folder, groups } = feature;
  const run = setting.lastRun(plan.path);
  const ending = run && endOf(run)?.ending;
  const outcome = ending?.kind === 'feature' ? ending.outcome : null;
  const progress = readProgress(findProgress(folder), id);
  const recorded = progress.ok ? progress.status : outcome === 'success' ? 'done' : outcome;
  const status = recorded === 'implemented' && outcome === 'manual-pending' ? outcome : recorded;
  const committed =
    status !== 'done' && repo && (await readHead(repo)).head ? await committedGroups(repo, states[0], feature) : null;
  const left = groups.map(({ unit }) => unit.id).filter((group) => status !== 'done' && !committed?.has(group));
  const namesakes = findFeatures(project.repoRoot ?? project.workspaceRoot).filter((one) => idOfFolder(one) === id);
  const isNamed = namesakes.length === 1 && namesakes[0] === folder;
  const isPending = status === 'manual-pending';
  return {
    workflow: 'feature',
    title: feature.title,
    state: status === 'done' ? 'done' : isPending || status === 'pr-blocked' ? 'waiting' : 'open',
    done: groups.length - left.length,
    total: groups.length,
    left: status === 'done' ? [] : [...left, id],
    next: isPending ? null : `phase-run feature ${isNamed ? shellQuote(id) : typedPath(folder)}`,
    feature: { id, status, waitsFor: progress.ok ? progress.waitsFor.map((other) => other.id) : [] },
  };
}

/** The notes say what is left only where it was the implementer who handed the task over. */
function reasonIn(claim: Claim | undefined, n: number): string {
  return claim?.reasons[n] ?? (claim?.manual.includes(n) ? claim.notes : '');
}

function undecided({ results }: PassedWave): Verdict[] {
  const tested = results.some(({ gate, reviewed, status }) => gate === 'wave_test' && reviewed && status !== 'FAIL');
  return results
    .flatMap(({ verdicts }) => verdicts)
    .filter(({ verdict, tag }) => verdict === 'UNVERIFIED' && !(tested && tag === 'wave-test'));
}
