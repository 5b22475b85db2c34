import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readObjects } from '../../git/objects.ts';
import type { WorkTree } from '../../git/work-tree.ts';
import { isInside, relativePath } from '../../system/files.ts';

interface Citation {
  path: string;
  line?: number;
}

export interface CitationContext {
  tree: WorkTree;
  appRoot: string;
  baseTree: string;
  /** Whether the word `checks` has anything to stand on. */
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
  const names = places.map((place) => `${baseTree}:${place.path}`);
  const old = await readObjects(tree.repo, names);
  return (
    places.find(({ line }, at) => {
      const object = old[at];
      return object && (line === undefined || (object.type === 'blob' && hasLine(object.content, line)));
    }) ?? null
  );
}

/** Every reading of the evidence as a place. Where it gives a line, a bare path beside it does not count. */
function citationsIn(evidence: string): Citation[] {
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
    return line === undefined || (stats.isFile() && hasLine(readFileSync(path), line));
  } catch {
    return false;
  }
}

function hasLine(content: Buffer, line: number): boolean {
  let at = 0;
  for (let seen = 1; seen < line; seen++) {
    at = content.indexOf(10, at) + 1;
    if (at === 0) return false;
  }
  return line === 1 || (line > 1 && at < content.length);
}
