import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { gitDirectories } from '../../git/repo.ts';
import { readText } from '../../system/encoding.ts';
import { parseJson } from '../../system/json.ts';
import type { Env, ProcessResult } from '../../system/process/spec.ts';
import { unique } from '../../system/text.ts';
import type { Adapter, AgentCall, AgentOptions, BuiltInAgent, McpServer, ToolServer } from '../adapter.ts';
import { checkUp, type Login, NO_ANSWER, type Probe } from '../check-up.ts';
import { givenTools, mayCommit, ROLE_ACCESS } from './access.ts';
import { codexReader } from './codex-events.ts';
import { listMcp, processFailure } from './process.ts';
import { streamCall } from './stream.ts';

/** What acts outside the sandbox, and so could write for a reviewer. */
const UNCONFINED_OFF = [
  ...['hooks', 'plugins', 'apps', 'computer_use', 'browser_use'].map((name) => `features.${name}=false`),
  'notify=[]',
];
/** What waits for a person or a later turn. */
const UNATTENDED_OFF = [
  'tools.experimental_request_user_input.enabled=false',
  'features.sleep_tool=false',
  'features.goals=false',
];
const UNSANDBOXING = ['--dangerously-bypass-approvals-and-sandbox', '--yolo', '--approve-for-me'];

const mcpList = z.array(
  z.object({ name: z.string(), enabled: z.boolean().catch(true), auth_status: z.unknown().optional() }),
);

export const codex: BuiltInAgent = {
  name: 'codex',
  howToLogIn: 'Run `codex login`, or set CODEX_API_KEY.',
  leastVersion: '0.122.0',
  upgrade: 'npm install -g @openai/codex@latest',
  settings: /(^|\/)\.codex\/(config\.toml$|hooks\.json$|rules\/)/,
  reads: { skills: ['.agents/skills', '.codex/skills'] },
  create: codexAdapter,
};

export function codexAdapter({ wrap = [], args = [], sandbox = false }: AgentOptions): Adapter {
  const program = [...wrap, 'codex'];
  const profile = splitFlags(args, ['-p', '--profile']).found;

  async function lookUp(
    cwd: string,
    signal: AbortSignal,
    env?: Env,
    settings: string[] = [],
  ): Promise<{ servers?: McpServer[]; result: ProcessResult }> {
    const result = await listMcp([...program, ...profile], { cwd, signal, env, args: ['--json', ...config(settings)] });
    // The list starts no server, so it cannot show that one is broken.
    const servers = mcpList.safeParse(parseJson(result.stdout)).data?.map(({ name, enabled, auth_status }) => ({
      name,
      connected: enabled && auth_status !== 'not_logged_in',
    }));
    return { servers, result };
  }

  return {
    name: 'codex',
    continues: true,
    reportsCost: false,
    mcpServers: async (cwd, signal, env) => (await lookUp(cwd, signal, env)).servers ?? [],
    checkUp: (cwd) => checkUp(program, cwd, (probe) => login(probe, args)),
    async call(call, hooks) {
      const readOnly = ROLE_ACCESS[call.role] === 'read';
      const { servers, result } = await lookUp(call.cwd, hooks.signal, call.env, readOnly ? UNCONFINED_OFF : []);
      // MCP servers run outside the sandbox, and can only be turned off by name.
      if (readOnly && !servers) {
        const failure = processFailure(result);
        const detail = `Could not list the MCP servers that a reviewer must do without: ${failure.detail}`;
        return { ok: false, failure: { ...failure, detail }, usage: null, conversation: call.conversation };
      }
      const gitDirs = mayCommit(call) ? await gitDirectories(call.cwd) : [];
      const confined = readOnly || sandbox;
      const command = [
        ...program,
        'exec',
        ...userArgs(args, call, confined),
        '--json',
        '--skip-git-repo-check',
        ...config(['approval_policy="never"', ...UNATTENDED_OFF]),
        // A command that one of the user's rules allows is run outside the sandbox.
        ...(confined ? ['--ignore-rules'] : []),
        ...(readOnly ? readerFlags(servers ?? []) : writerFlags([...call.writeDirs, ...gitDirs], servers ?? [])),
        ...givenTools(call).flatMap((tool) => toolFlags(tool, servers ?? [])),
        ...(call.model ? ['--model', call.model] : []),
        // A thread does not remember its flags, and they must come before `resume`.
        ...(call.conversation ? ['resume', call.conversation.id] : []),
        '-',
      ];
      return streamCall(call, hooks, { command }, codexReader(call, hooks));
    },
  };
}

