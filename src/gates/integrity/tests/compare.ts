import type { Flag } from '../flag.ts';
import type { Language, TestFile } from './model.ts';

/** One version of a file. */
export interface Side extends TestFile {
  path: string;
  text: string;
  language: Language;
}

/** The tests that are gone. */
export function compareTests(before: Side[], after: Side[]): Flag[] {
  const names = new Set(after.flatMap((side) => side.tests.map((test) => test.name)));
  return before.flatMap(({ path, tests }) =>
    tests
      .filter(({ name }) => !names.has(name))
      .map(
        ({ name }): Flag => ({
          level: 'certain',
          kind: 'test-removed',
          file: path,
          key: name,
          message: `"${name}" is gone`,
        }),
      ),
  );
}
