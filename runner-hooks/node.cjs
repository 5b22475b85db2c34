// Preloaded into each Node process of a check. It only listens: no flag, reporter or output of a runner changes.
const { realpathSync } = require('node:fs');
const { basename } = require('node:path');
const { Readable } = require('node:stream');

module.exports = (dir) => {
  // A runner that a test starts does not count. Newer Nodes hand this preload on as a flag, after it has left the
  // environment, and cargo sets CARGO_MANIFEST_DIR for its test programs.
  const nested = !process.env.NODE_OPTIONS?.includes(`${basename(dir)}/preload.cjs`) || process.env.CARGO_MANIFEST_DIR;
  if (nested || !require('node:worker_threads').isMainThread) return;
  try {
    const named = /vitest|jest|mocha|react-scripts/.test(process.argv[1]);
    const script = named && !process.execArgv.includes('--test') ? realpathSync(process.argv[1]) : '';
    const [, folder, name] = /^(.*\/node_modules\/(vitest|jest|jest-cli|react-scripts|mocha))\//.exec(script) ?? [];
    if (name === 'vitest') require('./vitest.cjs')(dir, folder);
    else if (name === 'mocha') require('./mocha.cjs')(dir, folder);
    else if (name) require('./jest.cjs')(dir);
    else awaitNodeTest(dir);
  } catch {
    // With a runner that cannot be hooked, the exit code decides.
  }
};

/** node:test does not export its stream of events. It shows itself when its first reporter subscribes. */
function awaitNodeTest(dir) {
  const { on } = Readable.prototype;
  Readable.prototype.on = function (...args) {
    if (this.constructor?.name === 'TestsStream') {
      Readable.prototype.on = on;
      try {
        require('./node-test.cjs')(dir, this);
      } catch {
        // As above.
      }
    }
    return on.apply(this, args);
  };
}
