import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { featureFolderOf, featureSource, isFeatureOwn, isFeaturePath } from '../plans/feature/source.ts';
import { proseLines } from '../plans/lines.ts';
import { phaseSource } from '../plans/phase/source.ts';
import { isStepFile } from '../plans/steps/find.ts';
import { stepSource } from '../plans/steps/source.ts';
import { taskSource } from '../plans/tasks/source.ts';
import { type PlanSource, readablePlan } from '../plans/unit.ts';
import { readIfExists } from '../system/files.ts';

const SPRINT = /^\W*#{1,4}\s+\W*sprint\s+\d+\./im;

/** The reader for a plan of any format: a file, or a feature's folder. `root` is the repository's. */
export function sourceFor(path: string, root: string): PlanSource {
  if (!isFeaturePath(path) || !(isFeatureOwn(path) || existsSync(path))) return fileSource(path, root);
  const other = isFeatureOwn(path) ? null : fileSource(path, root);
  return other && readablePlan(other)?.units.length ? other : featureSource(featureFolderOf(path));
}

function fileSource(path: string, root: string): PlanSource {
  const text = readIfExists(path)?.toString() ?? '';
  if (!isTaskListName(path) && isStepFile(path) && !proseLines(text).some((line) => SPRINT.test(line.text)))
    return stepSource(path);
  return /^phase[-_ ]?\d/i.test(basename(path)) || SPRINT.test(text) ? phaseSource(path) : taskSource(path, { root });
}

/** A list of tasks, or one task's own file, may have a Steps section too. */
function isTaskListName(path: string): boolean {
  return /^(?:tasks|todo|prd|@?fix_plan)\.md$/i.test(basename(path)) || basename(dirname(path)) === 'tasks';
}
