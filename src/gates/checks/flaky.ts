import type { Change } from '../../git/snapshots/work-tree.ts';
import type { CheckResult, Finding } from '../../model/records.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import type { Ownership } from '../ownership.ts';
import { isResultOf, writtenTests } from './changed-tests.ts';
import { readResults } from './stored.ts';

/** A failure for each flaky test that the work itself added or changed. */
export async function ownFlakyTests(
  input: GateInput,
  checks: CheckResult[],
  changes: Change[],
  ownership: Ownership,
): Promise<Finding[]> {
  const { repo } = input.tree;
  const flakyChecks = checks.filter(({ flaky }) => flaky?.length);
  if (!repo || flakyChecks.length === 0) return [];
  const written = await writtenTests(repo, changes);
  return flakyChecks.flatMap(({ command, tests, flaky = [] }) => {
    const [before, now] = [readResults(input.checks.context.baseTests?.[command]), readResults(tests)];
    return flaky.flatMap((id) => {
      const result = now.get(id);
      const source = result && written.find((entry) => isResultOf(result, entry));
      // A file that failed to load, or whose hook failed, has no such result once it passes.
      const newFile = changes.find(({ path, status }) => status === 'added' && !result && id.startsWith(`${path} > `));
      // A title that the source builds cannot be found in it.
      const isNew = before.size > 0 && !before.has(id) && changes.some(({ path }) => path === result?.file);
      if (!source && !isNew && !newFile) return [];
      const file = source?.side.path ?? result?.file ?? newFile?.path ?? '';
      return finding(id, {
        check: 'command',
        kind: 'flaky-test',
        blocking: true,
        units: ownership.charged(file),
        file,
        line: source?.test.line,
        message: `${id} is flaky: under \`${command}\` it failed, and then passed on the same files`,
        detail: 'This work added or changed that test. Make it pass on every run.',
      });
    });
  });
}
