import type { Problem } from '../model/problem.ts';
import { count } from './format.ts';
import { problemText } from './problems.ts';

export interface Lint {
  files: string[];
  errors: Problem[];
  warnings: Problem[];
}

export function checkText({ files, errors, warnings }: Lint, cwd: string): string {
  const lines = [
    ...errors.map((problem) => problemText(problem, 'error', cwd).trimEnd()),
    ...warnings.map((problem) => problemText(problem, 'warning', cwd).trimEnd()),
    `${errors.length > 0 ? '✗' : '✓'} Checked ${count(files.length, 'file')}: ${count(errors.length, 'error')}, ${count(warnings.length, 'warning')}.`,
  ];
  return `${lines.join('\n')}\n`;
}
