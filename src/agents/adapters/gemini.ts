import { existsSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { stringify } from 'smol-toml';
import * as z from 'zod';
import { ancestors } from '../../project/folders.ts';
import { readText } from '../../system/encoding.ts';
import { UserError } from '../../system/errors.ts';
import { parseJsonc } from '../../system/json.ts';
import { plain, unique } from '../../system/text.ts';
import type { Adapter, AgentCall, AgentOptions, BuiltInAgent, McpServer } from '../adapter.ts';
import { checkUp, type Login } from '../check-up.ts';
import { withReadableCopies } from '../readable-copies.ts';
import { type Access, deniedGitCommands, givenTools, ROLE_ACCESS } from './access.ts';
import { geminiReader } from './gemini-events.ts';
import { geminiHome, isTrusted, withToolSettings } from './gemini-home.ts';
import { withLiteralPrompt } from './gemini-prompt.ts';
import { listMcp } from './process.ts';
import { type Launch, streamCall } from './stream.ts';

const READ_TOOLS = ['read_file', 'read_many_files', 'glob', 'grep_search', 'list_directory'];
const EDIT_TOOLS = ['write_file', 'replace'];
const UNATTENDED_DENIED = ['ask_user', 'enter_plan_mode', 'exit_plan_mode', 'save_memory'];
const AUTH_VARIABLES = [
  'GOOGLE_GENAI_USE_GCA',
  'GOOGLE_GENAI_USE_VERTEXAI',
  'GOOGLE_GEMINI_BASE_URL',
  'GEMINI_CLI_USE_COMPUTE_ADC',
  'CLOUD_SHELL',
];
const SYSTEM_FOLDERS = ['/etc/gemini-cli', '/Library/Application Support/GeminiCli', 'C:/ProgramData/gemini-cli'];

const authSettings = z.object({ security: z.object({ auth: z.object({ selectedType: z.string() }) }) });

export const gemini: BuiltInAgent = {
  name: 'gemini',
  howToLogIn: 'Run `gemini` once and sign in, or set GEMINI_API_KEY.',
  leastVersion: '0.39.1',
  upgrade: 'npm install -g @google/gemini-cli@latest',
  settings: /(^|\/)\.gemini\/(settings\.json$|policies\/)/,
  reads: { skills: ['.agents/skills', '.gemini/skills'], conventions: ['GEMINI.md'] },
  create: geminiAdapter,
};

export function geminiAdapter(options: AgentOptions): Adapter {
  const program = [...(options.wrap ?? []), 'gemini'];
  return {
    name: 'gemini',
    continues: true,
    reportsCost: false,
    checkUp: (cwd) => checkUp(program, cwd, () => login(cwd)),
    call: (asked, hooks) =>
      withReadableCopies(asked, asked.readDirs.filter(isUnderGit), async (call) => {
        const access = ROLE_ACCESS[call.role];
        const sandboxed = options.sandbox && access !== 'read';
        const launch: Launch = {
          command: [
            ...program,
            ...(options.args ?? []),
            ...['--output-format', 'stream-json', '--skip-trust'],
            ...['--approval-mode', access === 'read' ? 'default' : 'yolo'],
            ...policyPaths(call, access).flatMap((path) => ['--policy', path]),
            ...(access === 'read' ? ['--extensions', 'none', '--allowed-mcp-server-names', 'phase-run-none'] : []),
            ...(sandboxed ? ['--sandbox'] : []),
            ...unique([...call.writeDirs, ...call.readDirs]).flatMap((dir) => [
              '--include-directories',
              withoutComma(call.cwd, dir),
            ]),
            ...(call.model ? ['--model', call.model] : []),
            ...(call.conversation ? ['--resume', call.conversation.id] : []),
          ],
          env: {
            ...(sandboxed ? sandboxEnv() : {}),
            // --skip-trust alone loads none of the project's settings, and the user's trust is in the checkout's path.
            ...(call.checkoutDir && isTrusted(call.checkoutDir) ? { GEMINI_CLI_TRUST_WORKSPACE: 'true' } : {}),
          },
        };
        return withToolSettings(givenTools(call), (env) =>
          withLiteralPrompt(call, (input) =>
            streamCall(call, hooks, { ...launch, input, env: { ...launch.env, ...env } }, geminiReader(call, hooks)),
          ),
        );
      }),
    async mcpServers(cwd, signal, added) {
      // As under --skip-trust, which this command does not take.
      const env = { ...added, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
      const { stdout, stderr } = await listMcp(program, { cwd, signal, env });
      return readMcpList(`${stdout}\n${stderr}`);
    },
  };
}

/** Gemini CLI's file tools read nothing under `.git`, where a run keeps its diffs and logs. */
function isUnderGit(dir: string): boolean {
  return dir.split(/[/\\]/).includes('.git');
}

/** `--policy` takes the place of the user's own policies, so those are named again for the roles with a shell. */
function policyPaths(call: AgentCall, access: Access): string[] {
  const ours = join(call.dir, 'policy.toml');
  writeFileSync(ours, stringify({ rule: rules(access, deniedGitCommands(call)) }));
  const theirs = join(geminiHome(), '.gemini', 'policies');
  return [ours, ...(access !== 'read' && existsSync(theirs) ? [theirs] : [])].map((path) =>
    withoutComma(call.cwd, path),
  );
}

/** No approval mode is read-only, since the model can leave it by way of the plan tools. So the tools are removed. */
function rules(access: Access, deniedGit: string[]): Record<string, unknown>[] {
  if (access === 'read') {
    return [
      { toolName: '*', decision: 'deny', priority: 998 },
      { toolName: READ_TOOLS, decision: 'allow', priority: 999 },
    ];
  }
  const denyShell = { toolName: 'run_shell_command', decision: 'deny', priority: 999 };
  return [
    { toolName: [...UNATTENDED_DENIED, ...(access === 'run' ? EDIT_TOOLS : [])], decision: 'deny', priority: 999 },
    { ...denyShell, commandPrefix: deniedGit.map((name) => `git ${name}`) },
    { ...denyShell, commandRegex: `git -[^;&|]* (?:${deniedGit.join('|')})[ "]` },
  ];
}

/** The CLI splits a path at its commas, and silently ignores a policy file that it cannot find. */
function withoutComma(cwd: string, path: string): string {
  const usable = [path, relative(cwd, path)].find((form) => !form.includes(','));
  if (usable !== undefined) return usable || '.';
  throw new UserError('agent', {
    message: `Gemini CLI cannot be given a path with a comma in it: ${path}`,
    hint: 'Rename the folder, or use another agent.',
  });
}

/** Either variable can turn `--sandbox` off. One that names the user's container program is kept. */
function sandboxEnv(): Record<string, string> {
  const chosen = process.env.GEMINI_SANDBOX?.trim() ?? '';
  return { SANDBOX: '', GEMINI_SANDBOX: /^(?:|0|false)$/i.test(chosen) ? 'true' : chosen };
}

/** Lines such as `✓ name: npx server (stdio) - Connected`. */
function readMcpList(output: string): McpServer[] {
  return [...plain(output).matchAll(/^[^\w\s]+ (.+?)(?: \(from .*?\))?: .* - (\w.*)$/gmu)].map(
    ([, name = '', status]) => ({ name, connected: status === 'Connected' }),
  );
}

/** The CLI has no command for this. A method in its settings beats the environment, and a keychain may hold the secret. */
function login(cwd: string): Login {
  const { env } = process;
  const home = geminiHome();
  const method = [cwd, home]
    .map((folder) => authSettings.safeParse(parseJsonc(readText(join(folder, '.gemini', 'settings.json')))).data)
    .find(Boolean)?.security.auth.selectedType;
  const other = AUTH_VARIABLES.find((name) => env[name]);
  if (env.GEMINI_API_KEY && (method ? method === 'gemini-api-key' : !other))
    return { state: 'yes', detail: 'GEMINI_API_KEY' };
  if (method === 'oauth-personal' && existsSync(join(home, '.gemini', 'oauth_creds.json')))
    return { state: 'yes', detail: 'a stored Google sign-in' };
  if (method ?? other)
    return { state: 'unknown', detail: `it is set up by ${method ?? other}, which only a call can test` };
  const envFiles = [...ancestors(cwd), home].flatMap((folder) => [
    join(folder, '.gemini', '.env'),
    join(folder, '.env'),
  ]);
  const elsewhere =
    envFiles.find((file) => /^(?:export )?\s*(?:GEMINI|GOOGLE)_/m.test(readText(file))) ??
    (env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || SYSTEM_FOLDERS.find((folder) => existsSync(folder)));
  if (elsewhere) return { state: 'unknown', detail: `${elsewhere} may set one up` };
  return { state: 'no', detail: 'no key is set, and its settings name no way to sign in' };
}
