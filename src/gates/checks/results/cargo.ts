import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { DID_NOT_LOAD, type TestResult } from '../../../model/tests.ts';
import { readIfExists } from '../../../system/files.ts';
import { hasFailure, type Report } from './report.ts';

/** What one test program printed. */
interface Target {
  expected: number;
  tests: TestResult[];
  /** What follows the list of results: the output of each failed test. */
  failures?: string;
  ended: boolean;
}

const HEADING = /^ +Running (?:unittests )?(\S+) \((.+)\)$/gm;
const DOC_TEST = /^(.+?) - (.*?) ?\(line \d+\)/;
const RESULT = /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/;
const STATUSES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;

/** One report for each `cargo test` in a check's output. Stable Rust has no other format. */
export function readCargo(output: string, cwd: string): Report[] {
  const text = stripVTControlCharacters(output);
  // Each run says "Finished" before its first test program. One that a test starts says it within a program's output.
  const runs = [''];
  let depth = 0;
  for (const line of text.split('\n')) {
    if (/^running \d+ tests?$/.test(line)) depth++;
    if (line.startsWith('test result: ')) depth--;
    if (depth === 0 && /^ +Finished /.test(line)) runs.push('');
    runs[runs.length - 1] += `${line}\n`;
  }
  return runs.map((run) => readRun(run, cwd)).filter(({ tests }) => tests.length > 0);
}

function readRun(text: string, cwd: string): Report {
  const report: Report = { runner: 'cargo test', tests: [] };
  const targets = readTargets(text);
  // Headings go to stderr and results to stdout, so only their order pairs them.
  const headings = [...text.matchAll(HEADING)];
  // Doc tests come last, in one list or several for each crate, and name their own files.
  const docTests = targets.slice(headings.length).flatMap(({ tests }) => tests);
  const programs = targets
    .slice(0, headings.length)
    .filter(({ tests }) => !tests.some(({ name }) => DOC_TEST.test(name)));
  const paired = programs.length === headings.length && docTests.every(({ name }) => DOC_TEST.test(name));
  targets.forEach(({ tests, failures = '' }, at) => {
    const [, source, program] = (paired && headings[at]) || [];
    const file = source && program ? crateRoot(source, resolve(cwd, program), cwd) : undefined;
    // They finish in any order, and the doc tests of one item differ only by their line.
    tests.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    for (const { name, status } of tests) {
      const message = failures.split(`---- ${name} stdout ----\n`)[1]?.split(/^(?:---- |failures:$)/m)[0];
      const [, docFile, item] = DOC_TEST.exec(name) ?? [];
      const title = docFile ? `${item} (doc test)`.trim() : name.replaceAll('::', ' > ');
      report.tests.push({ name: title, file: docFile ? resolve(cwd, docFile) : file, status, message });
    }
  });

  if (targets.some(({ expected, tests }) => tests.length !== expected) || !paired) {
    report.incomplete = 'cargo did not name every test';
    report.selective = true;
  }
  const failedTargets = text.match(/^error: (doc)?test failed/gm)?.length ?? 0;
  if (targets.some(({ ended }) => !ended) || failedTargets > targets.filter(hasFailure).length)
    report.incomplete = 'a test program crashed';
  const broken = targets.length === 0 ? [...text.matchAll(/^error: could not compile `(.+?)`/gm)] : [];
  for (const crate of new Set(broken.map(([, name]) => name))) {
    const message = text.slice(text.search(/^error/m));
    report.tests.push({ name: DID_NOT_LOAD, file: crate, status: 'failed', message });
    report.incomplete = 'cargo runs no test when a crate does not compile';
  }
  return report;
}

function readTargets(text: string): Target[] {
  const targets: Target[] = [];
  let nested = 0;
  for (const line of text.split('\n')) {
    const target = targets.at(-1);
    const [, count] = /^running (\d+) tests?$/.exec(line) ?? [];
    const [, name, outcome] = RESULT.exec(line) ?? [];
    if (!target || target.ended) {
      if (count) targets.push({ expected: Number(count), tests: [], ended: false });
    } else if (line.startsWith('test result: ')) {
      if (nested > 0) nested--;
      else target.ended = true;
    } else if (count) nested++;
    else if (target.failures !== undefined) target.failures += `${line}\n`;
    else if (nested === 0 && /^(failures|successes):$/.test(line)) target.failures = '';
    else if (nested === 0 && name) target.tests.push({ name, status: STATUSES[outcome as keyof typeof STATUSES] });
  }
  return targets;
}

/** Cargo names a target's source relative to its crate. The compiler's list of inputs also has the crate's folder. */
function crateRoot(source: string, program: string, cwd: string): string {
  const inputs = readIfExists(`${program}.d`)?.toString().split(/\s+/) ?? [];
  const path = inputs.find((input) => `/${input}`.endsWith(`/${source}`));
  return path ? resolve(cwd, path) : `${program.replace(/^.*\/|-[0-9a-f]+$/g, '')}/${source}`;
}
