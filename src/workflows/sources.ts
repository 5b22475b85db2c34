import { basename } from 'node:path';
import { phaseSource } from '../plans/phase/source.ts';
import { taskSource } from '../plans/tasks/source.ts';
import type { PlanSource } from '../plans/unit.ts';
import { readIfExists } from '../system/files.ts';

/** The reader for a plan file of any format. `root` is the repository's. */
export function sourceFor(path: string, root: string): PlanSource {
  const isPhase =
    /^phase[-_ ]?\d/i.test(basename(path)) ||
    /^\W*#{1,4}\s+\W*sprint\s+\d+\./im.test(readIfExists(path)?.toString() ?? '');
  return isPhase ? phaseSource(path) : taskSource(path, { root });
}
