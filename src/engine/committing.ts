import { CommitRefused, commitChanges, commitResult } from '../gates/commit/commit.ts';
import type { Gate } from '../gates/gate.ts';
import type { CommitContext } from '../git/commit.ts';
import type { CommitRefusal } from '../journal/commits.ts';
import type { PlanSource, TaskStatus, Unit } from '../plans/unit.ts';
import { commitMessages } from '../project/commit-messages.ts';
import type { Subject } from '../project/subject.ts';
import { readIfExists, relativePath, writeAtomic } from '../system/files.ts';
import { marksFor } from './claims.ts';
import { Halt, type Run } from './run.ts';

export interface Committing {
  source: PlanSource;
  subject(units: Unit[]): Subject;
  onBlocked?: TaskStatus;
  /** Further paths to commit. */
  also?: ReadonlySet<string>;
}

/** Commits a wave that has passed, together with its ticks: only the paths that it changed. */
export function commitGate({ source, subject, onBlocked, also }: Committing): Gate {
  return {
    name: 'commit',
    async run(input) {
      const { tree, work } = input;
      const changes = await tree.changes(input.base().tree, (await input.snapshot()).tree);
      const paths = new Set([
        ...changes.map(({ path }) => path),
        relativePath(tree.root, source.path),
        ...(also ?? []),
      ]);
      const messages = commitMessages(input.project, subject(work.map(({ unit }) => unit)));
      const unmarked = readIfExists(source.path);
      source.mark(
        work.flatMap(({ unit, claim }) => marksFor(unit, claim, onBlocked)),
        work.flatMap(({ claim }) => claim.decisions),
      );
      const marked = readIfExists(source.path);
      // Nothing stays ticked or decided that is not committed.
      const unmark = async (): Promise<void> => {
        if (unmarked && marked && readIfExists(source.path)?.equals(marked)) writeAtomic(source.path, unmarked);
        await input.guard();
      };
      const failures = await commitChanges(input, messages, (path) => paths.has(path)).catch(async (error) => {
        if (error instanceof CommitRefused) await unmark();
        throw error;
      });
      if (failures.length > 0) await unmark();
      return commitResult(input, failures);
    },
  };
}

/** For a commit outside a gate. Pauses the run, unless it was the files that were refused. */
export function pauseIfRefused(refusal: CommitRefusal | null): void {
  if (refusal && refusal.cause !== 'files') throw new Halt({ kind: 'commit-refused', ...refusal });
}

/** For git commands that run hooks. `folder`, in the store, takes their files. */
export function commitContext({ store, settings, signal }: Run, ...folder: string[]): CommitContext {
  return { dir: store.folder(...folder), timeoutMs: settings.checkTimeoutMs, signal };
}
