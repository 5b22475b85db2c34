import { posix } from 'node:path';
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

/** Whether a result's file, or its package's folder, holds this path. One that names neither may hold any. */
export function holds({ file = '.' }: TestResult, path: string): boolean {
  // Cargo names the root file of a crate, whose modules lie beside it.
  const place = file.endsWith('.rs') ? posix.dirname(file) : file;
  return place === '.' || place === path || path.startsWith(`${place}/`);
}

/** Whether a runner's result belongs to this test of the source, or to one of its cases. */
export function isResultOf(result: TestResult, { side, test }: Entry): boolean {
  if (!holds(result, side.path)) return false;
  const words = wordsOf(result.name);
  return [...test.suite, test.name].every((part) => words.includes(wordsOf(part)));
}

/** Runners join the parts of a name in different ways, and put a case's values after it in brackets. */
function wordsOf(name: string): string {
  return `\n${name.split(/ > |::|[/[]/).join('\n')}\n`;
}
