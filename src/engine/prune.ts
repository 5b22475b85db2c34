import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unpin } from '../git/snapshots/objects.ts';
import type { State } from '../state/state.ts';
import type { Run } from './run.ts';

const KEPT_RUNS = 20;

/** Removes the transcripts and pins of old runs. The journal stays whole, and no branch is touched. */
export async function prune({ store, state, tree }: Run): Promise<void> {
  if (state.jobs.size === 0) rmSync(join(store.dir, 'copies'), { recursive: true, force: true });
  const old = staleRuns(readdirSync(store.folder('runs')), state);
  if (old.length === 0) return;
  // The folders say which pins are this working tree's, so they go last.
  if (tree.repo) await unpin(tree.repo, old);
  for (const id of old) rmSync(join(store.dir, 'runs', id), { recursive: true, force: true });
}

/** Runs that built nothing, such as a `verify` or a refusal, do not push out those that did. */
export function staleRuns(stored: string[], { runsWithJobs, jobs }: Pick<State, 'runsWithJobs' | 'jobs'>): string[] {
  const idle = stored.filter((id) => !runsWithJobs.has(id)).sort();
  const worked = [...runsWithJobs];
  const [job] = jobs.values();
  const openSince = job ? worked.indexOf(job.id.split('/')[0] ?? '') : worked.length;
  const kept = new Set([
    ...idle.slice(-KEPT_RUNS),
    ...worked.slice(-KEPT_RUNS),
    ...worked.slice(Math.max(openSince, 0)),
  ]);
  return stored.filter((id) => !kept.has(id));
}
