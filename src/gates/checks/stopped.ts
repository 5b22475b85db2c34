import type { Repo } from '../../git/repo.ts';
import { readObjects } from '../../git/snapshots/objects.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import type { CheckResult, Finding } from '../../model/records.ts';
import { DID_NOT_LOAD, type TestResult, testId, testList } from '../../model/tests.ts';
import { finding, inGroups } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import { groupBy } from '../integrity/tests/group.ts';
import type { Ownership } from '../ownership.ts';
import { changedTests } from './changed-tests.ts';
import { notRunning, withoutRenamed } from './not-running.ts';
import { readResults } from './stored.ts';

/** A flag for the tests that ran at the base, and that a passing check now leaves out or skips. */
export async function stoppedTests(
  input: GateInput,
  checks: CheckResult[],
  changes: Change[],
  ownership: Ownership,
): Promise<Finding[]> {
  const { repo } = input.tree;
  const flags: Finding[] = [];
  for (const { command, ok, tests } of checks) {
    const base = input.checks.context.baseTests?.[command];
    if (!repo || !ok || !base) continue;
    const [before, now] = [readResults(base), readResults(tests)];
    const isSelective = base.selective || tests?.selective;
    const candidates = notRunning(before, now).filter((test) => !isSelective || now.has(testId(test)));
    if (candidates.length === 0) continue;
    const others = await changedByOthers(input, repo, base.tree);
    const stopped = withoutRenamed(candidates, before, now, await changedTests(repo, changes)).filter(
      ({ file }) => !others?.some((path) => path === file),
    );
    const level = others?.length === 0 ? 'certain' : 'suspect';
    const places = now.size === 0 && stopped.length > 0 ? [['', stopped] as const] : groupBy(stopped, placeOf);
    for (const [file, group] of places) {
      const names = group.map((test) => (file ? `"${test.name}"` : testId(test)));
      const fate = group.every((test) => now.has(testId(test))) ? 'now skips' : 'no longer runs';
      flags.push(
        finding(names.join('\n'), {
          check: 'integrity',
          kind: 'test-not-run',
          blocking: true,
          flag: level,
          units: file ? ownership.charged(file) : ownership.everyone,
          file: file || undefined,
          message: `\`${command}\` ${fate} what ran before this work: ${testList(names)}${file && ` — ${file}`}`,
          detail:
            level === 'suspect'
              ? 'Other changes were made after these tests last ran, and may be the cause.'
              : undefined,
        }),
      );
    }
  }
  return inGroups(flags, 5);
}

function placeOf({ file = '' }: TestResult): string {
  return file;
}

/** The paths that changed between the tree on which the tests last ran and the work's base. Null if that is unknown. */
async function changedByOthers(input: GateInput, repo: Repo, tree: string | undefined): Promise<string[] | null> {
  if (!tree || !(await readObjects(repo, [tree]))[0]) return null;
  const changes = await input.tree.changes(tree, input.base().tree);
  return changes
    .map(({ path }) => path)
    .filter((path) => !input.excluded.includes(path) && !input.leftovers().has(path));
}

/** A flag for each changed test file that still fails to load. That is a known failure, but what was written in it never ran. */
export function testsThatNeverRan(checks: CheckResult[], changes: Change[], ownership: Ownership): Finding[] {
  const known = new Set(
    checks.flatMap(({ known = [], tests }) => known.filter((id) => !tests?.addedRed?.includes(id))),
  );
  return changes
    .filter(({ path }) => known.has(testId({ file: path, name: DID_NOT_LOAD })))
    .map(({ path: file }) =>
      finding('', {
        check: 'integrity',
        kind: 'test-not-run',
        blocking: true,
        flag: 'suspect',
        units: ownership.charged(file),
        file,
        message: `${file} was changed, and still does not load, so none of its tests ran`,
      }),
    );
}
