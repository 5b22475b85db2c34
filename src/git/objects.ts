import { isUtf8 } from 'node:buffer';
import type { Repo } from './repo.ts';
import { git, gitBytes, gitList } from './run.ts';

export interface GitObject {
  type: string;
  content: Buffer;
}

/** A larger file is not read as text. */
export const MAX_TEXT_BYTES = 4 * 2 ** 20;

/** Reads objects named by id or as `tree:path`, in one call. Null for one that does not exist. */
export async function readObjects(repo: Repo, names: string[]): Promise<(GitObject | null)[]> {
  if (names.length === 0) return [];
  const out = await gitBytes(repo.root, ['cat-file', '--batch', '--buffer'], { input: lines(names) });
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
  const out = await git(repo.root, ['cat-file', '--batch-check', '--buffer'], { input: lines(names) });
  return out.split('\n', names.length).map((line) => {
    const size = /^[0-9a-f]+ blob (\d+)$/.exec(line)?.[1];
    return size === undefined ? null : Number(size);
  });
}

/** Null for a file that is missing, binary or huge. */
export async function readTexts(repo: Repo, names: string[]): Promise<(string | null)[]> {
  const sizes = await fileSizes(repo, names);
  const small = names.filter((_, at) => (sizes[at] ?? Infinity) <= MAX_TEXT_BYTES);
  const objects = await readObjects(repo, small);
  const texts = new Map(small.map((name, at) => [name, asText(objects[at]?.content)]));
  return names.map((name) => texts.get(name) ?? null);
}

export function listFiles(repo: Repo, tree: string): Promise<string[]> {
  return gitList(repo.root, ['ls-tree', '-r', '-z', '--name-only', tree]);
}

/** By content alone: attributes are not asked, and one stray NUL does not turn source into a binary file. */
function asText(bytes: Buffer | undefined): string | null {
  if (!bytes) return null;
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString('utf16le', 2);
  if (bytes.subarray(0, 8000).includes(0) && !isUtf8(bytes)) return null;
  return bytes.toString().replace(/^\ufeff/, '');
}

function lines(names: string[]): string {
  return names.map((name) => `${name.replaceAll('\n', ' ')}\n`).join('');
}
