import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Repo } from '../git/repo.ts';
import { configuredWorkTree, linkedTrees } from '../git/worktrees/worktrees.ts';
import { tail } from '../journal/logs/tail.ts';
import { Store, storeFor } from '../journal/store/store.ts';
import type { Entry } from '../model/events.ts';
import { isPooled } from './pool/location.ts';
import { SharedStore } from './shared-store.ts';

/** A working tree in which phase-run has run. */
export interface RecordedTree {
  /** Its folder's name. No two of one repository have the same. */
  name: string;
  /** Null for a worktree that was merged and removed, whose records the main checkout keeps. */
  root: string | null;
  store: Store;
}

/** Every working tree of a repository that has a journal, the main checkout first. It starts no process, so it can be polled. */
export function recordedTrees(commonDir: string, mainRoot: string): RecordedTree[] {
  const main = storeFor(commonDir, mainRoot);
  const linked = linkedTrees(commonDir)
    .filter(({ root }) => !isPooled(root))
    .map(({ gitDir, root }) => ({
      name: basename(gitDir),
      root,
      store: storeFor(gitDir, root),
    }));
  const removed = new SharedStore(commonDir).archives().map((dir) => ({
    name: basename(dir),
    root: null,
    store: new Store(dir),
  }));
  const names = new Set<string>();
  return [{ name: basename(mainRoot), root: mainRoot, store: main }, ...linked, ...removed]
    .map((tree) => {
      let { name } = tree;
      for (let n = 2; names.has(name); n++) name = `${tree.name}-${n}`;
      names.add(name);
      return { ...tree, name };
    })
    .filter(({ store }) => existsSync(store.journal));
}

/** The root of the repository's main checkout, from whichever of its working trees. */
export function mainCheckout({ root, gitDir, commonDir }: Repo): string {
  if (gitDir === commonDir) return root;
  const configured = configuredWorkTree(commonDir);
  if (configured || basename(commonDir) === '.git') return configured ?? dirname(commonDir);
  // After --separate-git-dir, git keeps no record of the checkout, but a run there did.
  const { values } = tail<Entry>(storeFor(commonDir, root).journal)();
  return values.findLast((entry) => entry.type === 'run.started')?.treeRoot ?? commonDir;
}
