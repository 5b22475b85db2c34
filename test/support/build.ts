import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { KillTrials } from './kill.ts';
import { TWO_ISOLATED } from './kill-phase.ts';
import { writeFiles } from './scratch.ts';

/**
 * Builds the CLI into a folder of this test run's own, so that a rebuild of dist/ cannot disturb it.
 * TEST_BUILD is the bundle as it ships. TEST_PRECOMPILED holds the same two commands, which start sooner.
 */
export default async function setup() {
  const out = resolve('node_modules/.cache', `test-build-${process.pid}`);
  execFileSync(process.execPath, ['.ci/build.mjs', out], { stdio: 'inherit' });
  process.env.TEST_BUILD = out;
  process.env.TEST_PRECOMPILED = join(out, 'precompiled');
  await precompile(out, process.env.TEST_PRECOMPILED);
  return () => rmSync(out, { recursive: true, force: true });
}

/** Makes what precompiled.cjs needs. */
async function precompile(built: string, folder: string) {
  const { outputFiles } = await build({
    stdin: {
      contents: "command === 'work-phase.js' ? import('./work-phase.js') : import('./phase-run.js');",
      resolveDir: built,
    },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    minifyWhitespace: true,
    plugins: [importByRequire],
    define: { 'import.meta.url': 'bundleUrl' },
    write: false,
    logLevel: 'error',
  });
  const body = outputFiles[0].text;
  writeFiles(folder, {
    'package.json': '{ "type": "commonjs" }\n',
    'phase-run.js': readFileSync('test/support/precompiled.cjs'),
    'work-phase.js': readFileSync('test/support/precompiled.cjs'),
    'script.txt': Buffer.from(`(function (require, bundleUrl, command) { 'use strict';${body}\n})`, 'utf16le'),
  });
  // The cache holds the functions that this run calls. If it fails, so does isolate/kill.test.ts; the others go on.
  await KillTrials.prepare(TWO_ISOLATED).then((trials) => trials.close(), console.error);
}

/** A cached script cannot call import(), so a lazy import of a package or of one of Node's modules becomes a require(). */
const importByRequire: Plugin = {
  name: 'import-by-require',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[\w@]/ }, ({ kind, path }) =>
      kind === 'dynamic-import' ? { path, namespace: 'lazy' } : { external: true },
    );
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({ contents: `module.exports = require('${path}');` }));
  },
};
