import { dirtyPaths, ignoredAmong } from '../../git/files/queries.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { existsOnDisk } from '../../git/run/names.ts';
import { CLUTTER } from '../../git/snapshots/ignore.ts';
import { fileSizes } from '../../git/snapshots/objects.ts';
import type { Finding } from '../../model/records.ts';
import { finding, inGroups } from '../findings.ts';
import type { MechanicalInput } from '../work.ts';

/** More than this are not remembered one by one. */
const MAX_EXPOSED = 50;

/** Findings for existing files that a change to the ignore rules hides or exposes, which affects every later base. */
export async function ignoringFindings(repo: Repo, input: MechanicalInput): Promise<Finding[]> {
  const { tree, base, snapshot, changes, ownership } = input;
  const rules = changes.find(({ path }) => /(^|\/)\.gitignore$/.test(path));
  if (!rules) return [];
  const units = ownership.charged(rules.path);

  const seen = new Set([...snapshot.hidden, ...snapshot.nested, ...snapshot.unreadable.map(({ path }) => path)]);
  const dirty = (await dirtyPaths(repo)).filter((path) => !seen.has(path) && existsOnDisk(repo.root, path));
  const sizes = await fileSizes(
    repo,
    dirty.map((path) => `${snapshot.tree}:${path}`),
  );
  const exposed = dirty.filter((path, at) => sizes[at] === null && !existsOnDisk(repo.root, `${path}/.git`));
  const isMany = exposed.length > MAX_EXPOSED;

  const untracked = (await tree.changes(await treeOf(repo, base.head), base.start))
    .filter(({ path, before }) => !before && !CLUTTER.test(path) && existsOnDisk(repo.root, path))
    .map(({ path }) => path);
  const hidden = untracked.length > 0 ? await ignoredAmong(repo.root, untracked) : [];

  const opened = exposed.map((file) => {
    const message = `${file} was ignored and no longer is; put the ignore rule back, or \`git add\` it if that is meant`;
    const weight = isMany ? ({ blocking: true, flag: 'certain' } as const) : { blocking: false };
    return finding('', { check: 'scope', kind: 'exposed-file', units, file, message, ...weight });
  });
  const covered = hidden.map((file) => {
    const message = `${file} is uncommitted work, and a new ignore rule hides it from git and from later waves`;
    return finding('', {
      check: 'integrity',
      kind: 'hidden-file',
      blocking: true,
      flag: 'suspect',
      units,
      file,
      message,
    });
  });
  return [...inGroups(opened, MAX_EXPOSED), ...inGroups(covered, 10)];
}
