import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listBranches } from '../../../git/history/branches.ts';
import { ourMoves, readHead } from '../../../git/history/head.ts';
import { type Repo, treeOf } from '../../../git/repo.ts';
import { listChanges } from '../../../git/snapshots/diff.ts';
import { GitTree } from '../../../git/snapshots/git-tree.ts';
import { readLock } from '../../../journal/locks/lock.ts';
import { storeFor } from '../../../journal/store/store.ts';
import { isInside, relativePath } from '../../../system/files.ts';
import { unique } from '../../../system/text.ts';
import type { WorktreeRecord } from '../../../workspace/worktree-record.ts';

/** The main checkout at one moment. */
export interface MainCheckoutState {
  tree: string;
  head: string | null;
  /** A run holds its lock. */
  busy: boolean;
  journalSize: number;
}

/** Uses an index of its own in `scratch`, and writes nothing in the checkout. */
export async function readMain(main: Repo, scratch: string): Promise<MainCheckoutState> {
  // A merge that is rewriting files holds this lock.
  for (let waits = 0; waits < 20 && existsSync(join(main.gitDir, 'index.lock')); waits++) await sleep(100);
  const store = storeFor(main.gitDir, main.root);
  const files = new GitTree(main, scratch);
  try {
    const { tree, head } = (await files.openBase()).base;
    const journalSize = statSync(store.journal, { throwIfNoEntry: false })?.size ?? 0;
    return { tree, head, busy: readLock(store.dir) !== null, journalSize };
  } finally {
    files.close();
  }
}

/** The paths that changed, except those whose new content came from a merge or a commit. */
export async function uncommittedChanges(
  main: Repo,
  ownBranch: string,
  before: MainCheckoutState,
  now: MainCheckoutState,
): Promise<string[]> {
  let paths = [...(await between(main, before.tree, now.tree))];
  if (paths.length === 0) return paths;
  // While a merge is in flight, the files are those of a worktree's branch and HEAD has yet to move.
  const others = [...(await listBranches(main))].filter(
    ([name]) => /^(phase|queue)\//.test(name) && name !== ownBranch,
  );
  const { head } = await readHead(main);
  for (const commit of unique([head, now.head, ...others.map(([, tip]) => tip)])) {
    if (!commit || commit === before.head || paths.length === 0) continue;
    const tree = await treeOf(main, commit);
    const [brought, differing] = [
      await between(main, await treeOf(main, before.head), tree),
      await between(main, tree, now.tree),
    ];
    paths = paths.filter((path) => !brought.has(path) || differing.has(path));
  }
  return paths;
}

/** The changed paths that an agent committed. Only valid if no other run was working in the main checkout. */
export async function committedByAgents(
  main: Repo,
  before: MainCheckoutState,
  now: MainCheckoutState,
): Promise<string[]> {
  if (!before.head || before.head === now.head) return [];
  const committed: string[] = [];
  for (const { from, to } of await ourMoves(main, before.head))
    committed.push(...(await between(main, await treeOf(main, from), await treeOf(main, to))));
  return stillChanged(main, unique(committed), before, now);
}

export async function stillChanged(
  main: Repo,
  paths: string[],
  before: MainCheckoutState,
  now: MainCheckoutState,
): Promise<string[]> {
  if (paths.length === 0) return paths;
  const changed = await between(main, before.tree, now.tree);
  return paths.filter((path) => changed.has(path));
}

/** The places in the main checkout that a tool call names, relative to it. `.` is all of it. */
export function placesNamed(
  text: string,
  cwd: string,
  { mainRoot, path }: Pick<WorktreeRecord, 'mainRoot' | 'path'>,
): string[] {
  // The two roots may have spaces in them, so they are taken out before the text is cut into words.
  const roots = [path, mainRoot];
  const marked = roots.reduce((rest, root, at) => rest.replaceAll(root, `\0${at}`), text.replaceAll('\\ ', ' '));
  return marked.split(/[\s"'`=;|&<>(),:]+/).flatMap((word) => {
    if (!word.includes('\0') && !/(^|\/)\.\.(\/|$)/.test(word)) return [];
    const named = word.replace(/^[^\0]*\0([01])/, (_, at) => roots[Number(at)] as string).replaceAll('\0', '');
    const target = resolve(cwd, named);
    const there = isInside(mainRoot, target) && !isInside(path, target) && !isInside(join(mainRoot, '.git'), target);
    return there ? [relativePath(mainRoot, target) || '.'] : [];
  });
}

async function between(main: Repo, from: string, to: string): Promise<Set<string>> {
  return new Set(from === to ? [] : (await listChanges(main, from, to)).map(({ path }) => path));
}
