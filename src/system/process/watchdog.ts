import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { packagePath } from '../package.ts';
import type { ProcessTree } from './process-tree.ts';

// A shell, which needs little memory, waits for the pipe to close. Node starts only if the last whole line still lists a call.
const SCRIPT = `calls='[]'
while IFS= read -r line; do calls=$line; done
[ "$calls" = '[]' ] || printf %s "$calls" | "$1" "$2"`;

let pipe: Socket | null | undefined;

/** Tells the watchdog which process trees to end should this process die. The first call starts it. */
export function tellWatchdog(trees: ProcessTree[]): void {
  if (pipe === undefined) pipe = startWatchdog();
  pipe?.write(`${JSON.stringify(trees)}\n`);
}

function startWatchdog(): Socket | null {
  const program = findWatchdog();
  if (!program || process.platform === 'win32') return null;
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'phase-run-watchdog', process.execPath, program], {
    cwd: '/',
    env: { PATH: '/bin:/usr/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const startAgainLater = (): void => {
    pipe = undefined;
  };
  child.on('error', startAgainLater).on('exit', startAgainLater).unref();
  const input = child.stdin as Socket | undefined;
  return input?.on('error', () => {}).unref() ?? null;
}

/** This code is bundled either beside the watchdog or into a chunk one folder down. */
function findWatchdog(): string | undefined {
  const bundled = ['./watchdog.js', '../watchdog.js'].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  return [...bundled, packagePath('dist', 'watchdog.js')].find((path) => existsSync(path));
}
