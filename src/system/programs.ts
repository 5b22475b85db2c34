import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import type { Env } from './process/spec.ts';

/** The absolute path of a program, by its name on PATH or by its own path; null if it cannot be run. */
export function findProgram(name: string, env: Env = {}): string | null {
  const folders =
    basename(name) === name ? (env.PATH ?? process.env.PATH ?? '').split(delimiter).filter(Boolean) : ['.'];
  const endings = process.platform === 'win32' ? [...(process.env.PATHEXT ?? '.EXE;.CMD').split(';'), ''] : [''];
  return folders.flatMap((folder) => endings.map((ending) => resolve(folder, name + ending))).find(canRun) ?? null;
}

function canRun(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
