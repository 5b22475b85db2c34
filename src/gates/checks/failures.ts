import type { CheckResult, Finding } from '../../model/records.ts';
import { newFailures, testList } from '../../model/tests.ts';
import { relativePath } from '../../system/files.ts';
import { explainsFailure, suspectLines } from '../../system/process/excerpt.ts';
import { oneLine, unique } from '../../system/text.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import type { Ownership } from '../ownership.ts';
import { readResults } from './stored.ts';
import { whyNotExcused } from './test-first.ts';

/** A finding for each failed check, charged to the units that its output points at. */
export function checkFindings(results: CheckResult[], input: GateInput, ownership: Ownership): Finding[] {
  return results
    .filter((result) => !result.ok)
    .map((result) => {
      const how = result.timedOut ? 'timed out' : `failed (exit ${result.exitCode ?? 'by a signal'})`;
      const before = input.checks.baseline.find(({ command }) => command === result.command);
      const already = failsAsBefore(result, before) ? ', as it did before this work began' : '';
      const cause = causeOf(result);
      return finding(result.command, {
        check: 'command',
        kind: result.optional ? 'optional-check' : 'check-failed',
        blocking: !result.optional,
        units: culprits(result, input, ownership),
        message: `\`${result.command}\` ${how}${already}${cause ? `: ${cause}` : ''}${whyNotExcused(input, result)}`,
        detail: `${result.excerpt}\n[all output: ${result.log}]`.trim(),
      });
    });
}

function causeOf(result: CheckResult): string {
  const fresh = newFailures(result);
  const { known, tests, excerpt } = result;
  if (!known && (fresh.length === 0 || tests?.incomplete)) return oneLine(headline(excerpt));
  if (fresh.length === 0) return `no test is newly failing, but ${tests?.incomplete}`;
  return `${known ? 'newly failing' : 'failing'}: ${testList(fresh)}`;
}

/** Without results for single tests, that takes every line that tells of a failure to be the same. */
function failsAsBefore(result: CheckResult, before: CheckResult | undefined): boolean {
  if (!before || before.ok || newFailures(result).length > 0) return false;
  return sameWords(failureLines(before.excerpt), failureLines(result.excerpt));
}

function failureLines(excerpt: string): string {
  return excerpt.split('\n').filter(explainsFailure).join('\n') || headline(excerpt);
}

function headline(excerpt: string): string {
  const lines = excerpt.split('\n');
  return lines.find(explainsFailure) ?? lines.at(-1) ?? '';
}

/** Compares without numbers, since timings and counters differ from run to run. */
function sameWords(a: string, b: string): boolean {
  return a.replace(/[\d.]+/g, '') === b.replace(/[\d.]+/g, '');
}

function culprits(result: CheckResult, { work, tree, project }: GateInput, ownership: Ownership): string[] {
  const units = work.map(({ unit }) => unit);
  const printed = pathsIn(suspectLines(result.excerpt).join('\n')).map((path) =>
    relativePath(tree.root, path.startsWith('/') ? path : `${project.appRoot}/${path}`),
  );
  const results = readResults(result.tests);
  const testFiles = newFailures(result).flatMap((id) => results.get(id)?.file ?? []);
  const named = unique([...printed, ...testFiles]).flatMap((path) => ownership.owners(path));
  const askers = units.filter((unit) => unit.checks.some((check) => check.command === result.command));
  // A command that only one unit lists is blamed on that unit, unless units with no checks of their own run it too.
  const sole = askers.length === 1 && (named.length === 0 || units.every((unit) => unit.checks.length > 0));
  const ids = unique([...named, ...(sole ? askers.map((unit) => unit.id) : [])]);
  return ids.length > 0 ? ownership.everyone.filter((id) => ids.includes(id)) : ownership.everyone;
}

function pathsIn(output: string): string[] {
  const words = output.replaceAll('file://', ' ').split(/[\s'"`<>,;:=]+|\(\d/);
  const paths = words.map((word) => word.replace(/^[([]+|[)\].]+$/g, ''));
  return unique(paths.filter((path) => /\.[A-Za-z]\w*$/.test(path)));
}
