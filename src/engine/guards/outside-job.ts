import { join } from 'node:path';
import type { Base } from '../../model/records.ts';
import { readIfExists } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import type { Run } from '../run.ts';
import { beginGuards } from './guards.ts';

/** What changes while an agent works outside any job. Paths are absolute. */
export interface EditWatch {
  base: Base;
  /** Ends the guards. It may be called after each of several calls, and always compares with the start. */
  endGuards(): Promise<unknown>;
  /** The watched files that differ now. Null stands for no file. */
  edited(): { path: string; before: Buffer | null; now: Buffer | null }[];
  /** What a snapshot shows to have changed, and the new paths that it cannot hold. */
  changed(): Promise<{ paths: string[]; unseen: string[] }>;
}

/** Begins the guards, and tracks edits. The `watched` files are read from disk, since git may ignore them. */
export async function watchEdits(run: Run, watched: () => string[]): Promise<EditWatch> {
  const { tree } = run;
  const guards = await beginGuards(run);
  const { base } = await tree.openBase();
  const before = new Map(watched().map((path) => [path, readIfExists(path)]));
  const absolute = (path: string): string => join(tree.root, path);
  return {
    base,
    endGuards: guards.end,
    edited: () =>
      unique([...before.keys(), ...watched()])
        .map((path) => ({ path, before: before.get(path) ?? null, now: readIfExists(path) }))
        .filter(({ before, now }) => (before && now ? !before.equals(now) : before !== now)),
    async changed() {
      const after = await tree.snapshot(base);
      return {
        paths: (await tree.changes(base.tree, after.tree)).map(({ path }) => absolute(path)),
        unseen: [...after.hidden, ...after.nested.filter((path) => !base.nested.includes(path))].map(absolute),
      };
    },
  };
}
