// A job gets the workspace that it had on this worker, because an agent finds a conversation by its folder.

import { listRefs } from '../../../git/remotes/shared-refs.ts';
import { REF_PREFIX } from '../../../remote/protocol.ts';
import type { WorkerHost } from './host.ts';

/** The workspaces that are kept for jobs other than the one with this ref. */
export function reservedForOthers({ workspaces }: WorkerHost, ownRef: string): string[] {
  return [...workspaces].filter(([ref, { isReserved }]) => isReserved && ref !== ownRef).map(([, { root }]) => root);
}

/** Frees the workspaces of the jobs that have ended. The coordinator removes a job's ref when it ends. */
export async function freeEndedJobs({ workspaces, running, remote }: WorkerHost): Promise<void> {
  const waiting = [...workspaces].filter(([ref, { isReserved }]) => isReserved && !running.has(ref));
  if (waiting.length === 0) return;
  const open = await listRefs(remote, `${REF_PREFIX}/*`);
  for (const [ref, kept] of waiting) kept.isReserved = open.has(ref);
}

/** Forgets which job had this workspace, and keeps it for the job with `jobRef`, if there is one. */
export function reassign({ workspaces }: WorkerHost, root: string, jobRef?: string): void {
  for (const [ref, kept] of workspaces) if (kept.root === root) workspaces.delete(ref);
  if (jobRef) workspaces.set(jobRef, { root, isReserved: true });
}
