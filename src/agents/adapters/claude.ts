import { isInside } from '../../system/files.ts';
import { isRecord, parseJson } from '../../system/json.ts';
import type { Env } from '../../system/process/spec.ts';
import { plain, unique } from '../../system/text.ts';
import type { Adapter, AgentCall, AgentOptions, BuiltInAgent, McpServer } from '../adapter.ts';
import { checkUp, type Login, NO_ANSWER, type Probe } from '../check-up.ts';
import { deniedGitCommands, givenTools, ROLE_ACCESS } from './access.ts';
import { claudeReader } from './claude-events.ts';
import { approvalHooks, UNATTENDED_DENIED } from './claude-permissions.ts';
import { listMcp } from './process.ts';
import { type Launch, streamCall } from './stream.ts';

const EDIT_TOOLS = ['Edit', 'Write', 'NotebookEdit'];
const WEB_TOOLS = ['WebFetch', 'WebSearch'];
// Without failIfUnavailable, a machine that lacks the sandbox's programs only gets a warning.
const SANDBOX = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };

export const claude: BuiltInAgent = {
  name: 'claude',
  howToLogIn: 'Run `claude auth login`, or set ANTHROPIC_API_KEY.',
  leastVersion: '2.1.248',
  upgrade: 'claude update',
  settings: /(^|\/)(\.claude\/settings[^/]*|\.mcp)\.json$/,
  reads: { skills: ['.claude/skills'], conventions: ['CLAUDE.md', '.claude/CLAUDE.md'], rules: ['.claude/rules'] },
  create: claudeAdapter,
};

