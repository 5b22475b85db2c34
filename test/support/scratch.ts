import { accessSync, constants, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export type Files = Record<string, string | Buffer>;

/** How long a test waits for something that should happen at once. Generous, for a busy machine. */
const PATIENCE_MS = 60_000;

const PROGRAMS =
  `git sh bash env cat chmod cp cut dirname basename echo false grep head kill ln ls mkdir mkfifo mv nohup printf
  ps rm sed seq sleep sort tail test touch tr true uname wc`.split(/\s+/);

export function writeFiles(root: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(root, name);
    mkdirSync(dirname(path), { recursive: true });
    // A script is made executable.
    writeFileSync(path, content, { mode: content.toString().startsWith('#!') ? 0o755 : 0o644 });
  }
}

export function findProgram(name: string) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .find((path) => {
      try {
        // An exception for each folder without it would slow down every rig.
        if (!existsSync(path)) return false;
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** An environment with nothing of this machine's. Its PATH is `dir/bin` alone, so no installed agent can be found. */
export function clearedEnv(dir: string): Record<string, string> {
  const [home, bin, tmp] = ['home', 'bin', 'tmp'].map((name) => join(dir, name));
  for (const folder of [home, bin, tmp]) mkdirSync(folder, { recursive: true });
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const name of [...PROGRAMS, 'npm']) {
    const path = findProgram(name);
    if (path) symlinkSync(path, join(bin, name));
  }
  writeFiles(home, {
    '.gitconfig': '[user]\nname = Test User\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n',
    '.npmrc': 'update-notifier=false\naudit=false\nfund=false\noffline=true\n',
  });
  return { HOME: home, PATH: bin, TMPDIR: tmp, LANG: 'C.UTF-8', TZ: 'UTC', GIT_CONFIG_NOSYSTEM: '1' };
}

export function quote(word: string) {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Fails with `explain()` rather than leaving a test to its timeout. */
export function within<T>(promise: Promise<T>, explain: () => string) {
  let timer: NodeJS.Timeout;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`Timed out: ${explain()}`)), PATIENCE_MS).unref();
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** Polls until `probe` gives something truthy, and returns it. */
export async function until<T>(probe: () => T, explain: () => string = () => String(probe)) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = probe();
    if (value) return value as NonNullable<T>;
    if (Date.now() > deadline) throw new Error(`Timed out: ${explain()}`);
    await sleep(25);
  }
}
