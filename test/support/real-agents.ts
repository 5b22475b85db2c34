// The real agent CLIs, pinned in test/agent-clis and run with nothing of this machine's environment.
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { findProgram } from '../../src/system/programs.ts';

const PINNED = fileURLToPath(new URL('../agent-clis', import.meta.url));
const CACHE = fileURLToPath(new URL('../../node_modules/.cache', import.meta.url));

/** What phase-run, the CLIs and the scripted commands need. No system folder is on the PATH: it may hold an agent. */
const TOOLS = ['git', 'sh', 'bash', 'env', 'cat', 'ps', 'sleep', 'touch', 'mkdir', 'rm', 'grep', 'sed', 'uname']
  .map((name) => [name, findProgram(name)])
  .filter(([, path]) => path);

/**
 * Installs the CLIs on first use, and gives the folder of their programs. Workers that race each install apart and
 * then rename, so there is no lock to go stale and nobody sees half an installation.
 */
export async function installAgentClis() {
  const lock = createHash('sha256')
    .update(readFileSync(join(PINNED, 'package-lock.json')))
    .digest('hex');
  const folder = join(CACHE, `agent-clis-${lock.slice(0, 12)}`);
  if (!existsSync(folder)) {
    mkdirSync(CACHE, { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(PINNED, file), join(draft, file));
      await execa('npm', ['ci', '--no-audit', '--no-fund', '--prefix', draft], { cwd: draft, stdin: 'ignore' });
      renameSync(draft, folder);
    } catch (error) {
      if (!existsSync(folder)) throw error;
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return join(folder, 'node_modules', '.bin');
}

/** A whole environment, made under `dir`, in which `claude` is the only agent and talks to the model at `url`. */
export async function claudeEnv(dir: string, url: string) {
  const [home, bin, tools, tmp] = ['home', 'bin', 'tools', 'tmp'].map((name) => join(dir, name));
  for (const folder of [home, bin, tools, tmp]) mkdirSync(folder, { recursive: true });
  symlinkSync(join(await installAgentClis(), 'claude'), join(bin, 'claude'));
  for (const [name, path] of [['node', process.execPath], ...TOOLS]) symlinkSync(path, join(tools, name));
  return {
    HOME: home,
    PATH: `${bin}:${tools}`,
    SHELL: join(tools, 'bash'),
    TMPDIR: tmp,
    CLAUDE_CODE_TMPDIR: tmp,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
  };
}
