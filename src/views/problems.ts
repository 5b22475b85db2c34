import { isAbsolute, relative, sep } from 'node:path';
import type { Findings, Problem } from '../model/problem.ts';
import type { LeftOut } from '../model/unit.ts';
import { oneLine, plain } from '../system/text.ts';
import { count } from './format.ts';
import { leftOutLines } from './wording/left-out.ts';

export interface Lint extends Findings {
  files: string[];
  leftOut: LeftOut[];
}

/** `file:line:col: error: cause`, and the hint below it. It has no final newline. */
export function problemText(problem: Problem, level: 'error' | 'warning', cwd: string): string {
  const place = placeOf(problem, cwd);
  const lines = [`${place ? `${place}: ` : ''}${level}: ${hanging(problem.message, '  ')}`];
  if (problem.hint) lines.push(`  hint: ${hanging(problem.hint, '        ')}`);
  return lines.join('\n');
}

/** The same on one line, with no level. */
export function problemLine(problem: Problem, cwd: string): string {
  const cause = [placeOf(problem, cwd), oneLine(problem.message, 1000)].filter(Boolean).join(': ');
  return problem.hint ? `${cause} (${oneLine(problem.hint, 1000)})` : cause;
}

function placeOf({ file, line, column }: Problem, cwd: string): string {
  if (!file) return '';
  const near = isAbsolute(file) ? relative(cwd, file) || '.' : file;
  const path = near.split(sep)[0] === '..' && file.length < near.length ? file : near;
  return [oneLine(path, 4096), line, line && column].filter(Boolean).join(':');
}

function hanging(text: string, by: string): string {
  return plain(text).trim().replaceAll('\n', `\n${by}`);
}

export function checkText({ files, errors, warnings, leftOut }: Lint, cwd: string): string {
  const lines = [
    ...errors.map((problem) => problemText(problem, 'error', cwd).trimEnd()),
    ...warnings.map((problem) => problemText(problem, 'warning', cwd).trimEnd()),
    ...leftOutLines(leftOut, cwd),
    `${errors.length > 0 ? '✗' : '✓'} Checked ${count(files.length, 'file')}: ${count(errors.length, 'error')}, ${count(warnings.length, 'warning')}.`,
  ];
  return `${lines.join('\n')}\n`;
}
