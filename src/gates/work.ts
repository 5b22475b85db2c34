import { existsOnDisk } from '../git/run/names.ts';
import { changedAt } from '../git/snapshots/left-out.ts';
import type { Change, Snapshot, WorkTree } from '../git/snapshots/work-tree.ts';
import type { Base, Finding } from '../model/records.ts';
import type { Check } from '../model/unit.ts';
import { unique } from '../system/text.ts';
import type { GateInput } from './gate.ts';
import { Ownership } from './ownership.ts';
import { sourceLeftOut } from './scope/ignored-source.ts';
import { isCode, isNamedBy } from './scope/kinds.ts';
import { submoduleFindings } from './scope/unseen.ts';

/** A file's time comes from a coarser clock than `Date.now`, and may be this far behind. */
const CLOCK_TICK_MS = 10;

export interface MechanicalInput extends Pick<GateInput, 'project' | 'tree' | 'plan'> {
  base: Base;
  snapshot: Snapshot;
  changes: Change[];
  ownership: Ownership;
  /** The check commands of this verify. */
  commands: string[];
}

export function ownershipOf({ work, tree, project }: GateInput): Ownership {
  return new Ownership(work, tree.root, project.appRoot);
}

/** Each unit's own checks, or else the project's, and then `extra`. */
export function checksOf(input: GateInput, extra: string[] = []): Check[] {
  const required = (command: string): Check => ({ command, optional: false });
  return [
    ...input.work.flatMap(({ unit }) =>
      unit.checks.length > 0 ? unit.checks : input.checks.ofProject().map(required),
    ),
    ...extra.map(required),
  ];
}

/** The work as it stands before its checks. */
export interface Unchecked {
  before: Snapshot;
  worked: Change[];
  ownership: Ownership;
  /** Work that no snapshot can hold. */
  unseen: Finding[];
}

/** Takes the snapshot to be checked, with any source that it would have missed. */
export async function beforeChecks(input: GateInput, ownership: Ownership = ownershipOf(input)): Promise<Unchecked> {
  const look = async (): Promise<Omit<Unchecked, 'unseen'>> => {
    const before = await input.snapshot();
    return { before, worked: await workChanges(input, before), ownership };
  };
  const { repo, root } = input.tree;
  const first = await look();
  if (!repo) return { ...first, unseen: [] };
  const [{ capture, findings }, inSubmodules] = await Promise.all([
    sourceLeftOut(input, repo, first),
    submoduleFindings(input, repo, first),
  ]);
  const worked = new Set(first.worked.map(({ path }) => path));
  const isWritten = (path: string): boolean =>
    ownership.writers(path).length > 0 || (isCode(path) && ownership.owners(path).length > 0);
  const taken = [...input.leftovers()].filter(
    (path) => existsOnDisk(root, path) && (isAskedFor(input, ownership, path) || (worked.has(path) && isWritten(path))),
  );
  await input.include([...capture, ...taken]);
  return { ...(capture.length + taken.length > 0 ? await look() : first), unseen: [...findings, ...inSubmodules] };
}

/**
 * Source that the checks rewrote joins the diff, and what they left behind moves into the base.
 * `isRewritten` tells whether they wrote a file, even to the same content.
 */
export async function afterChecks(
  input: GateInput,
  { before, worked, ownership }: Unchecked,
  { isRewritten, passed }: { isRewritten: (path: string) => boolean; passed: boolean },
): Promise<Snapshot> {
  await input.guard();
  const snapshot = await input.snapshot();
  // What the user committed meanwhile is in the base already.
  const sinceBase = new Set((await input.tree.changes(input.base().start, snapshot.tree)).map(({ path }) => path));
  const byChecks = (await input.tree.changes(before.tree, snapshot.tree)).filter(({ path }) => sinceBase.has(path));
  const hidden = snapshot.hidden.filter((path) => !before.hidden.includes(path));
  // An agent that runs the checks itself also changes their leftovers. A changed one that our run of the checks
  // did not rewrite counts as the agent's work.
  const changed = worked.filter(({ path }) => input.leftovers().has(path));
  const isOutput = ({ path, after }: Change): boolean => !after || isRewritten(path);
  const left = [
    ...leftoversOf(byChecks, worked, input.leftovers()),
    ...changed.filter(isOutput).map(({ path }) => path),
  ].filter((path) => !isAskedFor(input, ownership, path));
  await input.moveIntoBase(unique(left), snapshot.tree, hidden);
  // A check that failed may not have got as far as writing its file.
  if (passed) await input.include(changed.map(({ path }) => path).filter((path) => !left.includes(path)));
  return snapshot;
}

function isAskedFor({ work }: GateInput, ownership: Ownership, path: string): boolean {
  const units = work.map(({ unit }) => unit);
  return isNamedBy(units, ownership.inApp(path));
}

/** What has changed since the base, without phase-run's own files. */
export async function workChanges(input: GateInput, snapshot: Snapshot): Promise<Change[]> {
  const changes = await input.tree.changes(input.base().tree, snapshot.tree);
  return changes.filter((change) => !input.excluded.includes(change.path));
}

/**
 * The files that checks left behind, given what they changed and what the work had changed before them:
 * new files, and ones that an earlier check left. Source that a check rewrites is not among them.
 */
export function leftoversOf(byChecks: Change[], byWork: Change[], known: ReadonlySet<string>): string[] {
  const worked = new Set(byWork.map((change) => change.path));
  return byChecks
    .filter(({ path, status }) => known.has(path) || (status === 'added' && !worked.has(path)))
    .map((change) => change.path);
}

/** Tells whether a file of the snapshot `before`, other than a check's leftover, has changed or gone since a given time. */
export function rewriteWatch(
  tree: WorkTree,
  base: Base,
  before: string,
  leftovers: ReadonlySet<string>,
): (time: number) => Promise<boolean> {
  return async (time) => {
    const changes = await tree.changes(before, (await tree.snapshot(base)).tree);
    return changes.some(
      ({ path, status }) =>
        status !== 'added' && !leftovers.has(path) && changedAt(tree.root, path) >= time - CLOCK_TICK_MS,
    );
  };
}
