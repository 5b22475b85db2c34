import type { AgentCall } from '../../adapter.ts';
import { deniedGitCommandIn, isWritable, ROLE_ACCESS } from '../access.ts';

/** What is known of one of the agent's tool calls. */
export interface Tool {
  /** One of ACP's tool kinds. */
  kind: string;
  title: string;
  /** Its shell line, if it says. */
  command?: string;
  paths: string[];
}

const READING = ['read', 'search', 'think'];
const EDITING = ['edit', 'delete', 'move'];

export function edits({ kind }: Tool): boolean {
  return EDITING.includes(kind);
}

/** Why this call may not use the tool, in words for the agent. Undefined if it may. */
export function whyRefused(call: AgentCall, tool: Tool): string | undefined {
  const access = ROLE_ACCESS[call.role];
  if (access === 'read') return READING.includes(tool.kind) ? undefined : 'this role may only read and search';
  // In another mode, the agent may stop asking.
  if (tool.kind === 'switch_mode') return 'the mode may not be changed';
  if (edits(tool)) {
    if (access !== 'write') return 'this role may not edit files';
    return tool.paths.every((path) => isWritable(call, path)) ? undefined : 'the file is outside the project';
  }
  // Gemini CLI gives the shell line only as the title.
  const line = tool.command ?? (tool.kind === 'execute' ? tool.title : '');
  const denied = deniedGitCommandIn(call, line);
  return denied && `git ${denied} is left to phase-run`;
}
