import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

function installation() {
  const rig = new Rig({ git: 'none' });
  const dist = join(rig.dir, 'dist');
  cpSync(process.env.TEST_BUILD as string, dist, { recursive: true, filter: (path) => basename(path) !== 'cache' });
  const cache = join(dist, 'cache');
  return {
    cache,
    help: () => rig.spawn(['node', join(dist, 'phase-run.js'), 'log', '--help']).ended(),
    files: () =>
      readdirSync(cache, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name)),
  };
}

test('bytecode is written once, and replaced when V8 refuses it', async () => {
  const { help, files } = installation();
  const first = await help();
  expect(first).toExit(0);
  const written = () => files().map((file) => [file, statSync(file).mtimeMs]);
  const before = written();
  expect(before).not.toEqual([]);

  expect(await help()).toEqual(first);
  expect(written()).toEqual(before);

  for (const file of files()) writeFileSync(file, 'from another node');
  expect(await help()).toEqual(first);
  for (const file of files()) expect(readFileSync(file, 'latin1')).not.toBe('from another node');
});

test('an installation that can keep no bytecode runs all the same', async () => {
  const { help, cache } = installation();
  writeFileSync(cache, 'a file in the way');

  expect(await help()).toMatchObject({ code: 0, stdout: expect.stringContaining('Usage: phase-run'), stderr: '' });
});

test.each([
  ['phase-run', ['help']],
  ['work-phase', ['work', '--help']],
])('the stored help of %s is what its declarations give', async (bin, declared) => {
  const rig = new Rig({ git: 'none' });
  const stored = await rig.spawn([bin, '--help']).ended();

  expect(stored).toMatchObject({
    code: 0,
    stdout: readFileSync(join(process.env.TEST_BUILD as string, `${bin}.help.txt`), 'utf8'),
  });
  const { stdout } = await rig.cli(...declared);
  expect(stored.stdout.split('\n').slice(1)).toEqual(stdout.split('\n').slice(1));
});
