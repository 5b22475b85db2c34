// The real agent CLIs, pinned in test/agent-clis and run with nothing of this machine's environment.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { installAgentClis } from '../../.ci/agent-clis.mjs';
import { CACHE } from '../../.ci/install.mjs';
import { findProgram } from '../../src/system/programs.ts';
import { startModelServer } from './model-server.ts';
import type { Rig } from './rig.ts';
import { quote, writeFiles } from './scratch.ts';

export type Cli = 'claude' | 'codex' | 'gemini' | 'opencode' | 'copilot';

export { installAgentClis };

/** What phase-run, the CLIs and the scripted commands need. No system folder is on the PATH: it may hold an agent. */
const TOOLS = ['git', 'sh', 'bash', 'env', 'cat', 'ps', 'sleep', 'touch', 'mkdir', 'rm', 'grep', 'sed', 'uname']
  .map((name) => [name, findProgram(name)])
  .filter(([, path]) => path);

/** A whole environment, made under `dir`, in which the given CLIs are the only agents, each with its model's URL. */
export async function agentEnv(dir: string, urls: Partial<Record<Cli, string>>, home = join(dir, 'home')) {
  const [bin, tools, tmp] = ['bin', 'tools', 'tmp'].map((name) => join(dir, name));
  for (const folder of [home, bin, tools, tmp]) mkdirSync(folder, { recursive: true });
  for (const [name, path] of [['node', process.execPath], ...TOOLS]) symlinkSync(path, join(tools, name));
  const env = { HOME: home, PATH: `${bin}:${tools}`, SHELL: join(tools, 'bash'), TMPDIR: tmp };
  for (const [cli, url] of Object.entries(urls)) {
    writeFiles(bin, { [cli]: launcher(cli, join(await installAgentClis(), cli)) });
    Object.assign(env, SETTINGS[cli]({ url, home, tmp }));
  }
  return env;
}

/** The script that starts a CLI. Some take seconds to say their version, so each is asked once in a test run. */
function launcher(cli: string, program: string) {
  // A call is over before optimised code has paid for itself. Gemini passes these flags on when it restarts itself.
  const node = 'node --no-opt --min-semi-space-size=64 --max-semi-space-size=64';
  const start = cli === 'gemini' ? `${node} ${quote(program)}` : quote(program);
  const answer = quote(join(process.env.TEST_BUILD as string, `${cli}.version`));
  return `#!/bin/sh
[ "$*" = --version ] || exec ${start} "$@"
[ -s ${answer} ] || ${start} --version >> ${answer} || exit
exec cat ${answer}
`;
}

export function claudeEnv(dir: string, url: string) {
  return agentEnv(dir, { claude: url });
}

/** Puts the CLIs on a rig's PATH, and gives each one's model server: `const { codex } = await useAgents(rig, 'codex')`. */
export async function useAgents(rig: Rig, ...clis: Cli[]) {
  const models = {};
  for (const cli of clis) {
    models[cli] = await startModelServer({ cli, repo: rig.root });
    onTestFinished(models[cli].close);
  }
  const dir = join(rig.dir, 'agents');
  const env = await agentEnv(dir, Object.fromEntries(clis.map((cli) => [cli, models[cli].url])), rig.env.HOME);
  Object.assign(rig.env, env, { PATH: `${join(dir, 'bin')}:${rig.env.PATH}` });
  return models;
}

/** Each writes a CLI's settings and gives its variables: a dummy key, the scripted model, no telemetry, no updates. */
const SETTINGS = {
  claude: ({ url, tmp }) => ({
    CLAUDE_CODE_TMPDIR: tmp,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
  }),
  codex({ url, home }) {
    const config = [
      'model_provider = "scripted"',
      'check_for_update_on_startup = false',
      'analytics.enabled = false',
      'feedback.enabled = false',
      'otel.metrics_exporter = "none"',
      'features = { plugins = false, apps = false }',
      '[model_providers.scripted]',
      'name = "scripted"',
      `base_url = "${url}/v1"`,
      'env_key = "SCRIPTED_API_KEY"',
      'wire_api = "responses"',
      'request_max_retries = 0',
      'stream_max_retries = 0',
    ];
    writeFiles(home, { '.codex/config.toml': `${config.join('\n')}\n` });
    return { CODEX_HOME: join(home, '.codex'), SCRIPTED_API_KEY: 'dummy-key' };
  },
  gemini({ url, home }) {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    };
    writeFiles(home, { '.gemini/settings.json': JSON.stringify(settings) });
    return { GEMINI_API_KEY: 'dummy-key', GOOGLE_GEMINI_BASE_URL: url, GEMINI_TELEMETRY_ENABLED: 'false' };
  },
  opencode({ url, home }) {
    const cost = { input: 3, output: 15, cache_read: 0.3 };
    const config = {
      autoupdate: false,
      share: 'disabled',
      model: 'mock/m1',
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'dummy-key' },
          models: { m1: { tool_call: true, cost, limit: { context: 200_000, output: 8000 } } },
        },
      },
    };
    // As after its first start: without these, each start loads npm and tries to install the plugin library.
    const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
    writeFiles(join(home, '.config/opencode'), {
      'opencode.json': JSON.stringify(config),
      'package-lock.json': JSON.stringify(lock),
      'node_modules/.keep': '',
      'no-models.json': '{}',
    });
    return {
      // In place of its catalogue of thousands of models, which it would work through at each start.
      OPENCODE_MODELS_PATH: join(home, '.config/opencode/no-models.json'),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
      // OpenCode runs on Bun. As for Gemini, its last compiler tier and parallel garbage collection cost more than they save.
      BUN_JSC_useFTLJIT: '0',
      BUN_JSC_numberOfGCMarkers: '1',
    };
  },
  copilot: ({ url }) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_MODEL: 'm1',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy-key',
    // It unpacks itself on first use, which takes seconds in every new home.
    COPILOT_PKG_CACHE_HOME: join(CACHE, 'copilot'),
  }),
};
