// Installs whatever the tests need and this machine lacks. `npm test` and .ci/run both start with it.
// It runs before node_modules exists, so it and the files that it imports use only Node's own modules.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installAgentClis } from './agent-clis.mjs';
import { install, ROOT } from './install.mjs';
import { installPrograms } from './programs.mjs';
import { temporalCli } from './temporal-cli.mjs';

const failures = await failuresOf(installPrograms(), installPackages());
for (const { message } of failures) console.error(`\n${message}`);
process.exitCode = failures.length > 0 ? 1 : 0;

async function installPackages() {
  if (!hasLockedPackages()) await install('node_modules', 'npm', ['ci', '--include=dev', '--no-audit', '--no-fund']);
  // These are kept in node_modules, which `npm ci` empties.
  const failed = await failuresOf(installAgentClis(), temporalCli());
  if (failed.length > 0) throw new Error(failed.map(({ message }) => message).join('\n\n'));
}

/** npm lists what it has installed in node_modules/.package-lock.json, which it writes last. */
function hasLockedPackages() {
  const [locked, installed] = ['package-lock.json', 'node_modules/.package-lock.json']
    .map((name) => join(ROOT, name))
    .map((file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {}));
  return Object.entries(locked).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

/** Waits for all of them, so that one failure leaves no other installation half done. */
async function failuresOf(...installations) {
  return (await Promise.allSettled(installations)).flatMap(({ reason }) => reason ?? []);
}
