const Module = require('node:module');
const { DID_NOT_LOAD, openReport } = require('./report.cjs');

/** Jest's exports are read-only, so its own modules are handed copies in which two functions also take notes. */
module.exports = (dir) => {
  const files = [];
  let outcome;
  const wrappers = {
    '@jest/core': ({ runCLI }) => ({
      async runCLI(...args) {
        openReport(dir, 'jest', () => read(files, outcome));
        outcome = await runCLI(...args);
        return outcome;
      },
    }),
    '@jest/test-result': ({ addResult }) => ({
      addResult(all, file) {
        files.push(file);
        return addResult(all, file);
      },
    }),
  };
  const load = Module._load;
  Module._load = function (request, ...rest) {
    const real = load.call(this, request, ...rest);
    return Object.hasOwn(wrappers, request) ? { __esModule: true, ...real, ...wrappers[request](real) } : real;
  };
};

function read(files, outcome) {
  const tests = files.flatMap(({ testFilePath: file, testResults, testExecError, failureMessage }) => {
    const own = testResults.map(({ ancestorTitles, title, status, failureMessages }) => ({
      file,
      name: [...ancestorTitles, title].join(' > '),
      status: /^(passed|failed)$/.test(status) ? status : 'skipped',
      message: status === 'failed' ? failureMessages.join('\n') : undefined,
    }));
    const name = own.length === 0 ? DID_NOT_LOAD : '(hooks)';
    return testExecError ? [...own, { file, name, status: 'failed', message: failureMessage ?? undefined }] : own;
  });
  if (!outcome) return { tests, incomplete: 'jest stopped early' };
  const { globalConfig: config, results } = outcome;
  let incomplete;
  if (config.collectCoverage && config.coverageThreshold) incomplete = 'jest also has a coverage threshold';
  if (results.wasInterrupted || results.runExecError || config.bail) incomplete = 'jest stopped early';
  return { tests, incomplete, selective: config.onlyChanged || config.onlyFailures || config.findRelatedTests };
}
