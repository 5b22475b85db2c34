// What the hooks share. A report is one JSON file for one run of a runner: see src/gates/checks/results/report.ts.
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const DID_NOT_LOAD = '(did not load)';

/** Takes the hooks out of the environment, so that a runner which a test starts reports nothing. */
function removeHooks(dir) {
  for (const [name, added] of Object.entries(JSON.parse(readFileSync(join(dir, 'added.json'), 'utf8')))) {
    const rest = process.env[name]?.replaceAll(added, '').replaceAll(added.replace(/^[ :]|[ :]$/, ''), '');
    if (rest) process.env[name] = rest;
    else delete process.env[name];
  }
}

/** Marks the runner as started, and saves what `finish` returns when the process exits. */
function openReport(dir, runner, finish) {
  const file = join(dir, `${Date.now()}-${process.pid}.report`);
  const cached = Object.keys(process.env).some((name) => /^(TURBO_HASH|NX_TASK_HASH|WIREIT_.*)$/.test(name));
  const cwd = process.cwd();
  const save = (read) => {
    try {
      const report = read();
      writeFileSync(file, JSON.stringify({ runner, cwd, ...report, selective: Boolean(cached || report.selective) }));
    } catch {
      // The report stays unfinished, so the exit code decides.
    }
  };
  save(() => ({ tests: [], incomplete: `${runner} did not finish` }));
  process.on('exit', () => save(finish));
  removeHooks(dir);
}

function errorText(error) {
  const { message = error, stack = '' } = error ?? {};
  return String(stack).includes(message) ? String(stack) : `${message}\n${stack}`.trim();
}

module.exports = { DID_NOT_LOAD, errorText, openReport };
