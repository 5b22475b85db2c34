import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { typedPath } from '../../system/files.ts';
import { shellQuote, unique } from '../../system/text.ts';
import { type PlanFormat, topRoot } from '../format.ts';
import { findFeatures } from './find.ts';
import { idOfFolder } from './names.ts';
import { readFeature } from './read.ts';
import { featureFolderOf, featureSource, isFeatureOwn, isFeaturePath } from './source.ts';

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
