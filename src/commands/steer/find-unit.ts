import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { sameUnit } from '../../gates/review/verdicts.ts';
import type { UnitRef } from '../../model/steering.ts';
import { type Plan, unitState } from '../../model/unit.ts';
import { findPlans, sourceFor } from '../../plans/formats.ts';
import { readablePlan } from '../../plans/source.ts';
import type { JobState } from '../../state/job-state.ts';
import { isClosing } from '../../state/steering-state.ts';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath, typedPath } from '../../system/files.ts';
import { nearest } from '../../system/suggest.ts';
import { oneLine, shellQuote, unique } from '../../system/text.ts';
import { type RecordedRun, type Records, workingRuns } from '../status/runs.ts';
import { currentPlan, planIn, type Survey } from '../status/survey.ts';

export interface FoundUnit extends UnitRef {
  tree: Records;
  /** The plan's file. */
  path: string;
  isOpen: boolean;
  /** The live run that works on its plan. */
  run?: RecordedRun;
  job?: JobState;
}

const NO_FEATURE = { left: undefined, feature: undefined };

interface KnownPlan {
  tree: Records;
  path: string;
  /** Missing while the file cannot be read. */
  plan?: Plan | null;
}

/** The open unit with this id: in the plan of a live run, else in any plan of the project. `inPlan` narrows the search. */
export async function findOpenUnit(survey: Survey, wanted: string, inPlan?: string): Promise<FoundUnit> {
  const plans = knownPlans(survey).filter(({ path }) => inPlan === undefined || isInside(resolve(inPlan), path));
  const all = (await Promise.all(plans.map((known) => unitsIn(survey, known)))).flat();
  const named = all.filter(({ unit }) => sameUnit(unit, wanted));
  const running = named.filter(({ run }) => run);
  const candidates = running.length > 0 ? running : named;
  const [found, ...others] = candidates.filter(({ isOpen }) => isOpen);
  if (!found) throw candidates[0] ? alreadyDone(candidates[0]) : unknown(wanted, all);
  if (others.length === 0) return found;
  throw new UserError('usage', {
    message: `Several plans have an open ${oneLine(wanted)}.`,
    hint: `Add one of these:\n${[found, ...others].map(({ path }) => `  --plan ${typedPath(path)}`).join('\n')}`,
  });
}

/** Each plan once, in the tree that worked on it last. */
function knownPlans({ project, trees, live }: Survey): KnownPlan[] {
  const runs = [...live, ...workingRuns(trees).toReversed()];
  const all = [
    ...runs.map((run) => ({ tree: run.tree, path: currentPlan(run) })),
    ...findPlans(project).map((path) => ({ tree: trees[0], path })),
  ];
  const plans = new Map<string, KnownPlan>();
  for (const { tree, path: found } of all) {
    if (!tree.root || !found || !existsSync(found)) continue;
    // A feature is found by its folder, and known by its plan's file.
    const plan = readablePlan(sourceFor(found, tree.root));
    const path = plan?.path ?? found;
    const key = relativePath(tree.root, path);
    if (!plans.has(key)) plans.set(key, { tree, path, plan });
  }
  return [...plans.values()];
}

async function unitsIn(survey: Survey, { tree, path, plan }: KnownPlan): Promise<FoundUnit[]> {
  const root = tree.root as string;
  const state = survey.stateOf(tree);
  const run = survey.live.find((one) => one.tree === tree && currentPlan(one) === path);
  const jobs = [...state.jobs.values()].filter((job) => job.plan.path === path);
  // A feature's documents are never marked, and the unit that stands for all of it has no implementer.
  const { left, feature } = plan?.format === 'feature' ? await planIn(survey, tree, path) : NO_FEATURE;
  const open = left ?? plan?.units.filter((unit) => unitState(unit) === 'open').map(({ id }) => id) ?? [];
  // An agent at work may have ticked or broken the plan, and a finished task may have left its list.
  const begun = jobs.flatMap(({ units }) => [...units.keys()]);
  const ids = [...(plan?.units.map(({ id }) => id) ?? []), ...begun, ...(state.plans.get(path)?.passed.keys() ?? [])];
  return unique(ids)
    .filter((unit) => unit !== feature?.id)
    .map((unit) => {
      const job = jobs.find(({ units }) => units.has(unit));
      const isOpen = job ? !isBeingTicked(job, run) : open.includes(unit);
      return { plan: relativePath(root, path), unit, tree, path, isOpen, run, job };
    });
}

/** In the checkout, the ticks are written before the commit's hooks run. */
function isBeingTicked(job: JobState, run?: RecordedRun): boolean {
  const last = run?.entries.findLast((entry) => entry.job === job.id && entry.type.startsWith('gate.'));
  const isCommitting = !job.placement && last?.type === 'gate.started' && last.gate === 'commit';
  return isCommitting || (isClosing(job) && !job.parking);
}

function alreadyDone({ unit, job }: FoundUnit): UserError {
  return new UserError('usage', {
    message: `${oneLine(unit)} ${job ? 'has passed, and is being ticked' : 'has nothing left to build'}.`,
    hint: `To have it amended: phase-run redo ${shellQuote(oneLine(unit))} --note "…"`,
  });
}

function unknown(wanted: string, all: FoundUnit[]): UserError {
  const near = nearest(
    wanted,
    all.filter(({ isOpen }) => isOpen).map(({ unit }) => unit),
  );
  return new UserError('usage', {
    message: `No plan has a unit ${oneLine(wanted)}.`,
    hint: `${near ? `Did you mean ${oneLine(near)}? ` : ''}\`phase-run status\` shows what is left to build.`,
  });
}
