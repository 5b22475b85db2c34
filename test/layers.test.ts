import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { expect, test } from 'vitest';

/** From the top down. A folder may import from its own line and those below it. */
const LAYERS = [
  ['cli'],
  ['views'],
  ['commands'],
  ['workflows'],
  ['publish'],
  ['engine'],
  ['gates'],
  ['workspace'],
  ['agents'],
  ['state'],
  ['journal'],
  ['plans', 'git', 'project'],
  ['system'],
  ['model'],
];
const IMPORT = /(?:\bfrom|\bimport|\bimport\s*\(|\brequire\s*\()\s*['"]([^'"\s]+)['"]/g;

const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.[cm]?[jt]s$/.test(file))
  .map((file) => file.replaceAll(sep, '/'));
const imports = files.flatMap((file) =>
  [...readFileSync(`src/${file}`, 'utf8').matchAll(IMPORT)].map(([, specifier]) => ({ file, specifier })),
);

const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(path.split('/')[0]));

test('every source file belongs to a layer', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test('imports point down the layers, never up', () => {
  const local = imports.filter(({ specifier }) => specifier.startsWith('.') && !specifier.endsWith('.json'));
  const upward = local.filter(
    ({ file, specifier }) => layerOf(posix.join(posix.dirname(file), specifier)) < layerOf(file),
  );

  expect(local).not.toEqual([]);
  expect(upward).toEqual([]);
});

test('only src/system and src/git start processes', () => {
  const spawners = imports.filter(({ specifier }) => /^(node:)?(child_process|execa|simple-git)(\/|$)/.test(specifier));

  expect(spawners).not.toEqual([]);
  expect(spawners.filter(({ file }) => !/^(system|git)\//.test(file))).toEqual([]);
});

test('only src/git runs git by its arguments', () => {
  const raw = imports.filter(
    ({ file, specifier }) =>
      specifier.startsWith('.') &&
      /^git\/run\/(run|porcelain|spawn|batch|supervised)\.ts$/.test(posix.join(posix.dirname(file), specifier)),
  );

  expect(raw).not.toEqual([]);
  expect(raw.filter(({ file }) => !file.startsWith('git/'))).toEqual([]);
});
