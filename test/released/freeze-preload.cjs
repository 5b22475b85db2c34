// Loaded into a release while its states are made. It sets the clock back, so that every stored time is in the past,
// and sends SIGKILL just before or after the journal line that matches KILL_BEFORE or KILL_AFTER.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { basename } = require('node:path');

const { CLOCK_OFFSET_MS, KILL_BEFORE, KILL_AFTER } = process.env;

if (basename(process.argv[1] ?? '') === 'phase-run.js') {
  const realNow = Date.now;
  Date.now = () => realNow() + Number(CLOCK_OFFSET_MS);
  globalThis.Date = new Proxy(Date, {
    construct: (Real, args) => new Real(...(args.length > 0 ? args : [Date.now()])),
  });

  const { openSync, writeFileSync } = fs;
  const paths = new Map();
  fs.openSync = (path, ...rest) => {
    const fd = openSync(path, ...rest);
    paths.set(fd, path);
    return fd;
  };
  fs.writeFileSync = (target, data, options) => {
    const isJournal = basename(String(paths.get(target) ?? target)) === 'journal.jsonl';
    const killAt = (pattern) =>
      isJournal && pattern && new RegExp(pattern).test(data) && process.kill(process.pid, 'SIGKILL');
    killAt(KILL_BEFORE);
    writeFileSync(target, data, options);
    killAt(KILL_AFTER);
  };
  syncBuiltinESMExports();
}
