import { readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import type { CheckResult } from '../../model/records.ts';

const SPEC =
  /(^|\/)(e2e|end-to-end|playwright|cypress)\/.*[._](spec|test|cy)\.\w+$|[._-](e2e|cy)([._-](spec|test))?\.\w+$/;
const RUNS_ALL = /\b(playwright test|cypress run)\s*($|&&|--)/m;
const LOG_BYTES = 8 * 2 ** 20;

/** The end-to-end specs among these paths that a passing check ran, going by its command and its output. */
export function specsThatRan(paths: string[], checks: CheckResult[]): string[] {
  const specs = paths.filter((path) => SPEC.test(path));
  if (specs.length === 0) return [];
  const said = checks
    .filter((check) => check.ok)
    .map(({ command, log }) => `${command}\n${statSync(log).size <= LOG_BYTES ? readFileSync(log, 'utf8') : ''}`);
  return specs.filter((path) => said.some((text) => text.includes(posix.basename(path)) || RUNS_ALL.test(text)));
}
