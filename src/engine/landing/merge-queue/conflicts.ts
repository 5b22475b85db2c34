import { finding } from '../../../gates/findings.ts';
import { commitTree } from '../../../git/history/branches.ts';
import type { Repo } from '../../../git/repo.ts';
import type { MergedTree } from '../../../git/snapshots/merge-trees.ts';
import type { Change } from '../../../git/snapshots/work-tree.ts';
import type { Placement } from '../../../model/isolation.ts';
import type { CheckoutState, Finding, Rebase } from '../../../model/records.ts';
import { unique } from '../../../system/text.ts';
import { canRegenerate } from '../../../workspace/install-commands.ts';
import type { Job } from '../../job.ts';

/** Where a file meets a folder or a link, git moves it aside to its name plus that of its side. */
export const MOVED_ASIDE = /~[0-9a-f]{40,64}$/;

const RESOLVE_MARKERS =
  'conflicts with what has changed in the checkout since this work began; resolve the conflict and remove its markers, keeping what both sides meant';
const REGENERATE =
  "conflicts with the checkout, so it is now the checkout's version; have the package manager update it";

/**
 * What a job's implementer is told of a merge's conflicts, and the tree that it goes on from. A conflict that git cannot
 * mark gets the checkout's side, so that an implementer that does nothing drops nothing of the user's.
 */
export async function handOverConflicts(
  job: Job,
  now: CheckoutState,
  work: string,
  merged: MergedTree,
): Promise<{ failures: Finding[]; rebase: Rebase }> {
  const { tree } = job.run;
  const base = (job.state.placement as Placement).from.tree;
  const [inCheckout, inWork] = [await tree.changes(base, now.tree), await tree.changes(base, work)];
  const inMerge = await tree.changes(now.tree, merged.tree);
  // A file with markers has content that neither side has.
  const sides = new Set([...inCheckout, ...inWork].map(({ after }) => after?.id));
  const isMarked = (file: string): boolean =>
    !MOVED_ASIDE.test(file) && inMerge.some(({ path, after }) => path === file && after && !sides.has(after.id));
  const marked = merged.conflicts.filter(isMarked);
  const others = unique(
    merged.conflicts.filter((file) => !isMarked(file)).map((file) => file.replace(MOVED_ASIDE, '')),
  );
  const unmarked = others.filter((file) => !canRegenerate(file));
  const reverted = inMerge
    .map(({ path }) => path)
    .filter((path) => others.some((file) => `${path.replace(MOVED_ASIDE, '')}/`.startsWith(`${file}/`)));

  const failures = [...marked, ...others.filter(canRegenerate)].map((file) => conflictFinding(job, file));
  const ref = unmarked.length > 0 ? await keepBothSides(job, now.tree, work, unmarked) : '';
  for (const file of unmarked) {
    const problem = `conflicts with the checkout, and has no markers: ${kindOf(file, inCheckout, inWork)}. It is now as the checkout has it, and this work's side is in the commit ${ref}; redo what the work needs of it, keeping what the checkout's change meant`;
    failures.push(conflictFinding(job, file, problem));
  }
  return {
    failures,
    rebase: { onto: now, tree: await tree.overlay(merged.tree, now.tree, reverted), conflicts: marked },
  };
}

export function conflictFinding(
  { state }: Job,
  file: string,
  problem = canRegenerate(file) ? REGENERATE : RESOLVE_MARKERS,
): Finding {
  const units = [...state.units.keys()];
  return finding('', {
    check: 'command',
    kind: 'conflict',
    blocking: true,
    units,
    file,
    message: `${file} ${problem}`,
  });
}

function kindOf(file: string, inCheckout: Change[], inWork: Change[]): string {
  if ([...inCheckout, ...inWork].some(({ path, after }) => after && path.startsWith(`${file}/`)))
    return 'it is a file on one side and a folder on the other';
  const [theirs, ours] = [inCheckout, inWork].map((changes) => changes.find(({ path }) => path === file));
  if (theirs?.after && ours?.after) return 'both changed it, and it is a binary file, a link or a submodule';
  const did = (change?: Change): string =>
    change?.status === 'deleted' ? 'deleted or renamed it' : change ? `${change.status} it` : 'does not have it';
  return `the checkout ${did(theirs)}, and this work ${did(ours)}`;
}

/** The implementer may replace either side, so both go under a ref that is never pruned, and the user is told. */
async function keepBothSides({ run }: Job, checkout: string, work: string, files: string[]): Promise<string> {
  const repo = run.tree.repo as Repo;
  const theirs = await commitTree(repo, checkout, null, "The checkout's side of a conflict\n");
  const commit = await commitTree(repo, work, theirs, "The work's side of a conflict\n");
  const name = `kept/${checkout.slice(0, 6)}${work.slice(0, 6)}`;
  await run.tree.pin({ [name]: commit });
  const ref = `refs/phase-run/${name}`;
  const message = `The work and your checkout conflict in files that git cannot merge: ${files.join(', ')}`;
  const hint = `The implementer starts from your side, and may replace it. Yours is kept in ${ref}~1, and the work's in ${ref}.`;
  run.emit({ type: 'notice', notice: { kind: 'warning', problem: { message, hint } } });
  return ref;
}
