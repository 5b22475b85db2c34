import { commitChanges, sinceHead } from '../../gates/commit/commit.ts';
import type { GateInput } from '../../gates/gate.ts';
import { workChanges } from '../../gates/work.ts';
import type { Finding } from '../../journal/records.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import type { Subject } from '../../project/subject.ts';
import { featureLine } from './history.ts';

/** The wave's uncommitted work. An untracked file that was there before it and is untouched, such as `.env`, is no part of it. */
export async function uncommittedWork(input: GateInput): Promise<string[]> {
  const snapshot = await input.snapshot();
  const worked = new Set((await workChanges(input, snapshot)).map(({ path }) => path));
  return (await sinceHead(input, snapshot.tree))
    .filter(({ path, before }) => (before || worked.has(path)) && !input.unjudged.includes(path))
    .map(({ path }) => path);
}

/** Returns what kept it from being committed. */
export function commitWork(input: GateInput, paths: string[], subject: Subject): Promise<Finding[]> {
  const wanted = new Set(paths);
  return commitChanges(input, commitMessages(input.project, subject, featureLine(input.project, subject.id)), (path) =>
    wanted.has(path),
  );
}
