// Loaded into phase-run with NODE_OPTIONS=--require, to break it at a chosen point. See `faultEnv` in kill.ts.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { basename } = require('node:path');

const READING =
  /^(ls-files|ls-tree|diff-tree|for-each-ref|rev-parse|rev-list|check-ignore|cat-file|status|log|var|reflog|merge-base|--get|--get-all)$/;
/** These add only objects that nothing points to yet, so to a rerun they are as good as reads. */
const STORING = /^(write-tree|commit-tree|hash-object)$/;

if (process.env.TEST_FAULT && basename(process.argv[1] ?? '') === 'phase-run.js') {
  const fault = JSON.parse(process.env.TEST_FAULT);
  delete process.env.TEST_FAULT;
  delete process.env.NODE_OPTIONS;
  install(fault);
}

function install({ afterLine, afterType, beforeGit, fullAt, report }) {
  const { openSync, writeFileSync } = fs;
  const { spawn } = childProcess;
  const paths = new Map();
  const counts = { lines: 0, gits: 0, gitsAtLine: [], gitReads: [] };
  const die = () => process.kill(process.pid, 'SIGKILL');
  const note = (facts) => report && writeFileSync(report, `${JSON.stringify(facts)}\n`, { flag: 'a' });
  let full = false;

  fs.openSync = (path, ...rest) => {
    const fd = openSync(path, ...rest);
    paths.set(fd, String(path));
    return fd;
  };

  fs.writeFileSync = (target, data, options) => {
    const path = typeof target === 'number' ? (paths.get(target) ?? '') : String(target);
    const fills = !full && fullAt && path.includes(fullAt.file) && String(data).includes(fullAt.text ?? '');
    if ((full || fills) && data.length > 0) {
      full = true;
      writeFileSync(target, Buffer.from(data).subarray(0, fills ? data.length >> 1 : 0), options);
      throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
    }
    writeFileSync(target, data, options);
    if (basename(path) !== 'journal.jsonl') return;
    counts.gitsAtLine.push(counts.gits);
    if (++counts.lines === afterLine || String(data).includes(`"type":"${afterType}"`)) die();
  };

  // A file of the project that is replaced or removed between two git commands counts as a write by the first.
  const changing =
    (change) =>
    (...args) => {
      const path = String(typeof args[1] === 'string' ? args[1] : args[0]);
      if (counts.gits > 0 && !path.includes('/.git/') && path.startsWith(process.cwd()))
        counts.gitReads[counts.gits - 1] = false;
      return change(...args);
    };
  for (const name of ['rename', 'rm', 'unlink']) {
    fs[`${name}Sync`] = changing(fs[`${name}Sync`]);
    fs.promises[name] = changing(fs.promises[name]);
  }

  const startsGit = (words, env) => {
    if (++counts.gits === beforeGit) die();
    const onScratchIndex =
      Boolean(env?.GIT_INDEX_FILE) &&
      words.some((word) => /^(update-index|read-tree)$/.test(word)) &&
      !words.includes('-u');
    counts.gitReads.push(onScratchIndex || words.some((word) => READING.test(word) || STORING.test(word)));
  };

  childProcess.spawn = (program, args, ...rest) => {
    if (program === 'git') startsGit(args, rest[0]?.env);
    const child = spawn(program, args, ...rest);
    if (Array.isArray(args) && args.includes('phase-run-watchdog')) note({ watchdog: child.pid });
    return child;
  };

  process.on('exit', () => note({ ...counts, peakMb: peakKb() / 1024 }));
  syncBuiltinESMExports();
}

function peakKb() {
  // On Linux, maxRSS also counts the process that this one was forked from.
  if (!fs.existsSync('/proc/self/status')) return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]);
}
