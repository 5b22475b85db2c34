import { readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import { collecting, errorCode, errorMessage, UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import { decode, readPlanBytes } from '../document.ts';
import { proseLines } from '../lines.ts';

const SPRINT_HEADING = /^\W*#{1,4}\s+\W*sprint\s+\d+\./i;

/** Every phase file of a workspace, as absolute paths by phase number, in order of number. */
export function findPhases(workspaceRoot: string): Map<number, string[]> {
  const phases = new Map<number, string[]>();
  for (const file of filesInPhases(workspaceRoot)) {
    const n = phaseNumberOf(file);
    if (n !== null && statSync(file, { throwIfNoEntry: false })?.isFile()) {
      phases.set(n, [...(phases.get(n) ?? []), file]);
    }
  }
  return new Map([...phases].sort(([a], [b]) => a - b));
}

/** The files in docs/phases that no run finds. A README or an index is no phase, unless it has sprints. */
export function unnumberedFiles(workspaceRoot: string): Problem[] {
  const next = Math.max(0, ...findPhases(workspaceRoot).keys()) + 1;
  return filesInPhases(workspaceRoot)
    .filter(
      (file) => phaseNumberOf(file) === null && (!/^(?:readme|index)\./i.test(basename(file)) || hasSprints(file)),
    )
    .map((file) => ({
      file,
      message: 'This file has no phase number in its name, so it is not run.',
      hint: `If it is a phase, name it Phase-${next}-${basename(file).replace(/^(?:phase)?[\d\s._-]*(?=.+\.)/i, '')}.`,
    }));
}

function filesInPhases(workspaceRoot: string): string[] {
  return entriesOf(resolve(workspaceRoot), /^docs$/i)
    .flatMap((docs) => entriesOf(docs, /^phases$/i))
    .flatMap((folder) => entriesOf(folder, /\.md$/i));
}

export function findPhaseFile(workspaceRoot: string, n: number): string {
  const phases = findPhases(workspaceRoot);
  const files = phases.get(n) ?? [];
  if (files.length > 1) {
    const names = files.map((file) => relativePath(workspaceRoot, file)).join(' and ');
    throw new UserError('plan', {
      message: `Phase ${n} has ${files.length} files: ${names}.`,
      hint: 'Keep one, and rename or move the rest.',
    });
  }
  if (files[0]) return files[0];
  throw new UserError('plan', [
    {
      message: `There is no file for phase ${n}: expected docs/phases/Phase-${n}-<Name>.md in ${workspaceRoot}.`,
      hint:
        phases.size > 0
          ? `Phases found: ${[...phases.keys()].join(', ')}.`
          : 'No phase files were found. Write one there, or run the command in the folder that holds docs/phases.',
    },
    ...unnumberedFiles(workspaceRoot),
  ]);
}

/** The number in a phase file's name, or null for any other file. */
export function phaseNumberOf(path: string): number | null {
  const digits = /^phase[-_ ]?(\d{1,9})(?:[-_ –—].*)?\.md$/i.exec(basename(path))?.[1];
  return digits === undefined ? null : Number(digits);
}

function entriesOf(folder: string, pattern: RegExp): string[] {
  try {
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    const problem = { file: folder, message: `Cannot list the folder: ${errorMessage(error)}.` };
    throw new UserError('plan', { ...problem, hint: 'Check its permissions.' }, { cause: error });
  }
}

/** Sprints in code fences and comments do not count. Read errors are ignored here, and reported by the reader. */
export function hasSprints(path: string): boolean {
  const text = collecting([], () => decode(readPlanBytes(path), path).text) ?? '';
  return /sprint/i.test(text) && proseLines(text).some((line) => SPRINT_HEADING.test(line.text));
}
