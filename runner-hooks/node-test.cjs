const { resolve } = require('node:path');
const { DID_NOT_LOAD, errorText, openReport } = require('./report.cjs');

module.exports = (dir, stream) => {
  const events = [];
  for (const type of ['enqueue', 'start', 'pass', 'fail', 'stderr', 'diagnostic', 'coverage'])
    stream.on(`test:${type}`, (data) => events.push({ ...data, event: type }));
  const script = process.execArgv.includes('--test') ? undefined : process.argv[1];
  openReport(dir, 'node:test', () => ({ ...read(events), script }));
};

function read(events) {
  const tests = [];
  const titles = [];
  const stderr = new Map();
  let unfinished = 0;
  let incomplete;
  for (const { event, name, nesting, file, details, skip, todo, message, summary } of events) {
    // A file is reported as a test of its own when it has no tests, or fails outside them.
    const isFile = nesting === 0 && file && name && resolve(name) === resolve(file);
    if (event === 'enqueue' && !isFile) unfinished++;
    if (event === 'start') titles.splice(nesting, titles.length, name);
    if (event === 'stderr') stderr.set(resolve(file), (stderr.get(resolve(file)) ?? '') + message);
    if (event === 'diagnostic' && /^(Error|Warning): .*(asynchronous activity|uncaught)/is.test(message))
      incomplete = 'node:test caught an error outside any test';
    if (event === 'coverage' && Object.values(summary?.thresholds ?? {}).some(Boolean))
      incomplete = 'node:test also has a coverage threshold';
    if (event !== 'pass' && event !== 'fail') continue;

    const error = details?.error;
    if (isFile) {
      if (event === 'pass') continue;
      if (error?.signal || error?.failureType === 'testTimeoutFailure' || tests.some((test) => test.file === file))
        incomplete = 'a test file crashed or timed out';
      tests.push({ file, name: DID_NOT_LOAD, status: 'failed', message: stderr.get(file) ?? errorText(error) });
      continue;
    }
    unfinished--;
    const status = skip || todo ? 'skipped' : event === 'pass' ? 'passed' : 'failed';
    if (details?.type === 'suite' && (status !== 'failed' || error?.failureType === 'subtestsFailed')) continue;
    const failure = status === 'failed' ? errorText(error?.cause ?? error) : undefined;
    const own = details?.type === 'suite' ? [name, '(hooks)'] : [name];
    tests.push({ file, name: [...titles.slice(0, nesting), ...own].join(' > '), status, message: failure });
  }
  return { tests, incomplete: incomplete ?? (unfinished > 0 ? 'a test file ended before its tests did' : undefined) };
}
