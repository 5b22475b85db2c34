import { isUtf8 } from 'node:buffer';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bomOf, decodeBytes } from '../../system/encoding.ts';
import type { Repo } from '../repo.ts';
import { directBytes, directGit, directList } from '../run/direct.ts';
import type { TreeEntry } from './work-tree.ts';

export interface GitObject {
  type: string;
  content: Buffer;
}

/** A larger file is not read as text. */
export const MAX_TEXT_BYTES = 4 * 2 ** 20;

// A working file and its blob differ by the filters and line endings that git applies at that path.

const PINS = 'refs/phase-run';

/** Reads objects named by id or as `tree:path`, in one call. Null for one that does not exist. */
export async function readObjects(repo: Repo, names: string[]): Promise<(GitObject | null)[]> {
  if (names.length === 0) return [];
  const out = await catFile(repo, '--batch', names);
  let at = 0;
  return names.map(() => {
    const end = out.indexOf(10, at);
    const header = /^[0-9a-f]+ (\w+) (\d+)$/.exec(out.toString('latin1', at, end));
    at = end + 1;
    if (!header) return null;
    const content = out.subarray(at, at + Number(header[2]));
    at += content.length + 1;
    return { type: header[1] as string, content };
  });
}

/** The size of each file; null for what is missing or is no file. */
export async function fileSizes(repo: Repo, names: string[]): Promise<(number | null)[]> {
  if (names.length === 0) return [];
  const out = await repo.answers.about('sizes', names, () => catFile(repo, '--batch-check', names));
  return out
    .toString('latin1')
    .split('\n', names.length)
    .map((line) => {
      const size = /^[0-9a-f]+ blob (\d+)$/.exec(line)?.[1];
      return size === undefined ? null : Number(size);
    });
}

/** The tree id of each tree or commit; null for one that does not exist. */
export async function treeIds(repo: Repo, names: string[]): Promise<(string | null)[]> {
  const out = await catFile(
    repo,
    '--batch-check',
    names.map((name) => `${name}^{tree}`),
  );
  return out
    .toString('latin1')
    .split('\n', names.length)
    .map((line) => /^([0-9a-f]+) tree \d+$/.exec(line)?.[1] ?? null);
}

/** Null for a file that is missing, binary or huge. */
export async function readTexts(repo: Repo, names: string[]): Promise<(string | null)[]> {
  const sizes = await fileSizes(repo, names);
  const small = names.filter((_, at) => (sizes[at] ?? Infinity) <= MAX_TEXT_BYTES);
  const objects = await readObjects(repo, small);
  const texts = new Map(small.map((name, at) => [name, asText(objects[at]?.content)]));
  return names.map((name) => texts.get(name) ?? null);
}

/** Writes a blob of any size to a file. */
export async function writeBlob(repo: Repo, name: string, file: string): Promise<void> {
  await directBytes(repo.root, ['cat-file', 'blob', name], { outputFile: file });
}

export function listFiles(repo: Repo, tree: string): Promise<string[]> {
  return directList(repo.root, ['ls-tree', '-r', '-z', '--name-only', tree]);
}

/** By content alone: attributes are not asked, and one stray NUL does not turn source into a binary file. */
function asText(bytes: Buffer | undefined): string | null {
  if (!bytes) return null;
  const isUtf16 = bomOf(bytes)?.encoding.startsWith('utf-16');
  return !isUtf16 && bytes.subarray(0, 8000).includes(0) && !isUtf8(bytes) ? null : decodeBytes(bytes);
}

function catFile(repo: Repo, mode: '--batch' | '--batch-check', names: string[]): Promise<Buffer> {
  const input = names.map((name) => `${name.replaceAll('\n', ' ')}\n`).join('');
  return directBytes(repo.root, ['cat-file', mode], { input });
}

/** Stores these bytes as `git add` would at `path`. `dir` is for a scratch file. */
export async function storeFile(repo: Repo, path: string, bytes: Buffer, dir: string): Promise<TreeEntry> {
  const file = join(dir, 'content');
  writeFileSync(file, bytes);
  return { mode: '100644', id: await directGit(repo.root, ['hash-object', '-w', `--path=${path}`, '--', file]) };
}

/** The bytes that a checkout of this entry would write at `path`. */
export function fileBytes(repo: Repo, path: string, { id }: TreeEntry): Promise<Buffer> {
  return directBytes(repo.root, ['cat-file', '--filters', `--path=${path}`, id]);
}

/** Keeps trees from garbage collection, each under its name. */
export async function pin(repo: Repo, trees: Record<string, string>): Promise<void> {
  await updateRefs(
    repo,
    Object.entries(trees).map(([name, tree]) => `update ${PINS}/${name} ${tree}`),
  );
}

/** Removes every pin whose name starts with one of these run ids. */
export async function unpin(repo: Repo, runs: string[]): Promise<void> {
  const refs = (await directGit(repo.root, ['for-each-ref', '--format=%(refname)', PINS])).split('\n');
  await updateRefs(
    repo,
    refs.filter((ref) => runs.includes(ref.split('/')[2] ?? '')).map((ref) => `delete ${ref}`),
  );
}

async function updateRefs(repo: Repo, commands: string[]): Promise<void> {
  const input = commands.map((command) => `${command}\n`).join('');
  if (input) await directGit(repo.root, ['update-ref', '--stdin'], { input });
}
