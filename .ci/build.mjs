// Bundles the CLI. `node .ci/build.mjs [OUT_DIR]`; the default is dist/.
import { execFileSync, execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(root, process.argv[2] ?? 'dist');
const bins = join(root, 'src/cli/bin');

// Under `npm install -g <git URL>`, npm runs this without having installed the build's own tools.
if (!existsSync(join(root, 'node_modules/esbuild'))) {
  execSync('npm ci --global=false --prefix . --include=dev --ignore-scripts', { cwd: root, stdio: 'inherit' });
}
const { build, transform } = await import('esbuild');

rmSync(outdir, { recursive: true, force: true });
const common = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };
const minify = { minifyWhitespace: true, minifySyntax: true };
const viewer = await transform(readFileSync(join(root, 'src/views/web/client.js'), 'utf8'), {
  minify: true,
  format: 'iife',
});
// Commander loads node:child_process, and with it all of the network code, for a feature that this CLI does not use.
const withoutSubprocesses = {
  name: 'commander-without-subprocesses',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path: 'unused', namespace: 'empty' } : undefined,
    );
    onLoad({ filter: /^unused$/, namespace: 'empty' }, () => ({ contents: 'module.exports = {};' }));
  },
};
const { outputFiles, metafile } = await build({
  ...common,
  ...minify,
  entryPoints: readdirSync(bins).map((name) => join(bins, name)),
  outdir,
  // Each lazy import becomes its own chunk, so `--help` loads none of the heavy libraries.
  splitting: true,
  entryNames: 'chunks/[name]-[hash]',
  chunkNames: 'chunks/[name]-[hash]',
  // It finds its own files at run time, and is the package's one dependency.
  external: ['playwright-core'],
  // Its default entry is UMD, whose imports a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  plugins: [withoutSubprocesses],
  define: { VIEWER_SCRIPT: JSON.stringify(viewer.code) },
  format: 'esm',
  write: false,
  metafile: true,
});

// esbuild splits only ES modules, and src/cli/launch.ts can keep bytecode only for CommonJS.
mkdirSync(join(outdir, 'chunks'), { recursive: true });
writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
await Promise.all(
  outputFiles.map(async ({ path, text }) => {
    const { code } = await transform(text.replace(/^#!.*/, ''), {
      ...minify,
      format: 'cjs',
      target: 'node20',
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': '__fileUrl' },
    });
    const url = code.includes('__fileUrl') ? "const __fileUrl=require('node:url').pathToFileURL(__filename).href;" : '';
    // esbuild turns import() into require() even where a library has a variable of that name.
    const script = code.replaceAll('()=>__toESM(require(', '()=>__toESM(__requireLazily(');
    writeFileSync(path, `'use strict';const __requireLazily=require;${url}${script}`);
  }),
);
for (const [chunk, { entryPoint }] of Object.entries(metafile.outputs)) {
  if (!entryPoint?.startsWith('src/cli/bin/')) continue;
  const bin = join(outdir, basename(entryPoint, '.ts'));
  await build({
    ...common,
    entryPoints: ['src/cli/launch.ts'],
    outfile: `${bin}.js`,
    format: 'cjs',
    define: { ENTRY: JSON.stringify(`chunks/${basename(chunk)}`) },
    banner: { js: '#!/usr/bin/env node' },
  });
  if (bin.endsWith('watchdog')) continue;
  writeFileSync(`${bin}.help.txt`, execFileSync(process.execPath, [`${bin}.js`, '--help']));
}
rmSync(join(outdir, 'cache'), { recursive: true, force: true });

// A bundled library's licence must travel with it.
const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
const notices = [...libraries].sort().map((library) => {
  const folder = join(root, library);
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
});
writeFileSync(join(outdir, 'LICENSES.txt'), notices.join(`\n${'-'.repeat(80)}\n\n`));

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
