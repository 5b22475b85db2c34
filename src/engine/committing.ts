import { commitChanges, commitResult } from '../gates/commit/commit.ts';
import type { Gate } from '../gates/gate.ts';
import { type CommitContext, commitMessage } from '../git/commit.ts';
import type { PlanSource, TaskStatus, Unit } from '../plans/unit.ts';
import { readIfExists, relativePath, writeAtomic } from '../system/files.ts';
import { marksFor } from './claims.ts';
import type { Run } from './run.ts';

export interface Committing {
  source: PlanSource;
  subject(units: Unit[]): string;
  trailer: string | null;
  onBlocked?: TaskStatus;
  /** Further paths to commit. */
  also?: ReadonlySet<string>;
}

/** Commits a wave that has passed, together with its ticks: only the paths that it changed. */
export function commitGate({ source, subject, trailer, onBlocked, also }: Committing): Gate {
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
      const message = commitMessage(subject(work.map(({ unit }) => unit)), trailer);
      const unmarked = readIfExists(source.path);
      source.mark(
        work.flatMap(({ unit, claim }) => marksFor(unit, claim, onBlocked)),
        work.flatMap(({ claim }) => claim.decisions),
      );
      const marked = readIfExists(source.path);
      const failures = await commitChanges(input, message, (path) => paths.has(path));
      if (failures.length > 0) {
        // Nothing stays ticked or decided that is not committed.
        if (unmarked && marked && readIfExists(source.path)?.equals(marked)) writeAtomic(source.path, unmarked);
        await input.guard();
      }
      return commitResult(input, failures);
    },
  };
}

/** For git commands that run hooks. `folder`, in the store, takes their files. */
export function commitContext({ store, settings, signal }: Run, ...folder: string[]): CommitContext {
  return { dir: store.folder(...folder), timeoutMs: settings.checkTimeoutMs, signal };
}
