// Runs the built CLI from V8's code cache, which saves a third of the CPU of a short run. Node 20 has no such cache
// for ES modules, so build.ts joins the bundle into one script, and copies this file beside it for each command.
// The first run, which build.ts makes, writes the cache.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const v8 = require('node:v8');
const { Script } = require('node:vm');

// Once a V8 flag has changed, Node compiles its own modules from source. So these are loaded first.
for (const name of [
  'assert',
  'child_process',
  'crypto',
  'fs/promises',
  'perf_hooks',
  'tty',
  'worker_threads',
  'zlib',
]) {
  require(`node:${name}`);
}
// A run is over before optimised code has paid for itself.
v8.setFlagsFromString('--no-opt');

const cache = join(__dirname, 'script.cache');
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(readFileSync(join(__dirname, 'script.txt'), 'utf16le'), {
  filename: 'script.txt',
  cachedData,
});
if (!cachedData) {
  // A cache is accepted only under the flags that it was written with.
  v8.setFlagsFromString = () => {};
  process.on('exit', () => writeFileSync(cache, script.createCachedData()));
}
script.runInThisContext()(require, pathToFileURL(join(__dirname, '..', 'phase-run.js')).href, basename(__filename));
