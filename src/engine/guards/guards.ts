import { join } from 'node:path';
import type { Base, Finding } from '../../model/records.ts';
import { readIfExists } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { reportOverwritten } from '../checks/saved-work.ts';
import type { Job } from '../job.ts';
import type { Run } from '../run.ts';
import { dependenciesGuard } from './dependencies/guard.ts';
import { envFilesGuard } from './env-files.ts';
import { gitStateGuard } from './git-state.ts';
import type { Guard, Watch } from './guard.ts';
import { leakGuard } from './leaks/guard.ts';
import { isolatedLeakGuard } from './leaks/isolated.ts';
import { planGuard } from './plan/guard.ts';

/** Reports hand-written files that agents changed or deleted in build folders, which no diff shows. */
const buildFilesGuard: Guard = { begin: (_, work) => work && { end: () => reportLost(work.job) } };

/** They begin in this order and end in reverse, so that files are restored before the git guard can stop the run. */
const GUARDS: Guard[] = [
  gitStateGuard,
  leakGuard,
  isolatedLeakGuard,
  buildFilesGuard,
  dependenciesGuard,
  planGuard,
  envFilesGuard,
];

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

export async function beginGuards(...args: Parameters<Required<Guard>['begin']>): Promise<Required<Watch>> {
  const watches: (Watch | undefined)[] = [];
  for (const guard of GUARDS) watches.push(await guard.begin?.(...args));
  return combined(watches);
}

export function beginCallGuards(...args: Parameters<Required<Guard>['beginCall']>): Required<Watch> {
  return combined(GUARDS.map((guard) => guard.beginCall?.(...args)));
}

export async function guardFindings(run: Run): Promise<Finding[]> {
  return (await Promise.all(GUARDS.map((guard) => guard.findings?.(run) ?? []))).flat();
}

export async function recoverGuards(run: Run): Promise<void> {
  for (const guard of GUARDS) await guard.recover?.(run);
}

function combined(watches: (Watch | undefined)[]): Required<Watch> {
  return {
    onTool(text) {
      for (const watch of watches) watch?.onTool?.(text);
    },
    onWrite(path) {
      for (const watch of watches) watch?.onWrite?.(path);
    },
    async end() {
      for (const watch of [...watches].reverse()) await watch?.end?.();
    },
  };
}

async function reportLost({ run, state: { base } }: Job): Promise<void> {
  const { repo } = run.tree;
  if (!repo || !base.buildFiles || run.checkoutRoot) return;
  const now = await run.tree.snapshot(base);
  await reportOverwritten(run, repo, 'agent', { tree: base.start, buildFiles: base.buildFiles }, now, []);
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
