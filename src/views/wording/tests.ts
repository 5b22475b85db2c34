import type { CheckResult } from '../../model/records.ts';
import { oneLine, unique } from '../../system/text.ts';
import { count, indent } from '../format.ts';
import { type Message, section } from './passage.ts';

const LISTED = 30;

/** What a failed baseline means for the work: which tests are charged to nobody, or why none can be. */
export function baselineLines(checks: CheckResult[]): string[] {
  return checks
    .filter(({ ok }) => !ok)
    .flatMap(({ command, tests }) => {
      const name = oneLine(command, 100);
      if (!tests?.failed.length)
        return [
          `${name} does not say which tests failed, so --allow-red cannot excuse them: every attempt fails until it passes.`,
        ];
      const but = tests.incomplete
        ? ` More may be failing: ${oneLine(tests.incomplete)}. So only its exit code counts.`
        : '';
      return [`${name}: ${count(tests.failed.length, 'test')} failed.${but}`, ...testLines(tests.failed)];
    });
}

/** The flaky tests of these checks, or the command where it named none. */
export function flakyLines(checks: CheckResult[]): string[] {
  const ids = checks.flatMap(({ command, flaky }) => (flaky?.length === 0 ? command : (flaky ?? [])));
  return testLines(unique(ids), '');
}

export function flakySection(checks: CheckResult[]): Message[] {
  return section('warn', 'Flaky (failed, then passed on the same files)', flakyLines(checks));
}

function testLines(ids: string[], by = '  '): string[] {
  const more = ids.length > LISTED ? [`… and ${ids.length - LISTED} more`] : [];
  return indent([...ids.slice(0, LISTED).map((id) => oneLine(id, 300)), ...more], by);
}
