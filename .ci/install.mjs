// What the installers of setup.mjs share.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CACHE = join(ROOT, 'node_modules', '.cache');

/** The path of a program, given its name on PATH or its absolute path. */
export function findProgram(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(existsSync);
}

/** Runs an installer, and shows its output only if it fails, since several run at once. */
export async function install(what, program, args, cwd = ROOT) {
  console.error(`Installing ${what}: ${program} ${args[0]}`);
  await promisify(execFile)(program, args, { cwd, maxBuffer: 2 ** 28 }).catch(({ message, stdout }) => {
    throw new Error(`Could not install ${what}. ${message}${stdout ?? ''}`);
  });
}

/**
 * The path of a folder in node_modules/.cache, which `fill` makes if it is missing. It is filled under another name and
 * then renamed, so there is no lock to go stale and nobody sees half an installation.
 */
export async function cachedFolder(name, fill) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(`${folder}-`);
  try {
    await fill(join(scratch, name));
    renameSync(join(scratch, name), folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return folder;
}
