const { DID_NOT_LOAD, errorText, openReport } = require('./report.cjs');

module.exports = (dir, folder) => {
  const { prototype } = require(folder);
  const { loadFilesAsync, run } = prototype;
  const report = { tests: [], incomplete: 'mocha did not finish' };
  let opened = false;
  // Not before: given a Node flag, mocha's first process only starts a second.
  const open = () => {
    if (!opened) openReport(dir, 'mocha', () => report);
    opened = true;
  };

  prototype.loadFilesAsync = function (...args) {
    open();
    let file;
    this.suite.on('pre-require', (_context, path) => {
      file = path;
    });
    const loading = loadFilesAsync.apply(this, args);
    loading.catch((error) => {
      report.tests.push({ file, name: DID_NOT_LOAD, status: 'failed', message: errorText(error) });
      report.incomplete = 'mocha runs no test when a file does not load';
    });
    return loading;
  };

  prototype.run = function (...args) {
    open();
    const runner = run.apply(this, args);
    let cutShort = this.options.bail ? 'mocha stops early under `--bail`' : undefined;
    const note = (status) => (test, error) => {
      if (status === 'failed' && (test.type !== 'test' || error?.uncaught))
        cutShort = 'mocha failed outside a test, and may have left others out';
      const titles = test.type === 'hook' ? [...test.parent.titlePath(), '(hooks)'] : test.titlePath?.();
      const name = titles?.join(' > ') ?? test.title;
      report.tests.push({ file: test.file ?? undefined, name, status, message: error && errorText(error) });
    };
    runner.on('pass', note('passed')).on('fail', note('failed')).on('pending', note('skipped'));
    runner.on('end', () => {
      report.incomplete = cutShort ?? (report.tests.length < runner.total ? 'mocha left tests out' : undefined);
    });
    process.on('uncaughtExceptionMonitor', () => {
      report.incomplete = 'mocha caught an error outside any test';
    });
    return runner;
  };
};
