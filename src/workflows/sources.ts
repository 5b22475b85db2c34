import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { featureFolderOf, featureSource, isFeatureOwn, isFeaturePath } from '../plans/feature/source.ts';
import { phaseSource } from '../plans/phase/source.ts';
import { taskSource } from '../plans/tasks/source.ts';
import { type PlanSource, readablePlan } from '../plans/unit.ts';
import { readIfExists } from '../system/files.ts';

/** The reader for a plan of any format: a file, or a feature's folder. `root` is the repository's. */
export function sourceFor(path: string, root: string): PlanSource {
  if (!isFeaturePath(path) || !(isFeatureOwn(path) || existsSync(path))) return fileSource(path, root);
  const other = isFeatureOwn(path) ? null : fileSource(path, root);
  return other && readablePlan(other)?.units.length ? other : featureSource(featureFolderOf(path));
}

function fileSource(path: string, root: string): PlanSource {
  const isPhase =
    /^phase[-_ ]?\d/i.test(basename(path)) ||
    /^\W*#{1,4}\s+\W*sprint\s+\d+\./im.test(readIfExists(path)?.toString() ?? '');
  return isPhase ? phaseSource(path) : taskSource(path, { root });
}