function readerFlags(servers: McpServer[]): string[] {
  const off = servers.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`);
  return ['--sandbox', 'read-only', ...config([...UNCONFINED_OFF, `mcp_servers={${off.join(',')}}`])];
}

/** The sandbox keeps the `.git` of each writable folder read-only, unless it is named too. Without the network, even `listen` is refused. */
function writerFlags(writeDirs: string[], servers: McpServer[]): string[] {
  // A dotted key cannot be quoted.
  const usable = servers.filter(({ name, connected }) => connected && /^[\w-]+$/.test(name));
  return [
    ...['--sandbox', 'workspace-write'],
    ...unique(writeDirs).flatMap((dir) => ['--add-dir', dir]),
    ...config([
      'sandbox_workspace_write.network_access=true',
      ...usable.map(({ name }) => `mcp_servers.${name}.default_tools_approval_mode="approve"`),
    ]),
  ];
}

/** Unless a server is required, the first turn may start without it, and its failure is silent. */
function toolFlags({ name, command, args }: ToolServer, theirs: McpServer[]): string[] {
  // The settings of two servers with one name would be merged.
  const key = theirs.some((server) => server.name === name) ? `phase_run_${name}` : name;
  const settings = { command, args, required: true, startup_timeout_sec: 60, default_tools_approval_mode: 'approve' };
  return config(
    Object.entries(settings).map(([field, value]) => `mcp_servers.${key}.${field}=${JSON.stringify(value)}`),
  );
}

/** Codex refuses a repeated flag, so those that phase-run sets are taken out. */
function userArgs(args: string[], call: AgentCall, confined: boolean): string[] {
  const switches = ['--json', '--skip-git-repo-check', ...(confined ? ['--ignore-rules', ...UNSANDBOXING] : [])];
  const { rest } = splitFlags(args, ['-s', '--sandbox', ...(call.model ? ['-m', '--model'] : [])]);
  return rest.filter((arg) => !switches.includes(arg));
}

/** Separates the named flags, with their values, from the other arguments. */
function splitFlags(args: string[], names: string[]): { found: string[]; rest: string[] } {
  const named = (arg: string, index: number): boolean =>
    names.some(
      (name) => arg === name || args[index - 1] === name || arg.startsWith(name[1] === '-' ? `${name}=` : name),
    );
  return { found: args.filter(named), rest: args.filter((arg, index) => !named(arg, index)) };
}

function config(settings: string[]): string[] {
  return settings.flatMap((setting) => ['-c', setting]);
}

/** `login status` knows only of a stored login: not of a key in the environment, nor of a provider that needs none. */
async function login(probe: Probe, args: string[]): Promise<Login> {
  if (process.env.CODEX_API_KEY) return { state: 'yes', detail: 'CODEX_API_KEY' };
  const { exitCode, stdout, stderr } = await probe(['login', 'status']);
  const said = stdout + stderr;
  if (exitCode === 0 && /^logged in/im.test(said)) return { state: 'yes', detail: 'by `codex login status`' };
  if (!/^not logged in/im.test(said)) return NO_ANSWER;
  const settings = readText(join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'));
  if (/^\s*model_provider\s*=/m.test(settings) || args.some((arg) => /^(?:-p|--profile|--oss)|provider/.test(arg)))
    return { state: 'unknown', detail: 'none is stored, but its provider may need none' };
  if (process.env.OPENAI_API_KEY)
    return { state: 'unknown', detail: 'none is stored, and it may not use OPENAI_API_KEY' };
  return { state: 'no', detail: 'by `codex login status`' };
}
