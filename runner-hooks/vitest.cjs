const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { DID_NOT_LOAD, errorText, openReport } = require('./report.cjs');

/** A `--reporter` flag would replace the user's reporters, so the run's state is taken from those that are built in. */
module.exports = (dir, folder) => {
  let vitest;
  openReport(dir, 'vitest', () => read(vitest));
  const load = (name) => import(pathToFileURL(join(folder, 'dist', name)).href);
  const listen = async () => {
    const api = await load('node.js');
    const reporters = api.ReportersMap ?? (await load('reporters.js')).ReportersMap;
    for (const { prototype } of Object.values(reporters)) {
      const { onInit } = prototype;
      prototype.onInit = function (instance) {
        vitest = instance;
        return onInit?.call(this, instance);
      };
    }
    // For a run whose reporters are all the user's own.
    const { sort } = api.BaseSequencer.prototype;
    api.BaseSequencer.prototype.sort = function (files) {
      vitest ??= this.ctx;
      return sort.call(this, files);
    };
  };
  // Every other preload must have run first.
  setImmediate(() => listen().catch(() => {}));
};

function read({ state, config }) {
  const tests = [];
  let incomplete;
  const visit = (task, file, titles) => {
    const { state: outcome, errors = [] } = task.result ?? {};
    const message = errors.map((error) => [errorText(error), error.diff].filter(Boolean).join('\n')).join('\n');
    const name = titles.join(' > ');
    if (task.tasks) {
      const own = task.filepath && task.tasks.length === 0 ? DID_NOT_LOAD : [...titles, '(hooks)'].join(' > ');
      if (outcome === 'fail' && message) tests.push({ file, name: own, status: 'failed', message });
      for (const child of task.tasks) visit(child, file, [...titles, child.name]);
    } else if (outcome === 'fail') tests.push({ file, name, status: 'failed', message });
    else if (outcome === 'pass') tests.push({ file, name, status: 'passed' });
    else if (/skip|todo/.test(`${outcome} ${task.mode}`)) tests.push({ file, name, status: 'skipped' });
    else incomplete = 'vitest did not finish every test';
  };
  const files = state.getFiles().sort((a, b) => `${a.projectName}`.localeCompare(`${b.projectName}`));
  for (const file of files) visit(file, file.filepath, []);

  if (config.coverage?.enabled && config.coverage.thresholds) incomplete = 'vitest also has a coverage threshold';
  if (config.bail) incomplete = 'vitest stops early under `bail`';
  if (state.getUnhandledErrors().length > 0) incomplete = 'vitest caught an error outside any test';
  return { tests, incomplete, selective: config.changed || config.related };
}
