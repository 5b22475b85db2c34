import { join } from 'node:path';
import { readHead } from '../../git/history/head.ts';
import { treeOf } from '../../git/repo.ts';
import type { JobSpec } from '../../model/job.ts';
import type { Base, Guarded } from '../../model/records.ts';
import type { Unit } from '../../model/unit.ts';
import { openSource } from '../../plans/formats.ts';
import type { PlanSource } from '../../plans/source.ts';
import type { JobState } from '../../state/job-state.ts';
import { wasKilled } from '../../state/job-state.ts';
import { planStateOf } from '../../state/state.ts';
import { checkBudget } from '../calls/budget.ts';
import { refuseDirty, uncommitted } from '../checks/clean-tree.ts';
import { installIfStale } from '../checks/dependencies.ts';
import { currentChecks } from '../checks/project-checks.ts';
import { canFollow, recallJob } from '../executors/remote-job.ts';
import { excludedPaths } from '../guarded-paths.ts';
import { checkHead } from '../guards/git-state.ts';
import { restoreGuarded } from '../guards/plan/guard.ts';
import { recordGuarded } from '../guards/plan/guarded-files.ts';
import type { Extensions, Job } from '../job.ts';
import { poolOf } from '../pool.ts';
import type { Run } from '../run.ts';
import { forJob, jobOf } from '../run.ts';
import { pinBase, withUserEdits } from '../user-work/edits.ts';
import { suspendJob } from './close.ts';
import { rebaseOnResume } from './follow-checkout.ts';
import { restartIfWorkIsGone } from './worked.ts';
import { placeJob, restoreLostWork } from './workspace.ts';

/** Opens a job, or resumes the one that its spec names. `index` counts the run's jobs from 1. */
export async function startJob(host: Run, spec: JobSpec, index: number, extensions: Extensions = {}): Promise<Job> {
  const id = spec.resumes ?? `${host.id}/wave-${index}`;
  const open = host.state.jobs.get(id);
  if (!open) checkBudget(host);
  const placed = spec.isolated && (await placeJob(host, spec, open));
  const run = forJob({ ...host, ...placed?.workspace }, id);
  const { tree } = run;
  tree.sources = spec.sources;
  const source = openSource(spec.plan, tree.root);
  const { format, path, title, phase } = spec.plan;
  const opening = {
    wave: id,
    index,
    plan: { format, path: join(host.tree.root, path), title, phase },
    units: Object.fromEntries(spec.units.map((unit) => [unit.id, unit.digest])),
    placement: placed?.placement,
    depth: spec.isolated?.depth,
  };
  const about = { dependsOn: spec.units.flatMap((unit) => unit.dependsOn), redo: spec.units[0]?.redo?.note };
  const guarded = (): Guarded => recordGuarded(run, source, spec.records);
  const job = (): Job => ({ spec, state: jobOf(run) as JobState, run, source, extensions, checkout: placed && host });

  if (open && !placed?.isNew) {
    if (open.remote && !canFollow(run, open, opening.units)) await recallJob(run);
    if (open.worker && !run.workers) await poolOf(host).install(run);
    // In the checkout, this had to come before the plan and the config were read.
    if (placed && wasKilled(open) && !open.rebase && !open.remote) await restoreGuarded(job(), [...open.units.keys()]);
    const found = (await tree.snapshot(open.base)).tree;
    if (tree.repo) await checkHead(run, open.base, await readHead(tree.repo));
    const base = open.rebase ? open.base : await withUserEdits(run, open);
    const rebase = await rebaseOnResume(job(), base);
    run.emit({ type: 'wave.resumed', ...opening, base, guarded: guarded(), tree: found, rebase });
    return job();
  }
  if (!spec.readOnly && !placed) await installIfStale(host);
  const base = placed ? (await tree.openBase()).base : (spec.base ?? (await takeBase(run, source, spec.units)));
  await pinBase(run, open ? `${id}/${base.start}` : id, base);
  if (open) {
    await restoreLostWork(run, open);
    await recallJob(run);
    const rebase = await rebaseOnResume(job(), base);
    run.emit({ type: 'wave.resumed', ...opening, base, guarded: guarded(), rebase });
  } else run.emit({ type: 'wave.opened', ...opening, ...about, workflow: spec.workflow, base, guarded: guarded() });
  currentChecks(run);
  return job();
}

/** Readies a job that has just been started for the attempt loop. */
export async function prepareJob(job: Job): Promise<void> {
  const { run, spec, state } = job;
  if (spec.resumes && spec.needsCleanTree && !spec.isolated) await refuseDirtyBeside(job);
  if (spec.resumes && !spec.adopt?.always && !state.rebase) await restartIfWorkIsGone(job);
  for (const [unit, claim] of Object.entries(spec.adopt?.claims ?? {})) {
    const { round, stage } = state.units.get(unit) ?? {};
    if (round === 0 || (spec.adopt?.always && stage !== 'implemented')) run.emit({ type: 'unit.adopted', unit, claim });
  }
}

/** Work that was begun elsewhere, or a tree that cannot be captured whole, is compared with HEAD instead. */
async function takeBase(run: Run, plan: PlanSource, units: Unit[]): Promise<Base> {
  const { base, snapshot } = await run.tree.openBase();
  const { claims } = planStateOf(run.state, plan.path);
  const begun = units.filter((unit) => unit.tasks.some((task) => task.status === 'active') && !claims.has(unit.id));
  const cause = snapshot.unreadable[0]?.cause;
  if (!run.tree.repo || (begun.length === 0 && !cause)) return base;
  const doubted = (cause ? units : begun).map((unit) => unit.id);
  run.emit({ type: 'notice', notice: { kind: 'low-confidence', units: doubted, cause } });
  return { ...base, tree: await treeOf(run.tree.repo, base.head), confidence: 'low' };
}

/** A resumed job's own work does not make the tree dirty. What the user added to it while it was stopped does. */
async function refuseDirtyBeside(job: Job): Promise<void> {
  const { run, state } = job;
  const own = await run.tree.changes(state.base.start, (await run.tree.snapshot(state.base)).tree);
  const expected = new Set([...own.map(({ path }) => path), ...excludedPaths(run, state), ...run.state.design.files]);
  const inBase = (await run.tree.changes(state.base.head ?? state.base.start, state.base.start)).map(
    ({ path }) => path,
  );
  const others = (await uncommitted(run)).filter((path) => !expected.has(path) && inBase.includes(path));
  if (others.length > 0) await suspendJob(job);
  refuseDirty(others, true);
}
