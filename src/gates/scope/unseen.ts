import { submodulesIn } from '../../git/files/queries.ts';
import type { Repo } from '../../git/repo.ts';
import { CLUTTER } from '../../git/snapshots/ignore.ts';
import { changedAt, uncommittedIn } from '../../git/snapshots/left-out.ts';
import type { Change, Snapshot } from '../../git/snapshots/work-tree.ts';
import type { Base, Finding } from '../../model/records.ts';
import { unitModules } from '../../model/unit.ts';
import { finding, inGroups } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import type { Ownership } from '../ownership.ts';
import { isNamedBy } from './kinds.ts';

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

/** Work inside a submodule, or inside a repository that was already nested in the tree. No snapshot holds its files. */
export async function submoduleFindings(
  input: GateInput,
  repo: Repo,
  { before, worked, ownership }: { before: Snapshot; worked: Change[]; ownership: Ownership },
): Promise<Finding[]> {
  const { takenAt = 0, nested } = input.base();
  const units = input.work.map(({ unit }) => unit);
  const findings: Finding[] = [];
  for (const file of [...(await submodulesIn(repo.root, before.tree)), ...nested]) {
    // A file that the plan names counts however old it is, as an earlier attempt may have written it.
    const isPlanned = units.flatMap(unitModules).some((module) => `${module}/`.startsWith(`${ownership.inApp(file)}/`));
    const paths = (await uncommittedIn(repo.root, file)).filter(
      (path) =>
        changedAt(repo.root, path) >= takenAt ||
        (isPlanned && ownership.owners(path).length > 0) ||
        isNamedBy(units, ownership.inApp(path)),
    );
    const fields = { check: 'scope', file, units: ownership.charged(paths[0] ?? file) } as const;
    if (paths.length > 0) {
      const what = nested.includes(file) ? 'nested repository' : 'submodule';
      const names = `${paths.slice(0, 3).join(', ')}${paths.length > 3 ? ` and ${paths.length - 3} more` : ''}`;
      const message = `the ${what} ${file} has uncommitted changes, which can be neither reviewed nor committed from here: ${names}; commit them inside it, or make the change outside it`;
      findings.push(
        finding('', { ...fields, kind: 'submodule-work', blocking: true, message, detail: paths.join('\n') }),
      );
    } else if (worked.some(({ path }) => path === file)) {
      const message = `the submodule ${file} is at another commit, whose files were not reviewed; push that commit before you push this work`;
      findings.push(finding('', { ...fields, kind: 'submodule-moved', blocking: false, message }));
    }
  }
  return findings;
}
