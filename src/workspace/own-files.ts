import {
  closeSync,
  copyFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  readSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join, posix } from 'node:path';
import { privateFiles } from '../git/files/private-files.ts';
import { untrackedPaths } from '../git/files/queries.ts';
import { openRepo } from '../git/repo.ts';
import { diskPath } from '../git/run/names.ts';
import { checkedOutSubmodules } from './submodules.ts';

const CACHE =
  /(^|\/)(\.cache\/|\.yarn\/(cache|unplugged)\/|vendor\/bundle\/|(\.DS_Store|\.eslintcache|\.stylelintcache)$)|\.(pyc|tsbuildinfo)$/;
/** A folder that holds one of these was filled by a tool, whatever it is called. */
const TOOL_MARKER = /^(.+\/)(CACHEDIR\.TAG|pyvenv\.cfg|composer\/installed\.json|hex_metadata\.config)$/;
const CHUNK_BYTES = 2 ** 16;

/**
 * The untracked files (ignored or not) and private edits of `target` and of its submodules that `source` does not have
 * with the same content. Dependency folders and caches are left out, as a tool can make them again.
 */
export async function filesOnlyIn(source: string, target: string): Promise<string[]> {
  let paths: string[] = [];
  for (const folder of ['', ...(await checkedOutSubmodules(target))]) {
    const root = join(target, folder);
    const unlisted = [...(await untrackedPaths(root)), ...(await privateFiles(await openRepo(root)))];
    paths = paths.concat(unlisted.map((path) => posix.join(folder, path)));
  }
  const toolFolders = paths.flatMap((path) => TOOL_MARKER.exec(path)?.[1] ?? []);
  return paths
    .filter((path) => !CACHE.test(path) && !toolFolders.some((folder) => path.startsWith(folder)))
    .filter((path) => !isSameFile(diskPath(source, path), diskPath(target, path)));
}

/** Copies those of the paths that exist, and returns where the copies are. */
export function saveFiles(root: string, paths: string[], folder: string): string[] {
  return paths.flatMap((path) => {
    const [from, to] = [diskPath(root, path), diskPath(folder, path)];
    const stats = lstatSync(from, { throwIfNoEntry: false });
    if (!stats) return [];
    rmSync(to, { recursive: true, force: true });
    mkdirSync(diskPath(folder, posix.dirname(path)), { recursive: true });
    // cpSync cannot take a name that is not UTF-8.
    if (stats.isFile()) copyFileSync(from, to);
    else if (stats.isSymbolicLink()) symlinkSync(readlinkSync(from, 'buffer'), to);
    else cpSync(join(root, path), join(folder, path), { recursive: true, verbatimSymlinks: true });
    return join(folder, path);
  });
}

function isSameFile(original: Buffer, copy: Buffer): boolean {
  if (!existsSync(original) || !existsSync(copy)) return false;
  const [a, b] = [statSync(original), statSync(copy)];
  // If both have the same inode, the original may be a link to the file that is about to be removed.
  if (!a.isFile() || !b.isFile() || a.size !== b.size || (a.ino === b.ino && a.dev === b.dev)) return false;
  const files = [original, copy].map((path) => ({ fd: openSync(path, 'r'), chunk: Buffer.alloc(CHUNK_BYTES) }));
  try {
    for (let at = 0; at < a.size; at += CHUNK_BYTES) {
      const [left, right] = files.map(({ fd, chunk }) => chunk.subarray(0, readSync(fd, chunk, 0, CHUNK_BYTES, at)));
      if (!left?.equals(right as Buffer)) return false;
    }
    return true;
  } finally {
    for (const { fd } of files) closeSync(fd);
  }
}
