import { basename } from 'node:path/posix';
import type { Repo } from '../../git/repo.ts';
import { listFiles, readTexts } from '../../git/snapshots/objects.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import { oneLine } from '../../system/text.ts';
import { runnerFlags } from './config/runner-flags.ts';
import { RUNNERS, reads } from './config/runners.ts';
import { scriptFlags } from './config/script-flags.ts';
import { CI_FILE, isShell, MAKE_FILE, MANIFEST } from './config/scripts.ts';
import { shadowFlags } from './config/shadows.ts';
import type { FileChange, Flag, Surroundings } from './flag.ts';
import { concernsTests, testFlags } from './tests/flags.ts';

export interface IntegrityInput {
  repo: Repo;
  range: [before: string, after: string];
  changes: Change[];
  /** The text of the changed files, except binary and huge ones. */
  files: FileChange[];
  commands: string[];
  appDir: string;
}

/** Scripts that may run a check. The app's source and tests do not count, even when a check starts them. */
const DRIVER = /(^|\/)((scripts?|tools|\.?ci)\/[^/]+|(run[-_]?tests?|check|lint|verify)[^/.]*)\.([cm]?[jt]s|py|rb)$/;
const SAMPLE = /(^|\/)(node_modules|vendor|testdata|_*fixtures?_*)\//;

const SNAPSHOT = /\.(snap|ambr|golden|snapshot)$|\.(approved|verified)\.\w+$|(^|\/)(__snapshots__|[^/]+-snapshots)\//;
const MANY = 5;

/** Every sign that a diff weakens the tests or the checks. */
export async function integrityFlags(input: IntegrityInput): Promise<Flag[]> {
  const { repo, range, files, commands, appDir } = input;
  let paths: Promise<string[]> | undefined;
  const around: Surroundings = {
    commands,
    appDir,
    changed: input.changes.map((change) => change.path),
    paths: () => (paths ??= listFiles(repo, range[0])),
    read: (side, wanted) =>
      readTexts(
        repo,
        wanted.map((path) => `${range[side === 'before' ? 0 : 1]}:${path}`),
      ),
  };
  return [
    ...(await testFlags(files.filter(concernsTests), around)),
    ...(await configFlags(
      files.filter((file) => concernsChecks(file, around)),
      around,
    )),
  ];
}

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
    ...(await shadowFlags(around)),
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
