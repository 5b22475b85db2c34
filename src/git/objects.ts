import type { Repo } from './repo.ts';
import { gitBytes } from './run.ts';

export interface GitObject {
  type: string;
  content: Buffer;
}

/** Reads objects named by id or as `tree:path`, in one call. Null for one that does not exist. */
export async function readObjects(repo: Repo, names: string[]): Promise<(GitObject | null)[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.replaceAll('\n', ' ')}\n`).join('');
  const out = await gitBytes(repo.root, ['cat-file', '--batch'], { input });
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
