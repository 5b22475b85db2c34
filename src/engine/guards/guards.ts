import type { Finding } from '../../model/records.ts';
import { reportOverwritten } from '../checks/saved-work.ts';
import type { Job } from '../job.ts';
import type { Run } from '../run.ts';
import { envFilesGuard } from './env-files.ts';
import { gitStateGuard } from './git-state.ts';
import type { Guard, Watch } from './guard.ts';
import { leakGuard } from './leaks/guard.ts';
import { planGuard } from './plan/guard.ts';

/** Reports hand-written files that agents changed or deleted in build folders, which no diff shows. */
const buildFilesGuard: Guard = { begin: (_, work) => work && { end: () => reportLost(work.job) } };

/** They begin in this order and end in reverse, so that files are restored before the git guard can stop the run. */
const GUARDS: Guard[] = [gitStateGuard, leakGuard, buildFilesGuard, planGuard, envFilesGuard];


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
    async end() {
      for (const watch of [...watches].reverse()) await watch?.end?.();
    },
  };
}

async function reportLost({ run, state: { base } }: Job): Promise<void> {
  const { repo } = run.tree;
  if (!repo || !base.buildFiles) return;
  const now = await run.tree.snapshot(base);
  await reportOverwritten(run, repo, 'agent', { tree: base.start, buildFiles: base.buildFiles }, now, []);
}
