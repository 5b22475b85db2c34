import type { Refusal } from '../../model/records.ts';
import { isInside, relativePath } from '../../system/files.ts';
import type { AgentCall, CallHooks } from '../adapter.ts';
import { deniedGitCommandIn, ROLE_ACCESS } from './access.ts';

export const OUTSIDE_PROJECT = 'Edit tools work only inside the project, so make that change yourself.';

/** Passes on a refused tool call, unless it is one that phase-run denies on purpose: a reviewer's, or git's. */
export function reportRefusal(call: AgentCall, hooks: CallHooks, refusal: Refusal): void {
  const { target } = refusal;
  if (ROLE_ACCESS[call.role] === 'read' || deniedGitCommandIn(call, target)) return;
  const isProjectFile = target.startsWith(call.cwd) && isInside(call.cwd, target);
  hooks.onRefusal?.({ ...refusal, target: isProjectFile ? relativePath(call.cwd, target) : target });
}
