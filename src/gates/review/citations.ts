import { closeSync, mkdtempSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Repo } from '../../git/repo.ts';
import { fileSizes, readObjects, writeBlob } from '../../git/snapshots/objects.ts';
import type { WorkTree } from '../../git/snapshots/work-tree.ts';
import { isInside, relativePath } from '../../system/files.ts';

interface Citation {
  path: string;
  line?: number;
}

export interface CitationContext {
  tree: WorkTree;
  appRoot: string;
  baseTree: string;
  /** Whether any check ran, so that `checks` is a valid citation. */
  checksRan: boolean;
}

/** The place that the evidence cites, if it exists now or did at the base. Its path is relative to the tree's root. */
export async function checkCitation(evidence: string, context: CitationContext): Promise<Citation | null> {
  const { tree, appRoot, baseTree } = context;
  const places = citationsIn(evidence)
    .flatMap(({ path, line }) => [appRoot, tree.root].map((root) => ({ path: resolve(root, path), line })))
    .filter(({ path }) => path !== tree.root && path !== appRoot && isInside(tree.root, path))
    .map(({ path, line }) => ({ path: relativePath(tree.root, path), line }));
  const now = places.find((place) => existsNow(resolve(tree.root, place.path), place.line));
  if (now) return now;
  if (context.checksRan && /^\W*checks\b(?![/.]\w)/i.test(evidence)) return { path: '' };
  if (!tree.repo) return null;
  for (const place of places) if (await existedIn(tree.repo, baseTree, place)) return place;
  return null;
}

async function existedIn(repo: Repo, tree: string, { path, line }: Citation): Promise<boolean> {
  const name = `${tree}:${path}`;
  const [size = null] = await fileSizes(repo, [name]);
  if (line === undefined) return size !== null || (await readObjects(repo, [name]))[0] !== null;
  if (size === null) return false;
  const scratch = mkdtempSync(join(tmpdir(), 'phase-run-citation-'));
  try {
    await writeBlob(repo, name, join(scratch, 'file'));
    return hasLine(join(scratch, 'file'), line);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Every file and line that the evidence could be citing. If it gives a line, paths without one are ignored. */
export function citationsIn(evidence: string): Citation[] {
  const text = evidence.slice(0, 2000).replace(/[`*"“”]/g, ' ');
  const withLines = [...text.matchAll(/(?<=\S)(?::L?|#L)(\d+)|,? \(?lines? (\d+)/g)].flatMap((match) => {
    // A name may hold spaces, so try the last word before the line, the last two, and so on.
    const words = text.slice(0, match.index).trim().split(/ +/).slice(-6);
    const line = Number(match[1] ?? match[2]);
    if (!/\.[A-Za-z]|\/|^\W*[A-Z]\w*file$|^\W*[A-Z]+$/.test(words.at(-1) ?? '') && words.length > 1) return [];
    return words.flatMap((_, from) => spellings(words.slice(-1 - from).join(' ')).map((path) => ({ path, line })));
  });
  if (withLines.length > 0) return withLines;
  const words = text.trim().split(/\s+/);
  const leading = words.slice(0, 6).map((_, to) => words.slice(0, to + 1).join(' '));
  return [...leading, ...words.filter((word) => /\w[./]\w|\w\/$/.test(word))]
    .flatMap(spellings)
    .map((path) => ({ path }));
}

/** As written, and without the punctuation of a sentence around it. */
function spellings(path: string): string[] {
  return [...new Set([path, path.replace(/^[(['<]+|[)\]'>.,;:]+$/g, '')])].filter(Boolean);
}

function existsNow(path: string, line: number | undefined): boolean {
  try {
    const stats = statSync(path);
    return line === undefined || (stats.isFile() && hasLine(path, line));
  } catch {
    return false;
  }
}

/** Reads in chunks, as the file may be of any size. */
function hasLine(file: string, line: number): boolean {
  if (line <= 1) return line === 1;
  const buffer = Buffer.alloc(2 ** 16);
  const fd = openSync(file, 'r');
  try {
    let current = 1;
    for (let length = readSync(fd, buffer); length > 0; length = readSync(fd, buffer)) {
      for (let at = 0; at < length; at++) {
        if (current === line) return true;
        if (buffer[at] === 10) current++;
      }
    }
    return false;
  } finally {
    closeSync(fd);
  }
}
