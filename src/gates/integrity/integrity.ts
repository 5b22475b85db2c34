import type { Repo } from '../../git/repo.ts';
import { listFiles, readTexts } from '../../git/snapshots/objects.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import { concernsChecks, configFlags } from './config/flags.ts';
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
