import { HARNESS_DOC } from '../../gates/scope/kinds.ts';
import { excludedPaths } from '../guarded-paths.ts';
import { type Job, unitsOf } from '../job.ts';
import { Halt } from '../run.ts';

/** How often one run judges a job again before it stops to say that the tree keeps changing. */
const MAX_RECHECKS = 2;

/**
 * Withdraws the job's passes if the work is no longer the tree that earned them, and returns whether it did.
 * It comes before every gate and before the ticks, so these are only ever written for the tree that passed.
 */
export async function withdrawStalePasses(job: Job): Promise<boolean> {
  const { run, state } = job;
  const paths = isTicked(job) ? [] : await changedSincePassing(job);
  if (paths.length === 0) return false;
  run.emit({ type: 'wave.changed', paths });
  if (state.rechecks > MAX_RECHECKS) {
    const message = `The work keeps changing after it has passed, so nothing is ticked: ${paths.slice(0, 10).join(', ')}`;
    const hint = 'Stop whatever writes there, then run the same command again.';
    throw new Halt({ kind: 'error', error: 'tree', problems: [{ message, hint }] });
  }
  run.emit({ type: 'notice', notice: { kind: 'changed-since-gate', paths } });
  return true;
}

async function changedSincePassing({ run, state }: Job): Promise<string[]> {
  const passes = [...state.gates.values()].flatMap(({ result }) => (result && result.status !== 'FAIL' ? result : []));
  const passed = new Set(state.sync ? [state.sync.tree] : passes.map(({ tree }) => tree));
  if (passed.size === 0) return [];
  const { tree: now } = await run.tree.snapshot(state.base);
  const excluded = excludedPaths(run, state);
  // The browser tester may write its own notes after verify has passed.
  const isWork = (path: string): boolean => !excluded.includes(path) && !path.endsWith(HARNESS_DOC);
  const changed = new Set<string>();
  for (const tree of passed) {
    for (const { path } of await run.tree.changes(tree, now)) if (isWork(path)) changed.add(path);
  }
  if (changed.size === 0) return [];
  // A check or a served app may write its own files at any time. Those have moved into the base.
  const worked = new Set((await run.tree.changes(state.base.tree, now)).map(({ path }) => path));
  return [...changed].filter((path) => worked.has(path) || !run.state.leftovers.has(path));
}

/** Once the ticks are in the plan, or in a commit, a later change is no longer the job's. */
function isTicked(job: Job): boolean {
  const { sync, gates } = job.state;
  // The spec has the plan as this run read it: a resume that finds `sync` has read it after any ticks.
  if (!sync) return gates.get('commit')?.result?.status === 'PASS';
  return sync.marks.every(({ unit, n, status }) =>
    unitsOf(job).some(({ id, tasks }) => id === unit && tasks.some((task) => task.n === n && task.status === status)),
  );
}
