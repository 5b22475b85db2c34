import type { Repo } from '../../git/repo.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import type { TestResult } from '../../model/tests.ts';
import { changedTexts } from '../changed-texts.ts';
import { concernsTests, pairedTests } from '../integrity/tests/flags.ts';
import type { Pairing } from '../integrity/tests/pairing.ts';
import type { Entry } from '../integrity/tests/proofs.ts';

/** The tests in the source of the changed files, each old one paired with what it became. */
export async function changedTests(repo: Repo, changes: Change[]): Promise<Pairing> {
  return pairedTests((await changedTexts(repo, changes)).filter(concernsTests));
}

/** The tests that these changes add or edit. */
export async function writtenTests(repo: Repo, changes: Change[]): Promise<Entry[]> {
  const { pairs, added } = await changedTests(repo, changes);
  const edited = pairs.filter(({ old, now }) => old.test.tokens.join(' ') !== now.test.tokens.join(' '));
  return [...added, ...edited.map(({ now }) => now)];
}

/** Whether a runner's result belongs to this test of the source, or to one of its cases. */
export function isResultOf({ file, name }: TestResult, { side, test }: Entry): boolean {
  if (file && file !== '.' && file !== side.path && !side.path.startsWith(`${file}/`)) return false;
  const words = wordsOf(name);
  return [...test.suite, test.name].every((part) => words.includes(wordsOf(part)));
}

/** Runners join the parts of a name in different ways, and put a case's values after it in brackets. */
function wordsOf(name: string): string {
  return `\n${name.split(/ > |::|[/[]/).join('\n')}\n`;
}
