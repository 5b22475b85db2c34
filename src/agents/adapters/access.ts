import { resolve } from 'node:path';
import type { Role } from '../../model/records.ts';
import { isInside } from '../../system/files.ts';
import type { AgentCall, ToolServer } from '../adapter.ts';

/** `read` has no shell, `run` adds one, and `write` adds the tools that edit files. */
export type Access = 'read' | 'run' | 'write';

export const ROLE_ACCESS: Record<Role, Access> = {
  implement: 'write',
  review: 'read',
  'wave-test': 'write',
  'design-check': 'write',
  evaluate: 'run',
  fix: 'write',
  'resolve-conflict': 'write',
  plan: 'write',
};

/** History and the user's uncommitted work are phase-run's to handle. */
export function deniedGitCommands(call: AgentCall): string[] {
  return ['push', 'reset', 'checkout', 'switch', 'restore', 'stash', 'clean', ...(mayCommit(call) ? [] : ['commit'])];
}

/** Git's own options, which come before its command. Some take a value. */
const GIT_OPTIONS = String.raw`(?:\s+(?:(?:-[Cc]|--git-dir|--work-tree)\s+(?:"[^"]*"|'[^']*'|[^\s"'])+|-(?![Cc]\s)\S+))*`;

/** The first of those commands that a shell line has. */
export function deniedGitCommandIn(call: AgentCall, line: string): string | undefined {
  return new RegExp(String.raw`\bgit${GIT_OPTIONS}\s+(${deniedGitCommands(call).join('|')})(?![\w-])`).exec(line)?.[1];
}

export function isWritable({ cwd, writeDirs }: AgentCall, path: string): boolean {
  return [cwd, ...writeDirs].some((dir) => isInside(dir, resolve(cwd, path)));
}

/** A server can write, so a role that only reads gets none. */
export function givenTools(call: AgentCall): ToolServer[] {
  return ROLE_ACCESS[call.role] === 'read' ? [] : (call.tools ?? []);
}

export function mayCommit(call: AgentCall): boolean {
  return call.mayCommit === true && ROLE_ACCESS[call.role] === 'write';
}
