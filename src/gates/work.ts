import type { Change, Snapshot } from '../git/work-tree.ts';
import type { Check } from '../plans/unit.ts';
import { leftoversOf } from './checks/leftovers.ts';
import type { GateInput } from './gate.ts';

/** Each unit's own checks, or else the project's, and then `extra`. */
export function checksOf(input: GateInput, extra: string[] = []): Check[] {
  const required = (command: string): Check => ({ command, optional: false });
  return [
    ...input.work.flatMap(({ unit }) => (unit.checks.length > 0 ? unit.checks : input.projectChecks().map(required))),
    ...extra.map(required),
  ];
}

/** Source that the checks rewrote joins the diff, and what they left behind moves into the base. */
export async function afterChecks(input: GateInput, before: Snapshot, worked: Change[]): Promise<Snapshot> {
  await input.guard();
  const snapshot = await input.snapshot();
  // What the user committed meanwhile is in the base already.
  const sinceBase = new Set((await input.tree.changes(input.base().start, snapshot.tree)).map(({ path }) => path));
  const byChecks = (await input.tree.changes(before.tree, snapshot.tree)).filter(({ path }) => sinceBase.has(path));
  const hidden = snapshot.hidden.filter((path) => !before.hidden.includes(path));
  await input.disown(leftoversOf(byChecks, worked, input.leftovers()), snapshot.tree, hidden);
  return snapshot;
}

/** What has changed since the base, without phase-run's own files. */
export async function workChanges(input: GateInput, snapshot: Snapshot): Promise<Change[]> {
  const changes = await input.tree.changes(input.base().tree, snapshot.tree);
  return changes.filter((change) => !input.unjudged.includes(change.path));
}
