import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../repo.ts';
import { directGit, directList } from '../run/direct.ts';
import { nulList } from '../run/names.ts';
import { fileSizes, MAX_TEXT_BYTES } from './objects.ts';
import type { Change, TreeEntry } from './work-tree.ts';

const NO_FILE = '000000';

export function listChanges(repo: Repo, from: string, to: string): Promise<Change[]> {
  return repo.answers.about('changes', [from, to], () => diffTree(repo, from, to));
}

async function diffTree(repo: Repo, from: string, to: string): Promise<Change[]> {
  const flags = ['-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none'];
  const fields = await directList(repo.root, ['diff-tree', ...flags, from, to]);
  const changes: Change[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode = '', newMode = '', oldId = '', newId = ''] = (fields[at] as string).slice(1).split(' ');
    const before = entry(oldMode, oldId);
    const after = entry(newMode, newId);
    const status = before && after ? 'modified' : after ? 'added' : 'deleted';
    changes.push({ path: fields[at + 1] as string, status, before, after });
  }
  return changes;
}

/**
 * Writes the patch between two trees to a file, leaving out the `excluded` paths. A very large file gets one line that
 * says so, since git needs many times a file's size in memory to compare it.
 */
export async function writePatch(
  repo: Repo,
  range: [string, string],
  excluded: string[],
  file: string,
  form: 'patch' | 'stat' = 'patch',
): Promise<void> {
  const large = await largeChanges(repo, range, new Set(excluded));
  const leftOut = [...excluded, ...large.map(({ path }) => path)];
  await writeDiff(repo, range, leftOut, file, form === 'stat' ? ['--stat=160'] : ['-p', '-U3']);
  for (const change of large) appendFileSync(file, largeChangeText(change, form));
}

/** Writes what `git diff-tree` prints with the flags of this `format`. */
export async function writeDiff(
  repo: Repo,
  range: [string, string],
  excluded: string[],
  file: string,
  format: string[],
): Promise<void> {
  // Git runs in an empty folder with no index, so an agent's .gitattributes cannot hide a source file by marking it binary.
  const empty = `${file}.empty`;
  mkdirSync(empty, { recursive: true });
  const flags = ['-r', ...format, '-M', '--no-ext-diff', '--no-textconv', '--no-color', '--ignore-submodules=none'];
  const paths = excluded.map((path) => `:(exclude,literal,top)${path}`);
  await directGit(empty, ['diff-tree', ...flags, ...range, '--', ...paths], {
    index: join(empty, 'index'),
    env: { GIT_DIR: repo.gitDir, GIT_WORK_TREE: empty },
    outputFile: file,
  });
  rmSync(empty, { recursive: true });
}

interface LargeChange {
  path: string;
  /** In bytes, before and after. Null on the side where there is no file. */
  sizes: (number | null)[];
}

export async function largeChanges(repo: Repo, range: [string, string], excluded: Set<string>): Promise<LargeChange[]> {
  const changes = (await listChanges(repo, ...range)).filter(({ path }) => !excluded.has(path));
  const ids = changes.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat());
  const sizeOf = new Map((await fileSizes(repo, ids)).map((size, at) => [ids[at], size]));
  return changes
    .map(({ path, before, after }) => ({ path, sizes: [before, after].map((side) => sizeOf.get(side?.id) ?? null) }))
    .filter(({ sizes }) => sizes.some((size) => size !== null && size > MAX_TEXT_BYTES));
}

function largeChangeText({ path, sizes }: LargeChange, form: 'patch' | 'stat'): string {
  const [before, after] = sizes.map((size) => (size === null ? 'no file' : `${size} bytes`));
  const note = `Too large to compare: ${before} before, ${after} after.`;
  const quoted = (name: string): string => (JSON.stringify(name) === `"${name}"` ? name : JSON.stringify(name));
  if (form === 'stat') return ` ${quoted(path)} | ${note}\n`;
  return `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}\n${note}\n`;
}

/** The tree `onto` with these changes made. `index` is a scratch file. */
export async function overlayTree(
  repo: Repo,
  index: string,
  onto: string,
  changes: Pick<Change, 'path' | 'after'>[],
): Promise<string> {
  await directGit(repo.root, ['read-tree', onto], { index });
  const lines = changes
    .toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))
    .map(({ path, after }) => `${after?.mode ?? 0} ${after?.id ?? '0'.repeat(onto.length)}\t${path}`);
  await directGit(repo.root, ['update-index', '-z', '--index-info'], { index, input: nulList(lines) });
  return directGit(repo.root, ['write-tree'], { index });
}

function entry(mode: string, id: string): TreeEntry | null {
  return mode === NO_FILE ? null : { mode, id };
}
