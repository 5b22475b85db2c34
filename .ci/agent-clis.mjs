// The real agent CLIs that the tests drive, as test/agent-clis pins them.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder, install, ROOT } from './install.mjs';

const PINNED = join(ROOT, 'test', 'agent-clis');

/** Installs the CLIs if they are missing, and gives the folder of their programs. */
export async function installAgentClis() {
  const lock = readFileSync(join(PINNED, 'package-lock.json'));
  const name = `agent-clis-${createHash('sha256').update(lock).digest('hex').slice(0, 12)}`;
  const folder = await cachedFolder(name, async (prefix) => {
    for (const file of ['package.json', 'package-lock.json']) cpSync(join(PINNED, file), join(prefix, file));
    const npm = (...args) => install('the agent CLIs', 'npm', [...args, '--prefix', prefix], prefix);
    // The lockfile lacks some of OpenCode's platform packages, which `npm ci` refuses. `install` keeps the pins.
    await npm('install', '--no-audit', '--no-fund', '--ignore-scripts');
    // These two scripts put binaries in place. The others download or compile optional add-ons.
    await npm('rebuild', '@anthropic-ai/claude-code', 'opencode-ai');
  });
  return join(folder, 'node_modules', '.bin');
}
