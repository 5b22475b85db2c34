import { randomUUID } from 'node:crypto';
import { deleteRefs } from '../../git/remotes/shared-refs.ts';
import type { Repo } from '../../git/repo.ts';
import { refFor, type Workers } from '../../remote/workers.ts';
import type { Contents } from '../../workspace/workspace.ts';
import { type CheckedTree, runTreeCheck, type TreeCheck } from '../checks/tree-check.ts';
import { inSpareWorkspace } from '../pool.ts';
import type { Run } from '../run.ts';
import { clearedCommit } from './credentials.ts';
import { sendRequest } from './outgoing.ts';
import { awaitTask, errorOf } from './remote-task.ts';

/** Runs checks on these files, in a spare workspace here or, if the run has workers, on one of those. */
export function checkTree(checkout: Run, contents: Contents, check: TreeCheck): Promise<CheckedTree> {
  if (checkout.workers) return checkOnWorker(checkout, checkout.workers, contents, check);
  return inSpareWorkspace(checkout, contents, (there) => runTreeCheck(there, check));
}

async function checkOnWorker(run: Run, workers: Workers, contents: Contents, check: TreeCheck): Promise<CheckedTree> {
  const head = await clearedCommit(run, contents);
  const ref = refFor(run.tree.repo as Repo, randomUUID());
  const { settings } = run;
  const request = await sendRequest(run, ref, { work: { kind: 'check', check }, head, tree: contents.tree, settings });
  const end = await awaitTask(run, request, run.signal);
  // A ref that stays is removed when the run ends.
  await deleteRefs(workers.remote, [ref]).catch(() => {});
  run.signal.throwIfAborted();
  if (end.outcome?.kind !== 'check') throw errorOf(run, end);
  return end.outcome.checked;
}
