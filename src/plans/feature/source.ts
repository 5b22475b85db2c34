import { basename, dirname, join, resolve } from 'node:path';
import { isFolder } from '../../project/folders.ts';
import type { PlanSource } from '../source.ts';
import { DOCUMENTS } from './feature.ts';
import { isFeatureFolder } from './find.ts';
import { readFeature } from './read.ts';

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

export function featureFolderOf(path: string): string {
  return isFolder(path) ? resolve(path) : dirname(resolve(path));
}

/** It is the folder, a document or a run's record, and so no plan of another format that is kept beside them. */
export function isFeatureOwn(path: string): boolean {
  return isFolder(path) || /^(?:spec|plan|contract|eval-report-.*|orchestration-.*)\.md$/.test(basename(path));
}
