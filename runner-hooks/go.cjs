// Stands in for `go test`, which names the tests that pass only under -v or -json. It runs the real one with -json,
// and prints what that would have printed. Arguments: the reports' folder, NODE_OPTIONS, the real go, and go's own.
const { spawn, spawnSync } = require('node:child_process');
const { constants } = require('node:os');
const { join } = require('node:path');
const { createInterface } = require('node:readline');
const { DID_NOT_LOAD, openReport } = require('./report.cjs');

const [dir, nodeOptions, go, , ...args] = process.argv.slice(2);
const flags = [...args, ...(process.env.GOFLAGS ?? '').split(' ')];
const has = (names) => flags.some((flag) => new RegExp(`^--?(test\\.)?(${names})(=(?!false).*)?$`).test(flag));
const RESULT = /^ *--- (PASS|FAIL|SKIP): /;
const STATUSES = { pass: 'passed', fail: 'failed', skip: 'skipped' };

/** The events of each package that has not been printed yet, in the order that they started. */
const waiting = new Map();
const finished = [];
let buildOutput = '';

process.env.NODE_OPTIONS = nodeOptions;
openReport(dir, 'go test', read);
// These print more than the results of tests.
const untouched = has('bench|fuzz|list|c|n|x|h|help|C');
const child = spawn(go, ['test', ...(untouched || has('json') ? [] : ['-json']), ...args], {
  stdio: ['inherit', untouched ? 'inherit' : 'pipe', 'inherit'],
});
if (child.stdout) createInterface({ input: child.stdout }).on('line', onLine);
child.on('close', (code, signal) => {
  const listed = !namesNoPackage() && !untouched && !has('json');
  if (code === 1 && listed && finished.length > 0) process.stdout.write('FAIL\n');
  process.exitCode = code ?? 128 + constants.signals[signal];
});
process.stdout.on('error', () => child.kill('SIGPIPE'));

function onLine(line) {
  if (has('json')) process.stdout.write(`${line}\n`);
  const print = (stream, text) => has('json') || stream.write(text);
  let event;
  try {
    event = JSON.parse(line);
  } catch {
    print(process.stdout, `${line}\n`);
    // Before Go 1.24, a package that does not build has no events.
    const [, name] = /^FAIL\t(\S+) \[\w+ failed\]/.exec(line) ?? [];
    if (name) finished.push([{ Package: name, Action: 'fail', Output: line }]);
    return;
  }
  if (event.Action === 'build-output') {
    buildOutput += event.Output;
    print(process.stderr, event.Output);
  }
  if (!event.Package) return;
  if (!waiting.has(event.Package)) waiting.set(event.Package, []);
  waiting.get(event.Package).push(event);
  for (const [name, events] of waiting) {
    if (events.at(-1).Test || !STATUSES[events.at(-1).Action]) break;
    waiting.delete(name);
    finished.push(events);
    print(process.stdout, has('v') ? outputOf(events) : quietOutput(events));
  }
}

/** Go then tests the current folder, and shows the output of tests that pass. */
function namesNoPackage() {
  const valued = /^--?(run|skip|count|timeout|tags|p|parallel|cpu|shuffle|vet|mod|\w+(profile|flags)|cover(mode|pkg))$/;
  return args.every((arg, at) => arg.startsWith('-') || valued.test(args[at - 1]));
}

function outputOf(events) {
  return events.map(({ Output = '' }) => Output).join('');
}

/** What a package prints without -v: each failed test above its log, and nothing of the others. */
function quietOutput(events) {
  if (events.at(-1).Action !== 'fail' && !namesNoPackage())
    return events.findLast(({ Output }) => Output)?.Output ?? '';
  const tests = new Map();
  const parts = [];
  for (const { Action, Test, Output } of events) {
    if (Action === 'run') {
      let parent = Test;
      do parent = parent.slice(0, Math.max(0, parent.lastIndexOf('/')));
      while (parent && !tests.has(parent));
      tests.set(Test, { parent, heading: '', parts: [] });
      tests.get(parent)?.parts.push(tests.get(Test));
    }
    const test = tests.get(Test);
    if (!Output || /^=== [A-Z]+ /.test(Output)) continue;
    if (test && RESULT.test(Output)) {
      test.heading = Output.trimStart();
      if (!test.parent) parts.push(test);
    } else (test && Output.startsWith('    ') ? test.parts : parts).push(Output);
  }
  const text = (part) => {
    if (typeof part === 'string') return part;
    if (!part.heading.startsWith('--- FAIL')) return '';
    const whole = part.heading + part.parts.map(text).join('');
    return part.parent ? whole.replace(/^(?=.)/gm, '    ') : whole;
  };
  return parts.map(text).join('');
}

function read() {
  const modules = spawnSync(go, ['list', '-m', '-f', '{{.Path}}\t{{.Dir}}'], { encoding: 'utf8' })
    .stdout.split('\n')
    .map((line) => line.split('\t'))
    .sort(([a], [b]) => b.length - a.length);
  const tests = [];
  let incomplete = waiting.size > 0 ? 'go test did not finish' : undefined;
  for (const events of finished) {
    const { Package, Action } = events.at(-1);
    const [module, folder] = modules.find(([path]) => `${Package}/`.startsWith(`${path}/`)) ?? [];
    const file = folder ? join(folder, Package.slice(module.length)) : Package;
    const logs = new Map();
    for (const { Test, Output = '' } of events)
      if (!/^=== [A-Z]+ /.test(Output)) logs.set(Test, (logs.get(Test) ?? '') + Output);
    const own = events
      .filter((event) => event.Test && STATUSES[event.Action])
      .map(({ Test, Action }) => ({
        file,
        name: Test.replaceAll('/', ' > '),
        status: STATUSES[Action],
        message: Action === 'fail' ? logs.get(Test) : undefined,
      }));
    for (const test of own) tests.push(test);
    if (Action !== 'fail') continue;
    if (!events.some(({ Test }) => Test)) {
      tests.push({ file, name: DID_NOT_LOAD, status: 'failed', message: buildOutput + outputOf(events) });
      incomplete = `${Package} did not build, pass \`go vet\` or start`;
    } else if (!own.some(({ status }) => status === 'failed') || !events.some(({ Output }) => Output === 'FAIL\n'))
      incomplete = `${Package} panicked, timed out or failed outside its tests`;
  }
  return { tests, incomplete: has('failfast') ? '`-failfast` stops the run early' : incomplete };
}
