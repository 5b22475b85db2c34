// Bundles the CLI. `node .ci/build.mjs [OUT_DIR]`; the default is dist/.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { installBuildPackages } from './build-packages.mjs';
import { bundling } from './bundling.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(root, process.argv[2] ?? 'dist');
const bins = join(root, 'src/cli/bin');

// Under `npm install -g <git URL>`, npm runs this without having installed the build's own tools.
if (!existsSync(join(root, 'node_modules/esbuild'))) installBuildPackages();
const { build, transform } = await import('esbuild');

/** iconv-lite's tables for these are half a megabyte that every run would parse. phase-run reads none of them. */
const withoutEastAsianEncodings = {
  name: 'without-east-asian-encodings',
  setup: ({ onLoad }) =>
    onLoad({ filter: /iconv-lite.encodings.dbcs-data\.js$/ }, () => ({ contents: 'module.exports = {};' })),
};

rmSync(outdir, { recursive: true, force: true });
const viewer = await transform(readFileSync(join(root, 'src/views/web/client.js'), 'utf8'), {
  minify: true,
  format: 'iife',
});
const { metafile } = await build({
  ...bundling,
  absWorkingDir: root,
  entryPoints: readdirSync(bins).map((name) => join(bins, name)),
  outdir,
  minify: true,
  plugins: [withoutEastAsianEncodings],
  define: { VIEWER_SCRIPT: JSON.stringify(viewer.code) },
  metafile: true,
  logLevel: 'warning',
});
// A worker bundles this file for Temporal's sandbox when it starts.
const workflows = await transform(readFileSync(join(root, 'src/remote/workflows.ts'), 'utf8'), { loader: 'ts' });
writeFileSync(join(outdir, 'temporal-workflows.js'), workflows.code);
// The tests and benchmarks build into folders that the project's package.json does not cover.
writeFileSync(join(outdir, 'package.json'), '{ "type": "module" }\n');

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
