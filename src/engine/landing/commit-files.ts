import type { CommitContext } from '../../git/commits/commit.ts';
import { makeCommit, onlyPaths } from '../../git/commits/commit.ts';
import type { Repo } from '../../git/repo.ts';
import type { CommitRefusal, Subject } from '../../model/commits.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import type { Run } from '../run.ts';
import { Halt } from '../run.ts';

/** For a commit outside a gate. Pauses the run, unless it was the files that were refused. */
export function pauseIfRefused(refusal: CommitRefusal | null): void {
  if (refusal && refusal.cause !== 'files') throw new Halt({ kind: 'commit-refused', ...refusal });
}

/** For git commands that run hooks. `folder`, in the store, takes their files. */
export function commitContext({ store, settings, env, signal }: Run, ...folder: string[]): CommitContext {
  return { dir: store.folder(...folder), env, timeoutMs: settings.checkTimeoutMs, signal };
}

/** Commits files outside any job. `name` is a folder for the hooks' output. */
export async function commitFiles(
  run: Run,
  name: string,
  subject: Subject,
  pending: () => Promise<string[]>,
): Promise<CommitRefusal | null> {
  const repo = run.tree.repo as Repo;
  const context = commitContext(run, 'runs', run.id, name);
  return makeCommit(repo, commitMessages(run.project, subject), onlyPaths(repo, pending, context), context);
}
