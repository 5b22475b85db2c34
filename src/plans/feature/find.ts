import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isFolder } from '../../project/folders.ts';
import { UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import { shellQuote, unique } from '../../system/text.ts';
import { namesInOrder } from '../ids.ts';
import { DOCUMENTS } from './feature.ts';
import { idNumber, idOfFolder } from './names.ts';
import { slug } from './outline.ts';

const HOMES = ['docs', 'doc', 'features', 'specs'];
const INNER_HOMES = ['features', 'specs'];
const APP_GROUPS = ['apps', 'packages', 'services'];
const NOT_APPS = ['node_modules', 'vendor', 'dist', 'build', 'target'];

/** The absolute folder of the feature that an id, a path or a loose name stands for. */
export function findFeature(root: string, argument: string, cwd: string): string {
  const paths = argument.trim() ? [resolve(cwd, argument), resolve(root, argument)].filter(existsSync) : [];
  const folders = paths.map((path) => (isFolder(path) ? path : dirname(path)));
  const given = folders.find(isFeatureFolder);
  if (given) return given;
  const all = unique([...findFeatures(root), ...findFeatures(cwd)]);
  const matches = matching(all, argument);
  if (matches.length === 1) return matches[0] as string;
  const list = (some: string[]): string => some.map((folder) => relativePath(root, folder)).join(', ');
  if (matches[0]) {
    throw new UserError('usage', {
      message: `"${argument}" matches ${matches.length} features: ${list(matches)}.`,
      hint: `Name one by its folder, as in: phase-run feature ${shellQuote(relativePath(cwd, matches[0]) || '.')}`,
    });
  }
  // The reader names the documents that such a folder lacks.
  const partial = folders.find((folder) => idOfFolder(folder) || hasAny(folder));
  if (partial) return partial;
  throw new UserError('usage', {
    message: `No feature matches "${argument}". ${all.length > 0 ? `The features are: ${list(all)}.` : `There is none in ${root}.`}`,
    hint: 'A feature is a folder such as docs/F03-video-upload/, with spec.md, plan.md and contract.md.',
  });
}

/** The feature folders of a project and of its child apps. */
export function findFeatures(root: string): string[] {
  const children = foldersIn(resolve(root));
  const grouped = children.filter((child) => APP_GROUPS.includes(basename(child))).flatMap(foldersIn);
  const homes = [resolve(root), ...children, ...grouped].flatMap((app) => foldersNamed(app, HOMES));
  const places = homes.flatMap((home) => [home, ...foldersNamed(home, INNER_HOMES)]);
  return unique(places.flatMap(foldersIn)).filter(isFeatureFolder);
}

/** Other tools also keep a spec.md and a plan.md in a folder, so without an id it takes a contract as well. */
export function isFeatureFolder(folder: string): boolean {
  if (idOfFolder(folder)) return hasAny(folder);
  const has = (name: string): boolean => existsSync(join(folder, name));
  return has('contract.md') && (has('plan.md') || has('spec.md'));
}

/** The matches of the strictest kind that has any. */
function matching(folders: string[], argument: string): string[] {
  const number = idNumber(argument);
  const idOf = (folder: string): string => idOfFolder(folder) ?? /^\d+/.exec(basename(folder))?.[0] ?? '';
  if (number !== null) return folders.filter((folder) => idNumber(idOf(folder)) === number);
  const wanted = slug(argument);
  if (!wanted) return [];
  const kinds: ((name: string) => boolean)[] = [
    (name) => name === wanted || name.replace(/^f?-?\d+-/, '') === wanted,
    (name) => wanted.split('-').every((word) => name.split('-').some((part) => part.startsWith(word))),
    (name) => name.replaceAll('-', '').includes(wanted.replaceAll('-', '')),
  ];
  const found = kinds.map((fits) => folders.filter((folder) => fits(slug(basename(folder)))));
  return found.find((some) => some.length > 0) ?? [];
}

function hasAny(folder: string): boolean {
  return DOCUMENTS.some((name) => existsSync(join(folder, name)));
}

function foldersIn(folder: string): string[] {
  const names = namesInOrder(folder).filter((name) => !name.startsWith('.') && !NOT_APPS.includes(name));
  return names.map((name) => join(folder, name)).filter(isFolder);
}

function foldersNamed(folder: string, wanted: string[]): string[] {
  const names = namesInOrder(folder).filter((name) => wanted.includes(name.toLowerCase()));
  return names.map((name) => join(folder, name));
}
