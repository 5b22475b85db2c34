import { reportOverwritten } from '../checks/saved-work.ts';
import type { Job } from '../job.ts';
import type { Guard } from './guard.ts';

/** Reports hand-written files that agents changed or deleted in build folders, which no diff shows. */
export const buildFilesGuard: Guard = { begin: (_, work) => work && { end: () => reportLost(work.job) } };

async function reportLost({ run, state: { base } }: Job): Promise<void> {
  const { repo } = run.tree;
  if (!repo || !base.buildFiles) return;
  const now = await run.tree.snapshot(base);
  await reportOverwritten(run, repo, 'agent', { tree: base.start, buildFiles: base.buildFiles }, now, []);
}
