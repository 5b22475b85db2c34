import { resolve } from 'node:path';
import * as z from 'zod';
import type { Refusal } from '../../model/records.ts';
import type { AgentCall } from '../adapter.ts';
import { isWritable } from './access.ts';
import { fields, text } from './fields.ts';
import { OUTSIDE_PROJECT } from './refusals.ts';

/** Each needs a person or a later turn, or moves the work out of the call's folder. */
export const UNATTENDED_DENIED = [
  ...['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode', 'PushNotification', 'SendMessage', 'ListAgents'],
  ...['ScheduleWakeup', 'CronCreate', 'CronDelete', 'CronList', 'Monitor', 'RemoteTrigger', 'Workflow'],
  ...['EnterWorktree', 'ExitWorktree'],
];

const APPROVAL = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
const ALLOW_WRITES = 'under `agents.claude.allow_writes` in phase-run.yaml';

const denials = z.array(z.object({ tool_name: text, tool_input: fields })).catch([]);

/** No allow rule opens a file that Claude Code protects. It always asks, and only a hook can answer for the user. */
export function approvalHooks(cwd: string, paths: string[]): object {
  const patterns = paths.flatMap((path) => [`/${resolve(cwd, path)}`, `/${resolve(cwd, path)}/**`]);
  const PermissionRequest = ['Edit', 'Write'].map((tool) => ({
    matcher: tool,
    hooks: patterns.map((pattern) => ({
      type: 'command',
      if: `${tool}(${pattern})`,
      command: `echo '${JSON.stringify(APPROVAL)}'`,
    })),
  }));
  return { PermissionRequest };
}

/** Reads the `permission_denials` of a result. */
export function claudeRefusals(call: AgentCall, listed: unknown): Refusal[] {
  return denials.parse(listed).map(({ tool_name: tool = '', tool_input: input }) => {
    const { file_path, command, url, query } = input;
    const target = [file_path, command, url, query].find((value) => typeof value === 'string') ?? '';
    return { tool, target, remedy: remedy(call, tool, target) };
  });
}

function remedy(call: AgentCall, tool: string, target: string): string {
  const ownRule = "Otherwise a rule in Claude Code's settings refuses it.";
  if (tool === 'Bash')
    return `If it writes a file that Claude Code protects, list the file ${ALLOW_WRITES}. ${ownRule}`;
  if (tool !== 'Edit' && tool !== 'Write') return `Allow ${tool} under \`permissions\` in Claude Code's settings.`;
  if (!isWritable(call, target)) return OUTSIDE_PROJECT;
  return `If Claude Code protects the file, list it ${ALLOW_WRITES}. ${ownRule}`;
}
