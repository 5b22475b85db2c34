import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { untrackedEntries } from '../../../git/worktrees/detached.ts';
import { orElse } from '../../../system/errors.ts';
import { relativePath } from '../../../system/files.ts';
import { unique } from '../../../system/text.ts';

/** `hash` is SHA-256 in base64url, as in a Python package's RECORD. */
export type InstalledFile = [changedAt: number, hash: string];

/** By path from the tree's root. */
export type InstalledFiles = Map<string, InstalledFile>;

/** What a check can load or run, and the lists that tell what was installed. Native builds and documents are left out. */
const WATCHED = /\.([cm]?[jt]sx?|json|css|pyi?|pth|sh)$|\/\.?bin\/[^/]+$|\/(RECORD|pyvenv\.cfg)$/;

/** Files that npm, pnpm and Yarn write in `node_modules` at the end of an install. */
export const INSTALL_RECORD =
  /(^|\/)node_modules\/\.(package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)$/;

/** Tools keep caches and generated code in dot-folders, such as `.vite` and `.prisma`. Those named here hold packages. */
const CACHE = /^(\.(?!(bin|pnpm|bun|store)$)|__pycache__$)/;

const FOLDER_NAMES = ['node_modules', '.venv', 'venv'];
const FILES_PER_TURN = 500;

/** The untracked `node_modules` folders and Python environments of a tree. Outside git, only those in the app root. */
export async function dependencyFolders(root: string, appRoot: string, isRepo: boolean): Promise<string[]> {
  const entries = isRepo ? await untrackedEntries(root) : [relativePath(root, appRoot)];
  // Git names only the top of a folder that is wholly untracked, such as a new package.
  const candidates = entries.flatMap((entry) => [entry, ...FOLDER_NAMES.map((name) => posix.join(entry, name))]);
  return unique(candidates).filter((path) =>
    existsSync(join(root, path, posix.basename(path) === 'node_modules' ? '' : 'pyvenv.cfg')),
  );
}

/** The watched files in these folders. As with git's index, only a file whose change time differs from `known` is read. */
export async function readInstalled(root: string, folders: string[], known: InstalledFiles): Promise<InstalledFiles> {
  const files: InstalledFiles = new Map();
  const queue = [...folders];
  for (const folder of queue) {
    for (const entry of orElse(() => readdirSync(`${root}/${folder}`, { withFileTypes: true }), [])) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) {
        if (!CACHE.test(entry.name)) queue.push(path);
      } else if (WATCHED.test(path) || INSTALL_RECORD.test(path)) {
        // A file that vanishes or cannot be read counts as absent.
        const file = orElse(() => readFile(`${root}/${path}`, known.get(path)), null);
        if (file) files.set(path, file);
        // Other jobs and the terminal must go on meanwhile.
        if (files.size % FILES_PER_TURN === 0) await setImmediate();
      }
    }
  }
  return files;
}

function readFile(path: string, known: InstalledFile | undefined): InstalledFile {
  const stats = lstatSync(path);
  if (known?.[0] === stats.ctimeMs) return known;
  const content = stats.isFile() ? readFileSync(path) : readlinkSync(path);
  return [stats.ctimeMs, createHash('sha256').update(content).digest('base64url')];
}
