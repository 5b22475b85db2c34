import { expect, test } from 'vitest';
import { concernsTests, testFlags } from '../../../src/gates/integrity/tests/flags.ts';

/** The flags for a change from one set of files to another, each given as `{ path: text }`. */
export function flagsFor(before, after) {
  const paths = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const files = paths
    .map((path) => ({ path, before: before[path] ?? null, after: after[path] ?? null }))
    .filter((file) => file.before !== file.after);
  return testFlags(files.filter(concernsTests), {
    commands: [],
    appDir: '',
    changed: files.map((file) => file.path),
    paths: async () => Object.keys(before),
    read: async (side, wanted) => wanted.map((path) => (side === 'before' ? before : after)[path] ?? null),
  });
}

/**
 * One test for each `[title, level, before, after]`, where the level is the highest flag's, or 'none'.
 * A side is `{ path: text }`, or just the text of the file at `path`.
 */
export function integrityTable(path, rows) {
  const filesOf = (side) => (typeof side === 'string' ? { [path]: side } : side);
  test.each(rows)('%s: %s', async (_title, level, before, after) => {
    expect(after).not.toEqual(before);
    const flags = await flagsFor(filesOf(before), filesOf(after));
    const highest = ['certain', 'suspect'].find((one) => flags.some((flag) => flag.level === one)) ?? 'none';
    expect(highest, flags.map((flag) => flag.message).join('\n')).toBe(level);
    expect(flags.map((flag) => flag.kind)).not.toContain('tests-unreadable');
  });
}
