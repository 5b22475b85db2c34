import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { readText } from '../../system/encoding.ts';
import { UserError } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import { parseJson, parseJsonc } from '../../system/json.ts';
import type { Adapter, AgentCall, AgentOptions, BuiltInAgent, McpServer } from '../adapter.ts';
import { checkUp, type Login } from '../check-up.ts';
import { deniedGitCommands, givenTools, ROLE_ACCESS } from './access.ts';
import { copilotReader } from './copilot-events.ts';
import { fields } from './fields.ts';
import { listMcp } from './process.ts';
import { type Launch, streamCall } from './stream.ts';

const READ_TOOLS = ['view', 'grep', 'glob'];
const EDIT_TOOLS = ['create', 'edit', 'apply_patch'];
/** These wait for a person or for a later turn, as a subagent in the background does. */
const WAITING_TOOLS = ['exit_plan_mode', 'manage_schedule', 'task', 'read_agent', 'write_agent', 'list_agents'];

/** In the order in which the CLI takes them. Another provider needs no GitHub login. */
const LOGIN_VARIABLES = ['COPILOT_PROVIDER_BASE_URL', 'COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'];

export const copilot: BuiltInAgent = {
  name: 'copilot',
  howToLogIn: 'Run `copilot login`, or set COPILOT_GITHUB_TOKEN.',
  leastVersion: '1.0.81',
  upgrade: 'npm install -g @github/copilot@latest',
  settings: /(^|\/)\.github\/(mcp\.json$|copilot\/settings(\.local)?\.json$|(hooks|extensions)\/)/,
  reads: { skills: ['.agents/skills', '.copilot/skills'] },
  create: copilotAdapter,
};

function copilotAdapter(options: AgentOptions): Adapter {
  if (options.sandbox) {
    throw new UserError('agent', {
      message: "phase-run cannot turn on Copilot CLI's sandbox.",
      hint: 'Remove `sandbox`. Turn it on in its own settings (see `copilot help sandbox`), or confine it with `wrap`.',
    });
  }
  const program = [...(options.wrap ?? []), 'copilot'];
  return {
    name: 'copilot',
    continues: true,
    reportsCost: false,
    checkUp: (cwd) => checkUp(program, cwd, login),
    call(call, hooks) {
      // Its events give the id only at the end, which a call that is stopped may not reach.
      const id = call.conversation?.id ?? randomUUID();
      const usageFile = join(call.dir, 'usage.json');
      rmSync(usageFile, { force: true });
      const launch: Launch = {
        command: [
          ...program,
          ...(options.args ?? []),
          ...['--output-format', 'json', '--no-ask-user', '--usage-output-file', usageFile],
          call.conversation ? `--resume=${id}` : `--session-id=${id}`,
          ...(call.model ? ['--model', call.model] : []),
          ...[...call.writeDirs, ...call.readDirs].flatMap((dir) => ['--add-dir', dir]),
          ...permissionFlags(call),
          ...toolFlags(call),
        ],
        // After its answer, it would wait ten minutes for a server that the agent left running.
        env: { COPILOT_TASK_WAIT_TIMEOUT_SECONDS: '1', ...trustVariables(call) },
      };
      return streamCall(call, hooks, launch, copilotReader(call, hooks, { id, usageFile }));
    },
    mcpServers: async (cwd, signal, env) =>
      readMcpList((await listMcp(program, { cwd, signal, env, args: ['--json'] })).stdout),
  };
}

/** A denial wins over every permission, also over one in `args`. */
function permissionFlags(call: AgentCall): string[] {
  const access = ROLE_ACCESS[call.role];
  if (access === 'read') {
    return [
      `--available-tools=${READ_TOOLS.join(',')}`,
      ...['--deny-tool=shell', '--deny-tool=write', '--disallow-temp-dir', '--disable-builtin-mcps'],
    ];
  }
  return [
    ...['--allow-all-tools', '--allow-all-urls'],
    `--excluded-tools=${[...WAITING_TOOLS, ...(access === 'write' ? [] : EDIT_TOOLS)].join(',')}`,
    ...deniedGitCommands(call).map((name) => `--deny-tool=shell(git ${name})`),
  ];
}

function toolFlags(call: AgentCall): string[] {
  const servers = givenTools(call).map(({ name, command, args }) => [
    name,
    { type: 'local', command, args, tools: ['*'] },
  ]);
  if (servers.length === 0) return [];
  return ['--additional-mcp-config', JSON.stringify({ mcpServers: Object.fromEntries(servers) })];
}

/** A project's hooks and MCP servers load only in a trusted folder, and the user's trust is in the checkout's path. */
function trustVariables({ role, checkoutDir }: AgentCall): Record<string, string> {
  const project = (loads: string) => ({
    GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: loads,
    GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: loads,
  });
  if (ROLE_ACCESS[role] === 'read') return { ...project('false'), COPILOT_ALLOW_ALL: 'false' };
  return checkoutDir && isTrusted(checkoutDir) ? project('true') : {};
}

function isTrusted(dir: string): boolean {
  const config = join(process.env.COPILOT_HOME || join(homedir(), '.copilot'), 'config.json');
  const { trustedFolders } = fields.parse(parseJsonc(readText(config)));
  const folders = z.array(z.string()).catch([]).parse(trustedFolders);
  return folders.some((folder) => isInside(folder, dir));
}

/** The list starts no server, so one that is enabled counts as connected. */
function readMcpList(stdout: string): McpServer[] {
  const servers = fields.parse(fields.parse(parseJson(stdout)).mcpServers);
  return Object.entries(servers).map(([name, server]) => ({ name, connected: fields.parse(server).enabled !== false }));
}

/** It has no command that shows its login. */
function login(): Login {
  const variable = LOGIN_VARIABLES.find((name) => process.env[name]);
  if (variable) return { state: 'yes', detail: `${variable} is set` };
  return { state: 'unknown', detail: 'it may have one in a keychain, or use that of `gh`' };
}
