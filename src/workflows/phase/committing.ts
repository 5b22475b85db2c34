import { marksFor } from '../../engine/claims.ts';
import { commitChanges, commitResult } from '../../gates/commit/commit.ts';
import type { Gate } from '../../gates/gate.ts';
import { commitMessage } from '../../git/commit.ts';
import type { PlanSource, TaskStatus } from '../../plans/unit.ts';
import { relativePath } from '../../system/files.ts';

/** Commits a wave that has passed, together with its ticks: only the paths that it changed, and the `synced` design files. */
export function commitGate(
  source: PlanSource,
  onBlocked: TaskStatus,
  trailer: string | null,
  synced: Set<string>,
): Gate {
  return {
    name: 'commit',
    async run(input) {
      const { tree, work } = input;
      const changes = await tree.changes(input.base().tree, (await input.snapshot()).tree);
      const paths = new Set([...changes.map(({ path }) => path), relativePath(tree.root, source.path), ...synced]);
      const subject = `Sprint ${work.map(({ unit }) => `${unit.id}: ${unit.title}`).join('; ')}`;
      source.mark(work.flatMap(({ unit, claim }) => marksFor(unit, claim, onBlocked)));
      const failures = await commitChanges(input, commitMessage(subject, trailer), (path) => paths.has(path));
      // Nothing stays ticked that is not committed.
      if (failures.length > 0) input.guard();
      return commitResult(input, failures);
    },
  };
}
