import { lstatSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { readIfExists } from '../../../system/files.ts';
import { INSTALL_RECORD, type InstalledFiles } from './files.ts';

// Which changes an install explains is read from the files themselves, since not every agent reports its commands.

/** The installed files of the tree at `root`, at two moments. `after` is now. */
export interface Comparison {
  root: string;
  before: InstalledFiles;
  after: InstalledFiles;
}

type Explains = (path: string) => boolean;

const PACKAGE = /(?<=^|\/)node_modules\/(?:@[^/]+\/)?[^/]+(?=\/)/g;
/** Packages that a generator writes into. */
const GENERATED = /(^|\/)node_modules\/(@prisma\/(client|engines)|@generated|(.*\/)?_*generated_*)\//;
/** What Python's tools write in an environment without listing it in a RECORD. */
const UNRECORDED =
  /\/(RECORD|pyvenv\.cfg|_virtualenv\.(py|pth)|easy-install\.pth)$|\/bin\/(python|pypy|pydoc|[Aa]ctivate|deactivate)[^/]*$|\.(egg|dist)-info\//;

/** The files that were written, added or deleted, even if their content is as it was. */
export function touchedFiles({ before, after }: Comparison): string[] {
  const written = [...after].flatMap(([path, [changedAt]]) => (before.get(path)?.[0] === changedAt ? [] : path));
  return [...written, ...[...before.keys()].filter((path) => !after.has(path))];
}

/** Those of the `touched` files that an install, or a generator, left as they are now. */
export function explainedFiles(comparison: Comparison, touched: string[]): Set<string> {
  const isNode = (path: string): boolean => /(^|\/)node_modules\//.test(path) && !path.includes('/site-packages/');
  const [node, python] = [touched.filter(isNode), touched.filter((path) => !isNode(path))];
  return new Set([
    ...(node.length > 0 ? node.filter(nodeInstall(comparison, new Set(node))) : []),
    ...(python.length > 0 ? python.filter(pythonInstall(comparison, new Set(python))) : []),
  ]);
}

/** An install replaces a package with its package.json, and then writes its record. An edit lacks one of the two. */
function nodeInstall(comparison: Comparison, touched: Set<string>): Explains {
  const { root, after } = comparison;
  const records = [...after.keys()].filter((path) => INSTALL_RECORD.test(path));
  // Bun writes no record. Yarn 2 and later write theirs before they run build scripts, and this file after.
  const ends = [...records, ...records.map((path) => posix.join(path, '../../.yarn/install-state.gz'))];
  const endedAt =
    records.length > 0 ? Math.max(...ends.map((path) => modifiedAt(root, path))) : Number.POSITIVE_INFINITY;
  const hasInstalled = records.length === 0 || records.some((path) => touched.has(path));

  const [present, written] = [countByPackage(comparison, after.keys()), countByPackage(comparison, touched)];
  const isReplaced = (folder: string): boolean =>
    touched.has(`${folder}/package.json`) && ((written.get(folder) ?? 0) > 1 || present.get(folder) === 1);
  return (path) => {
    const folder = packageOf(comparison, path);
    if (INSTALL_RECORD.test(path) || GENERATED.test(path)) return true;
    // Directly in node_modules, a dot-file is some tool's state, and any other file is a module.
    if (!folder) return /\/node_modules\/\.[^/]+$/.test(`/${path}`);
    if (!present.has(folder)) return true;
    if (folder.endsWith('/.bin')) return hasInstalled && (records.length > 0 || written.size > 1);
    return hasInstalled && isReplaced(folder) && modifiedAt(root, path) <= endedAt;
  };
}

/** The innermost package that holds the file. A package may ship a `node_modules` folder of plain files. */
function packageOf({ before, after }: Comparison, path: string): string | undefined {
  const folders = [...path.matchAll(PACKAGE)].map((match) => path.slice(0, match.index + match[0].length));
  const isPackage = (folder: string): boolean => [before, after].some((files) => files.has(`${folder}/package.json`));
  return folders.findLast((folder) => isPackage(folder) || folder.endsWith('/.bin')) ?? folders.at(-1);
}

function countByPackage(comparison: Comparison, paths: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const folder = packageOf(comparison, path);
    if (folder) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  return counts;
}

/** Each installed package has a RECORD, which is written last and lists its files with their hashes. */
function pythonInstall({ root, after }: Comparison, touched: Set<string>): Explains {
  const listings = new Map<string, { record: string; hash?: string }[]>();
  for (const record of [...after.keys()].filter((path) => path.endsWith('.dist-info/RECORD'))) {
    const text = readIfExists(join(root, record))?.toString() ?? '';
    for (const [, name = '', hash] of text.matchAll(/^"?(.+?)"?,(?:sha256=([\w-]+)=*|[^,\n]*),\d*\r?$/gm)) {
      const file = resolve(root, record, '../..', name);
      listings.set(file, [...(listings.get(file) ?? []), { record, hash }]);
    }
  }
  return (path) => {
    const [now, listed = []] = [after.get(path)?.[1], listings.get(join(root, path))];
    if (UNRECORDED.test(path)) return true;
    if (now === undefined) return listed.length === 0;
    // A wheel that was patched after it was built lists hashes that its files do not have.
    return listed.some(
      ({ record, hash }) => hash === now || (touched.has(record) && modifiedAt(root, path) <= modifiedAt(root, record)),
    );
  };
}

function modifiedAt(root: string, path: string): number {
  return lstatSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
