import { treeOf } from '../../git/repo.ts';
import { alsoIgnoring } from '../../git/snapshots/ignore.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import type { Base } from '../../model/records.ts';
import type { JobState } from '../../state/job-state.ts';
import { unique } from '../../system/text.ts';
import type { Run } from '../run.ts';
import { followUserCommits } from './commits.ts';

/** The base of a job that an earlier run left open, with what the user has done since. After a kill, that is only their commits. */
export async function withUserEdits(run: Run, job: JobState): Promise<Base> {
  if (job.parking) return job.base;
  const atStop = job.base;
  await followUserCommits(run, job);
  const now = await run.tree.snapshot(job.base);
  // Only what differs from the base lands, so a fix that the user made in a workspace must stay part of the work.
  const base = job.suspended && !job.placement ? await afterStop(run, job, atStop, now) : job.base;
  // The run paused on this folder, and asked the user to have git ignore it.
  const { crowded } = job;
  const isIgnored = crowded && now.hidden.some((path) => path.startsWith(`${crowded}/`));
  return isIgnored ? { ...base, ignoreRules: alsoIgnoring(base.ignoreRules, [crowded]) } : base;
}

/** Moves these paths into the base, as they are in `tree`. */
export async function baseWithPaths(run: Run, job: JobState, tree: string, paths: string[]): Promise<Base> {
  const old = job.base;
  const start = await run.tree.overlay(old.start, tree, paths);
  const base = { ...old, start, tree: old.tree === old.start ? start : await run.tree.overlay(old.tree, tree, paths) };
  // Under a new name: the journal goes on naming the old base until the caller's event is written.
  await pinBase(run, `${job.id}/${start}`, base);
  return base;
}

export function pinBase(run: Run, name: string, base: Base): Promise<void> {
  const build = base.buildFiles && { [`${name}/build`]: base.buildFiles };
  return run.tree.pin({ [`${name}/start`]: base.start, [`${name}/base`]: base.tree, ...build });
}

/** Paths changed since an orderly stop are the user's, unless they still hold work of the job's. */
async function afterStop(run: Run, job: JobState, atStop: Base, now: Snapshot): Promise<Base> {
  const { tree: stopped, hidden = [], nested = [] } = job.suspended as NonNullable<JobState['suspended']>;
  const differing = async (from: string, to: string): Promise<Set<string>> =>
    new Set((await run.tree.changes(from, to)).map(({ path }) => path));
  const worked = await differing(atStop.tree, stopped);
  const unmoved = await differing(job.base.tree, now.tree);
  // A file that is back as it was committed, as after `git stash`, holds nobody's work.
  const dirty = run.tree.repo ? await differing(await treeOf(run.tree.repo, atStop.head), now.tree) : worked;
  const paths = [...(await differing(stopped, now.tree))].filter(
    (path) => unmoved.has(path) && !(worked.has(path) && dirty.has(path)),
  );
  const shown = paths.filter((path) => !run.records.has(path));
  if (shown.length > 0) run.emit({ type: 'notice', notice: { kind: 'user-edits', paths: shown } });
  const base = paths.length > 0 ? await baseWithPaths(run, job, now.tree, paths) : job.base;
  return {
    ...base,
    ignoreRules: alsoIgnoring(
      job.base.ignoreRules,
      now.hidden.filter((path) => !hidden.includes(path)),
    ),
    nested: unique([...job.base.nested, ...now.nested.filter((path) => !nested.includes(path))]),
  };
}
