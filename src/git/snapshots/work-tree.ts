import type { Base } from '../../model/records.ts';
import type { Repo } from '../repo.ts';

export interface Change {
  path: string;
  status: 'added' | 'modified' | 'deleted';
  /** Null on the side where the path does not exist. */
  before: TreeEntry | null;
  after: TreeEntry | null;
}

/** The mode of a tree entry that is a submodule. */
export const SUBMODULE = '160000';

export interface TreeEntry {
  mode: string;
  id: string;
}

export interface Snapshot {
  tree: string;
  /** New files that a new ignore rule hides. They are not in `tree`. */
  hidden: string[];
  /** Untracked repositories inside the tree. Their content is not in `tree`. */
  nested: string[];
  /** A tree of the files in `build` folders that git does not ignore and `tree` leaves out. Some may be hand-written. */
  buildFiles?: string;
  /** Paths that git could not read, and why. */
  unreadable: { path: string; cause: string }[];
}

export const MAX_NEW_FILES = 5000;

export class TooManyFiles extends Error {
  readonly folder: string;
  readonly count: number;

  constructor(folder: string, count: number) {
    super(`${count} new files, most of them in ${folder}`);
    this.folder = folder;
    this.count = count;
  }
}

/** The files that a run works on. Paths are relative to `root`, with forward slashes. */
export interface WorkTree {
  root: string;
  /** Null outside git, where a snapshot tells what changed but holds no content. */
  repo: Repo | null;
  /** Paths that the plan names. A folder that holds one is source, whatever it is called. */
  sources?: string[];
  /** Paths that a base treats as ignored, whatever the ignore files now say. */
  exposed?: ReadonlySet<string>;
  /** Source that is captured although the frozen rules or a build folder would leave it out, unless git ignores it. */
  included?: ReadonlySet<string>;
  /** The files that the last snapshot left out for being in a build folder, although git does not ignore them. */
  readonly buildOutput?: string[];
  /** The tree as it is now, under the ignore rules now in force, or else under those of an earlier tree. */
  openBase(rulesFrom?: string): Promise<{ base: Base; snapshot: Snapshot }>;
  /** The tree as it is now, under the base's ignore rules. */
  snapshot(base: Base): Promise<Snapshot>;
  /** Makes the next snapshot start afresh from its base, which may now hold files that are ignored. */
  restart?(): void;
  /** The files that the last snapshot left out, except dependencies, caches and obvious build output. */
  leftOut(): Promise<string[]>;
  changes(from: string, to: string): Promise<Change[]>;
  /** The snapshot `onto`, with these paths as they are in `from`. */
  overlay(onto: string, from: string, paths: string[]): Promise<string>;
  /** Keeps snapshots from garbage collection, each under its name. */
  pin(trees: Record<string, string>): Promise<void>;
  /** Removes its scratch files. */
  close(): void;
}
