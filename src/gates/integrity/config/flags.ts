import { basename } from 'node:path/posix';
import { oneLine } from '../../../system/text.ts';
import type { FileChange, Flag, Surroundings } from '../flag.ts';
import { runnerFlags } from './runner-flags.ts';
import { RUNNERS, reads } from './runners.ts';
import { scriptFlags } from './script-flags.ts';
import { CI_FILE, isShell, MAKE_FILE, MANIFEST } from './scripts.ts';
import { SNAPSHOT, snapshotFlags } from './snapshots.ts';

/** Scripts that may run a check. The app's source and tests do not count, even when a check starts them. */
const DRIVER = /(^|\/)((scripts?|tools|\.?ci)\/[^/]+|(run[-_]?tests?|check|lint|verify)[^/.]*)\.([cm]?[jt]s|py|rb)$/;
const SAMPLE = /(^|\/)(node_modules|vendor|testdata|_*fixtures?_*)\//;

export function concernsChecks(file: FileChange, around: Surroundings): boolean {
  const { path } = file;
  if (SNAPSHOT.test(path)) return true;
  if (SAMPLE.test(path.slice(around.appDir.length))) return false;
  return holdsScripts(file) || RUNNERS.some((runner) => reads(runner, basename(path)));
}

/** Every sign that the checks themselves were weakened: their scripts, their config and their snapshots. */
export async function configFlags(files: FileChange[], around: Surroundings): Promise<Flag[]> {
  const flags = [
    ...(await scriptFlags(files.filter(holdsScripts), around)),
    ...(await runnerFlags(files, around)),
    ...snapshotFlags(files.filter(({ path }) => SNAPSHOT.test(path))),
  ];
  return flags.map((flag) => ({ ...flag, message: oneLine(flag.message, 240) }));
}

function holdsScripts({ path, before, after }: FileChange): boolean {
  if (DRIVER.test(path)) return !/(^|\/)(src|lib|app)\/|[._](test|spec)\.|\/test_/.test(path);
  return [CI_FILE, MAKE_FILE, MANIFEST].some((kind) => kind.test(path)) || isShell(path, before ?? after ?? '');
}
