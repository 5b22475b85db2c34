import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { bundling } from '../.ci/bundling.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Bundles the exports of these source files beside a private build of the CLI, and gives the bundle's URL. */
export async function bundle(sources) {
  const cache = join(root, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const outdir = mkdtempSync(join(cache, 'bench-'));
  process.on('exit', () => rmSync(outdir, { recursive: true, force: true }));
  // The CLI's build puts the grammars where the bundled code looks for them.
  execFileSync(process.execPath, [join(root, '.ci', 'build.mjs'), outdir], { cwd: root, stdio: 'inherit' });
  await build({
    ...bundling,
    stdin: { contents: sources.map((source) => `export * from './${source}';`).join('\n'), resolveDir: root },
    outdir,
    entryNames: 'bench',
    outExtension: { '.js': '.mjs' },
    chunkNames: 'bench-[hash]',
  });
  return pathToFileURL(join(outdir, 'bench.mjs')).href;
}
