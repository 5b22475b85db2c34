import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { linkedTrees } from '../git/linked.ts';
import { SharedStore } from './shared-store.ts';
import { Store, storeFor } from './store.ts';

/** A working tree in which phase-run has run. */
export interface RecordedTree {
  /** Its folder's name. No two of one repository have the same. */
  name: string;
  /** Null for a worktree that was merged and removed, whose records the main checkout keeps. */
  root: string | null;
  isMain: boolean;
  store: Store;
}

/** Every working tree of a repository that has a journal, the main checkout first. It starts no process, so it can be polled. */
export function recordedTrees(commonDir: string): RecordedTree[] {
  const mainRoot = dirname(commonDir);
  const main = storeFor(commonDir, mainRoot);
  const linked = linkedTrees(commonDir).map(({ gitDir, root }) => ({
    name: basename(gitDir),
    root,
    isMain: false,
    store: storeFor(gitDir, root),
  }));
  const removed = new SharedStore(commonDir).archives().map((dir) => ({
    name: basename(dir),
    root: null,
    isMain: false,
    store: new Store(dir),
  }));
  const names = new Set<string>();
  return [{ name: basename(mainRoot), root: mainRoot, isMain: true, store: main }, ...linked, ...removed]
    .map((tree) => {
      let { name } = tree;
      for (let n = 2; names.has(name); n++) name = `${tree.name}-${n}`;
      names.add(name);
      return { ...tree, name };
    })
    .filter(({ store }) => existsSync(store.journal));
}
