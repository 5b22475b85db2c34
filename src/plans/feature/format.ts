import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isFolder } from '../../project/folders.ts';
import { typedPath } from '../../system/files.ts';
import { shellQuote, unique } from '../../system/text.ts';
import { type PlanFormat, topRoot } from '../format.ts';
import type { PlanSource } from '../source.ts';
import { DOCUMENTS } from './feature.ts';
import { findFeatures, isFeatureFolder } from './find.ts';
import { idOfFolder } from './names.ts';
import { readFeature } from './read.ts';

export const featureFormat: PlanFormat<'feature'> = {
  names: ['feature'],
  find: (roots) => unique([topRoot(roots), roots.workspaceRoot].flatMap(findFeatures)),
  findsLookalikes: true,
  claim: (path) => (isFeaturePath(path) && isFeatureOwn(path) ? 'certain' : null),
  adopts: (path) => isFeaturePath(path) && !isFeatureOwn(path) && existsSync(path),
  open: (path) => featureSource(featureFolderOf(path)),
  needs: ['commits', 'gh'],
  workflow: 'feature',
  command({ path }, roots) {
    const { id, folder } = readFeature(dirname(path));
    const namesakes = findFeatures(topRoot(roots)).filter((other) => idOfFolder(other) === id);
    const isNamed = namesakes.length === 1 && namesakes[0] === folder;
    return `phase-run feature ${isNamed ? shellQuote(id) : typedPath(folder)}`;
  },
};

/** A feature's documents are never marked: its progress is in its commits and the progress file. */
export function featureSource(folder: string): PlanSource {
  return {
    path: resolve(folder, 'plan.md'),
    sealed: true,
    read: () => readFeature(folder).plan,
    files: () => DOCUMENTS.map((name) => join(resolve(folder), name)),
    mark: () => 0,
  };
}

/** It is a feature's folder, or a file in one. */
export function isFeaturePath(path: string): boolean {
  return isFeatureFolder(featureFolderOf(path));
}

function featureFolderOf(path: string): string {
  return isFolder(path) ? resolve(path) : dirname(resolve(path));
}

/** It is the folder, a document or a run's record, and so no plan of another format that is kept beside them. */
export function isFeatureOwn(path: string): boolean {
  return isFolder(path) || /^(?:spec|plan|contract|eval-report-.*|orchestration-.*)\.md$/.test(basename(path));
}
