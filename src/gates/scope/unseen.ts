import { CLUTTER } from '../../git/snapshots/ignore.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import type { Base, Finding } from '../../model/records.ts';
import { finding, inGroups } from '../findings.ts';
import type { Ownership } from '../ownership.ts';

/** What is in the tree and not in its snapshot, and so would escape every other check. */
export function unseenFindings(snapshot: Snapshot, base: Base, ownership: Ownership): Finding[] {
  const at = (file: string): Pick<Finding, 'file' | 'units' | 'blocking'> => ({
    file,
    units: ownership.charged(file),
    blocking: true,
  });
  const hidden = snapshot.hidden
    .filter((path) => !CLUTTER.test(path))
    .map((path) =>
      finding('', {
        ...at(path),
        check: 'integrity',
        kind: 'hidden-file',
        flag: 'suspect',
        message: `${path} is new, and a new ignore rule hides it from git and from the diff`,
      }),
    );
  const nested = snapshot.nested
    .filter((path) => !base.nested.includes(path))
    .map((path) =>
      finding('', {
        ...at(path),
        check: 'scope',
        kind: 'nested-repository',
        message: `${path} is a git repository of its own, so its files can be neither reviewed nor committed; remove ${path}/.git`,
      }),
    );
  const unreadable = snapshot.unreadable.map(({ path, cause }) =>
    finding('', {
      ...at(path),
      check: 'scope',
      kind: 'unreadable',
      // At low confidence the run has already said that the base could not be captured whole.
      blocking: base.confidence === 'high',
      message: `${path} could not be captured: ${cause}`,
    }),
  );
  return [...inGroups(hidden, 10), ...nested, ...inGroups(unreadable, 10)];
}
