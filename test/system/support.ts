import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { onTestFinished, vi } from 'vitest';
import { bundling } from '../../.ci/bundling.mjs';

/** A folder for one test. A name that ends in a slash is an empty folder. */
export function folderWith(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'phase-run-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 10 }));
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (!name.endsWith('/')) writeFileSync(path, content);
  }
  return root;
}

export function isRunning(pid) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

/** The pids that a script appended to a file, once there are that many. */
export function pidsIn(file, count) {
  const read = () => {
    const pids = readFileSync(file, 'utf8').trim().split('\n').map(Number).filter(Boolean);
    if (pids.length < count) throw new Error(`only ${pids.length} pids`);
    return pids;
  };
  return vi.waitFor(read, { timeout: 30_000, interval: 20 });
}

/** Starts a program that outlives the shell line, in a session of its own, and adds its pid to `pids`. */
export function daemon({ env = 'process.env', stdio = 'ignore', stay = false } = {}) {
  const script = `const c = child_process.spawn("/bin/sleep", ["120"], { detached: true, stdio: "${stdio}", env: ${env} });
    fs.appendFileSync("pids", c.pid + "\\n"); ${stay ? '' : 'c.unref()'}`;
  return `"${process.execPath}" -e '${script}'`;
}

/** Bundles a script as the CLI is bundled, and gives a way to start it and read its lines. */
export async function bundle(source, { watchdog = true } = {}) {
  const outdir = folderWith({
    'package.json': '{"type":"module"}',
    'script.ts': source.replaceAll("'src/", `'${process.cwd()}/src/`),
  });
  await build({
    ...bundling,
    entryPoints: { script: join(outdir, 'script.ts'), ...(watchdog && { watchdog: 'src/cli/bin/watchdog.ts' }) },
    outdir,
  });
  return (cwd) => {
    const child = spawn(process.execPath, [join(outdir, 'script.js')], { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const closed = new Promise((resolve) => child.once('close', resolve));
    return { child, closed, nextLine: async () => (await lines.next()).value };
  };
}
