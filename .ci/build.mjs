// Bundles the CLI. `node .ci/build.mjs [OUT_DIR]`; the default is dist/.
import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(root, process.argv[2] ?? 'dist');
const bins = join(root, 'src/cli/bin');

// Under `npm install -g <git URL>`, npm runs this without having installed the build's own tools.
if (!existsSync(join(root, 'node_modules/esbuild'))) {
  execSync('npm ci --global=false --prefix . --include=dev --ignore-scripts', { cwd: root, stdio: 'inherit' });
}
const { build } = await import('esbuild');

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: readdirSync(bins).map((name) => join(bins, name)),
  outdir,
  absWorkingDir: root,
  bundle: true,
  // Each lazy import becomes its own chunk, so `--help` loads none of the heavy libraries.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  // It finds its own files at run time, and is the package's one dependency.
  external: ['playwright-core'],
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  // CommonJS libraries call require(), which an ES module lacks.
  banner: {
    js: "import{createRequire as __require_for}from'node:module';const require=__require_for(import.meta.url);",
  },
  logLevel: 'warning',
});

// The parsers for test files are WebAssembly, which is read when needed and so cannot be bundled.
const grammars = join(outdir, 'grammars');
mkdirSync(grammars);
const modules = JSON.parse(readFileSync(join(root, 'src/gates/integrity/tests/wasm.json'), 'utf8'));
for (const [name, module] of Object.entries(modules)) {
  const [from] = module.match(/^(@[^/]+\/)?[^/]+/);
  const packed = gzipSync(readFileSync(join(root, 'node_modules', module)), { level: 4 });
  writeFileSync(join(grammars, `${name}.wasm.gz`), packed);
  copyFileSync(join(root, 'node_modules', from, 'LICENSE'), join(grammars, `LICENSE-${from.split('/').pop()}`));
}