export function claudeAdapter(options: AgentOptions): Adapter {
  const program = [...(options.wrap ?? []), 'claude'];
  // MCP tools can only be allowed server by server, so calls use the latest look-up for their folder.
  const lookUps = new Map<string, Promise<McpServer[]>>();

  async function mcpServers(cwd: string, signal: AbortSignal, env?: Env): Promise<McpServer[]> {
    const lookUp = listMcp(program, { cwd, signal, env }).then((result) => {
      if (result.end !== 'exit') lookUps.delete(cwd);
      return readMcpList(result.stdout);
    });
    lookUps.set(cwd, lookUp);
    return lookUp;
  }

  return {
    name: 'claude',
    continues: true,
    reportsCost: true,
    mcpServers,
    checkUp: (cwd) => checkUp(program, cwd, login),
    async call(call, hooks) {
      const readOnly = ROLE_ACCESS[call.role] === 'read';
      const servers = readOnly ? [] : await (lookUps.get(call.cwd) ?? mcpServers(call.cwd, hooks.signal, call.env));
      const launch: Launch = {
        command: [
          ...program,
          '-p',
          // The last of a repeated flag wins, so the user's arguments cannot widen a role by accident.
          ...(options.args ?? []),
          ...['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
          ...(readOnly ? readerFlags() : [...writerFlags(call, servers, options), ...settingsFlags(call, options)]),
          ...unique([...call.writeDirs, ...call.readDirs]).flatMap((dir) => ['--add-dir', dir]),
          ...(call.model ? ['--model', call.model] : []),
          ...(call.maxCostUsd === undefined ? [] : ['--max-budget-usd', budget(call.maxCostUsd)]),
          ...(call.conversation ? ['--resume', call.conversation.id] : []),
        ],
        // A background task keeps the process alive after its result. Safe mode turns off hooks and plugins, which can write.
        env: {
          CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
          ...(readOnly ? { CLAUDE_CODE_SAFE_MODE: '1' } : {}),
        },
        input: verbatimMessage(call.prompt),
      };
      return streamCall(call, hooks, launch, claudeReader(call, hooks));
    },
  };
}

/**
 * In a plain prompt, an `@path` attaches that file and a leading slash runs a command. CLAUDE_CODE_DISABLE_ATTACHMENTS
 * would stop the first, but also the list of skills, nested CLAUDE.md files and rules for paths.
 */
function verbatimMessage(prompt: string): string {
  return `${JSON.stringify({ type: 'user', message: { role: 'user', content: prompt }, client_composed: true })}\n`;
}

function settingsFlags({ cwd }: AgentCall, { sandbox, allow_writes = [] }: AgentOptions): string[] {
  const settings = {
    ...(sandbox ? { sandbox: SANDBOX } : {}),
    ...(allow_writes.length > 0 ? { hooks: approvalHooks(cwd, allow_writes) } : {}),
  };
  return Object.keys(settings).length > 0 ? ['--settings', JSON.stringify(settings)] : [];
}

/** The flag takes only a positive amount. */
function budget(usd: number): string {
  return Math.max(usd, 0.000001).toFixed(6);
}

/**
 * The tools are removed, since a user's allow-list outranks a permission mode. The project's settings, which an
 * implementer can edit, are left out. The user's own stay, unlike under `--restricted`, as the login may be in them.
 */
function readerFlags(): string[] {
  return [
    ...['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob'],
    ...['--disallowedTools', 'Bash', ...EDIT_TOOLS, 'mcp__*'],
    ...['--strict-mcp-config', '--setting-sources', 'user'],
  ];
}

function writerFlags(call: AgentCall, servers: McpServer[], { sandbox }: AgentOptions): string[] {
  const writes = ROLE_ACCESS[call.role] === 'write';
  const tools = givenTools(call);
  const mcpServers = Object.fromEntries(tools.map(({ name, command, args }) => [name, { command, args }]));
  const mcp = [...servers.filter((server) => server.connected), ...tools].map(
    ({ name }) => `mcp__${name.replace(/[^\w-]/g, '_')}`,
  );
  const git = deniedGitCommands(call).flatMap((name) => [
    `Bash(git ${name} *)`,
    `Bash(git -C * ${name})`,
    `Bash(git -C * ${name} *)`,
    `Bash(git -c * ${name} *)`,
  ]);
  return [
    ...['--permission-mode', writes ? 'acceptEdits' : 'dontAsk'],
    ...(tools.length > 0 ? ['--mcp-config', JSON.stringify({ mcpServers })] : []),
    // Outside the sandbox, the shell has the network anyway.
    ...['--allowedTools', 'Bash', 'Skill', ...(sandbox ? [] : WEB_TOOLS), ...mcp],
    ...['--disallowedTools', ...UNATTENDED_DENIED, ...git, ...(writes ? readOnlyRules(call) : EDIT_TOOLS)],
  ];
}

/** `--add-dir` opens a folder for editing too. A rule is a glob, so only plain paths can have one. */
function readOnlyRules({ cwd, writeDirs, readDirs }: AgentCall): string[] {
  return readDirs
    .filter((dir) => ![cwd, ...writeDirs].some((open) => isInside(dir, open) || isInside(open, dir)))
    .filter((dir) => /^\/[\p{L}\p{N}_ ./@+-]+$/u.test(dir))
    .map((dir) => `Edit(/${dir}/**)`);
}

/** Lines such as `name: npx server - ✓ Connected`. In a folder that the user has not trusted, none is connected. */
function readMcpList(stdout: string): McpServer[] {
  return [...plain(stdout).matchAll(/^(\S.*?): .* - ([^\w\s]+ .*)$/gmu)].map(([, name = '', status = '']) => ({
    name,
    connected: /^\W*connected\b/i.test(status),
  }));
}

async function login(probe: Probe): Promise<Login> {
  const status = parseJson((await probe(['auth', 'status'])).stdout);
  if (!isRecord(status) || typeof status.loggedIn !== 'boolean') return NO_ANSWER;
  if (!status.loggedIn) return { state: 'no', detail: 'by `claude auth status`' };
  return { state: 'yes', detail: String(status.apiKeySource ?? status.authMethod ?? 'by `claude auth status`') };
}
