import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildFolders, DEPENDENCY_FOLDERS } from '../git/snapshots/ignore.ts';
import type { Change, Snapshot, WorkTree } from '../git/snapshots/work-tree.ts';
import type { Store } from '../journal/store/store.ts';
import type { Base } from '../model/records.ts';

/** Each file's path, and its size and time. */
type Listing = Map<string, string>;

const LEFT_OUT = new Set([...DEPENDENCY_FOLDERS, '.git', '.runs']);

/** A folder outside git. Its snapshots tell which files changed, and nothing of their content. */
export class PlainTree implements WorkTree {
  readonly root: string;
  readonly repo = null;
  private readonly store: Store;

  constructor(root: string, store: Store) {
    this.root = root;
    this.store = store;
  }

  async openBase(): Promise<{ base: Base; snapshot: Snapshot }> {
    const snapshot = await this.snapshot();
    const { tree } = snapshot;
    const base: Base = { tree, start: tree, head: null, branch: null, confidence: 'high', ignoreRules: '', nested: [] };
    return { base, snapshot };
  }

  async snapshot(): Promise<Snapshot> {
    return { tree: this.save(this.walk('', new Map())), hidden: [], nested: [], unreadable: [] };
  }

  /** Outside git nothing is ignored, and nothing is committed. */
  async leftOut(): Promise<string[]> {
    return [];
  }

  async changes(from: string, to: string): Promise<Change[]> {
    const [old, now] = [this.load(from), this.load(to)];
    const entry = (id: string | undefined): Change['before'] => (id ? { mode: '100644', id } : null);
    return [...new Set([...old.keys(), ...now.keys()])]
      .filter((path) => old.get(path) !== now.get(path))
      .map((path) => ({
        path,
        status: !old.has(path) ? 'added' : now.has(path) ? 'modified' : 'deleted',
        before: entry(old.get(path)),
        after: entry(now.get(path)),
      }));
  }

  async overlay(onto: string, from: string, paths: string[]): Promise<string> {
    const [listing, source] = [this.load(onto), this.load(from)];
    for (const path of paths) {
      const stamp = source.get(path);
      if (stamp) listing.set(path, stamp);
      else listing.delete(path);
    }
    return this.save(listing);
  }

  /** The store keeps every listing, so there is nothing to pin or to clean up. */
  async pin(): Promise<void> {}
  close(): void {}

  private walk(folder: string, listing: Listing): Listing {
    for (const item of readdirSync(join(this.root, folder), { withFileTypes: true })) {
      const path = folder + item.name;
      if (!item.isDirectory()) {
        const stats = lstatSync(join(this.root, path), { throwIfNoEntry: false });
        if (stats) listing.set(path, `${stats.size} ${stats.mtimeMs}`);
      } else if (!LEFT_OUT.has(item.name) && !buildFolders(this.root, [`${path}/`]).includes(path)) {
        this.walk(`${path}/`, listing);
      }
    }
    return listing;
  }

  private save(listing: Listing): string {
    return this.store.save(Buffer.from(JSON.stringify([...listing].sort())));
  }

  private load(tree: string): Listing {
    return new Map(JSON.parse(this.store.load(tree).toString()));
  }
}
