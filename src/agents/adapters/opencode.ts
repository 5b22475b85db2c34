import { randomBytes } from 'node:crypto';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { isRecord, parseJsonc } from '../../system/json.ts';
import { plain } from '../../system/text.ts';
import type { Adapter, AgentCall, AgentOptions, BuiltInAgent, McpServer } from '../adapter.ts';
import { checkUp, type Login, NO_ANSWER, type Probe } from '../check-up.ts';
import { deniedGitCommands, givenTools, ROLE_ACCESS } from './access.ts';
import { opencodeReader } from './opencode-events.ts';
import { listMcp } from './process.ts';
import { type Launch, streamCall } from './stream.ts';

const TOOL_TIMEOUT_MS = 90_000;

export const opencode: BuiltInAgent = {
  name: 'opencode',
  howToLogIn: "Run `opencode auth login`, or set a provider's API key.",
  leastVersion: '1.18.3',
  upgrade: 'opencode upgrade',
  settings: /(^|\/)(opencode\.jsonc?$|\.opencode\/(agent|plugin|tool)s?\/)/,
  reads: { skills: ['.agents/skills', '.opencode/skills', '.config/opencode/skills'] },
  create: opencodeAdapter,
};

export function opencodeAdapter(options: AgentOptions): Adapter {
  if (options.sandbox) {
    throw new UserError('agent', {
      message: 'OpenCode has no sandbox to turn on.',
      hint: 'Remove `sandbox`, and confine it with `wrap` instead.',
    });
  }
  const program = [...(options.wrap ?? []), 'opencode'];
  const config = userConfig();
  // A config file that knew this name could merge its own permissions into the agent's.
  const agent = `phase-run-${randomBytes(4).toString('hex')}`;
  return {
    name: 'opencode',
    continues: true,
    reportsCost: true,
    checkUp: (cwd) => checkUp(program, cwd, login),
    async call(call, hooks) {
      const agents = {
        ...(isRecord(config.agent) ? config.agent : {}),
        [agent]: { mode: 'primary', permission: permissions(call) },
      };
      const tools = givenTools(call).map(({ name, command, args }) => [
        name,
        { type: 'local', command: [command, ...args], enabled: true, timeout: TOOL_TIMEOUT_MS },
      ]);
      const mcp = { ...(isRecord(config.mcp) ? config.mcp : {}), ...Object.fromEntries(tools) };
      const launch: Launch = {
        command: [
          ...program,
          'run',
          ...(options.args ?? []),
          ...['--format', 'json', '--print-logs', '--log-level', 'INFO', '--agent', agent],
          // Plugins can write. A question that nobody answers ends the run; `--auto` leaves every denial in force.
          ROLE_ACCESS[call.role] === 'read' ? '--pure' : '--auto',
          ...(call.model ? ['--model', call.model] : []),
          // Without a title, it pays a model to make one up.
          ...(call.conversation ? ['--session', call.conversation.id] : ['--title', `phase-run ${call.role}`]),
        ],
        env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ snapshot: false, ...config, agent: agents, mcp }) },
      };
      return streamCall(call, hooks, launch, opencodeReader(call, hooks));
    },
    mcpServers: async (cwd, signal, env) => readMcpList((await listMcp(program, { cwd, signal, env })).stdout),
  };
}

/** The last rule that matches wins, and an agent's rules come after the user's. */
function permissions(call: AgentCall): Record<string, unknown> {
  const { role, cwd, writeDirs, readDirs } = call;
  const each = (patterns: string[], action: string) => Object.fromEntries(patterns.map((key) => [key, action]));
  const reachable = [...writeDirs, ...readDirs].map((dir) => `${dir}/*`);
  const external_directory = { '*': 'deny', ...each(reachable, 'allow') };
  if (ROLE_ACCESS[role] === 'read') {
    const read = { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny', '*.env.example': 'allow' };
    return { '*': 'deny', read, grep: 'allow', glob: 'allow', list: 'allow', external_directory };
  }
  const git = deniedGitCommands(call).flatMap((name) => [`git ${name} *`, `git -* ${name} *`]);
  // Edit rules are matched against paths from the repository's root.
  const root = writeDirs.find((dir) => isInside(dir, cwd)) ?? cwd;
  const shownOnly = readDirs.filter((dir) => !isInside(dir, cwd)).map((dir) => `${relativePath(root, dir)}/*`);
  return {
    bash: each(git, 'deny'),
    edit: ROLE_ACCESS[role] === 'write' ? each(shownOnly, 'deny') : 'deny',
    external_directory,
    // What a subagent spends is in no event, and it would not have these rules.
    task: 'deny',
    doom_loop: 'deny',
    // These need a person.
    ...each(['question', 'plan_enter', 'plan_exit'], 'deny'),
  };
}

/** It may hold the login, and may have comments and trailing commas. */
function userConfig(): Record<string, unknown> {
  const config = parseJsonc(process.env.OPENCODE_CONFIG_CONTENT?.trim() || '{}');
  if (isRecord(config)) return config;
  throw new UserError('agent', { message: 'OPENCODE_CONFIG_CONTENT is not a JSON object.', hint: 'Fix or unset it.' });
}

/** Lines such as `●  ✓ name connected`. */
function readMcpList(stdout: string): McpServer[] {
  return [...plain(stdout).matchAll(/[✓✗○⚠] (.+?) (connected|failed|disabled|needs|not initialized)\b/gu)].map(
    ([, name = '', status]) => ({ name, connected: status === 'connected' }),
  );
}

/** The list ends its parts with `0 credentials` and `1 environment variable`. It leaves out a provider in a config file. */
async function login(probe: Probe): Promise<Login> {
  const { stdout, stderr } = await probe(['auth', 'list'], { OPENCODE_DISABLE_MODELS_FETCH: '1' });
  const counts = plain(stdout + stderr).match(/\b\d+ (?:credential|environment variable)s?/g);
  if (!counts) return NO_ANSWER;
  const found = counts.filter((count) => !count.startsWith('0 '));
  if (found.length > 0) return { state: 'yes', detail: found.join(', ') };
  return { state: 'unknown', detail: 'it lists no credentials, but its model may need none' };
}
