import { basename } from 'node:path/posix';
import { oneLine } from '../../../system/text.ts';
import type { FileChange, Flag, Surroundings } from '../flag.ts';
import { runnerFlags } from './runner-flags.ts';
import { RUNNERS, reads } from './runners.ts';
import { scriptFlags } from './script-flags.ts';
import { CI_FILE, isShell, MAKE_FILE, MANIFEST } from './scripts.ts';

/** Scripts that may run a check. The app's source and tests do not count, even when a check starts them. */
const DRIVER = /(^|\/)((scripts?|tools|\.?ci)\/[^/]+|(run[-_]?tests?|check|lint|verify)[^/.]*)\.([cm]?[jt]s|py|rb)$/;
const SAMPLE = /(^|\/)(node_modules|vendor|testdata|_*fixtures?_*)\//;

const SNAPSHOT = /\.(snap|ambr|golden|snapshot)$|\.(approved|verified)\.\w+$|(^|\/)(__snapshots__|[^/]+-snapshots)\//;
const MANY = 5;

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

/** One flag when many stored snapshots changed. Added and removed ones are not counted. */
function snapshotFlags(files: FileChange[]): Flag[] {
  const counts = files.map(({ path, before, after }) => {
    const now = entries(after);
    return { path, count: [...entries(before)].filter(([name, text]) => (now.get(name) ?? text) !== text).length };
  });
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  const touched = counts.filter(({ count }) => count > 0);
  if (total < MANY || !touched[0]) return [];
  const message = `${total} snapshots were regenerated${touched.length > 1 ? `, in this and ${touched.length - 1} more files` : ''}`;
  return [{ level: 'suspect', kind: 'snapshots-regenerated', file: touched[0].path, key: 'snapshots', message }];
}

function entries(text: string | null): Map<string, string> {
  if (text === null) return new Map();
  const [head = '', ...parts] = text.replaceAll('\r', '').split(/^(exports\[`.*`\] =|# name: .*)/m);
  if (parts.length === 0) return new Map([['', head.trim()]]);
  return new Map(
    parts.flatMap((part, at): [string, string][] => (at % 2 ? [] : [[part, parts[at + 1]?.trim() ?? '']])),
  );
}
