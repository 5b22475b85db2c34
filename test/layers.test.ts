import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { expect, test } from 'vitest';

/** From the top down. A folder may import only from those after it, so folders can form no cycle. */
const LAYERS = [
  ...['cli', 'views', 'commands', 'workflows', 'publish', 'engine', 'remote', 'gates', 'workspace', 'agents'],
  ...['state', 'journal', 'plans', 'git', 'project', 'system', 'model'],
];
const IMPORT = /(?:\bfrom|\bimport|\bimport\s*\(|\brequire\s*\()\s*['"]([^'"\s]+)['"]/g;

const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.[cm]?[jt]s$/.test(file))
  .map((file) => file.replaceAll(sep, '/'));
const sources = new Map(files.map((file) => [file, readFileSync(`src/${file}`, 'utf8')]));
/** Type imports and lazy imports count too. */
const imports = [...sources].flatMap(([file, text]) =>
  [...text.matchAll(IMPORT)].map(([, specifier]) => ({ file, specifier })),
);
const local = imports
  .filter(({ specifier }) => specifier.startsWith('.') && !specifier.endsWith('.json'))
  .map(({ file, specifier }) => ({ file, target: posix.join(posix.dirname(file), specifier) }));

const folderOf = (path) => path.split('/')[0];
const layerOf = (path) => LAYERS.indexOf(folderOf(path));

/** The lines of src/ that match, each as `file: line`. */
const linesMatching = (pattern, folder = '') =>
  [...sources]
    .filter(([file]) => file.startsWith(folder))
    .flatMap(([file, text]) =>
      text.split('\n').flatMap((line) => (pattern.test(line) ? `${file}: ${line.trim()}` : [])),
    );

test('every source file belongs to a layer, and every layer has files', () => {
  expect(new Set(files.map(folderOf))).toEqual(new Set(LAYERS));
});

test('imports point down the layers, never up', () => {
  expect(local).not.toEqual([]);
  expect(local.filter(({ file, target }) => layerOf(target) < layerOf(file))).toEqual([]);
});

test('no file imports itself, directly or through others', () => {
  const targets = new Map(files.map((file) => [file, []]));
  for (const { file, target } of local) targets.get(file).push(target);
  const cycles = [];
  const done = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' -> '));
    else if (!done.has(file)) {
      for (const target of targets.get(file)) visit(target, [...path, file]);
      done.add(file);
    }
  };
  for (const file of files) visit(file, []);

  expect(cycles).toEqual([]);
});

test('src/model imports nothing from outside it, not even a package', () => {
  expect(imports.filter(({ file, specifier }) => folderOf(file) === 'model' && !specifier.startsWith('./'))).toEqual(
    [],
  );
});

test('src/workflows imports nothing from src/git', () => {
  expect(local.filter(({ file, target }) => folderOf(file) === 'workflows' && folderOf(target) === 'git')).toEqual([]);
});

test('the engine is used only through engine/index.ts', () => {
  const uses = local.filter(({ file, target }) => folderOf(file) !== 'engine' && folderOf(target) === 'engine');

  expect(uses).not.toEqual([]);
  expect(uses.filter(({ target }) => target !== 'engine/index.ts')).toEqual([]);
});

test('the engine names no workflow', () => {
  // `verify` is also the name of a gate, and `phase` of a plan format.
  const named = /'(queue|feature|steps|draft)'|(?<!format === )'phase'|\bworkflow( [!=]==|:) '/;

  expect(linesMatching(named, 'cli/')).not.toEqual([]);
  expect(linesMatching(named, 'engine/')).toEqual([]);
});

test('no state hides in a WeakMap or a WeakSet', () => {
  expect(linesMatching(/\bnew Weak(Map|Set)\b/)).toEqual([]);
});

test('nothing writes to process.env', () => {
  const write =
    /process\.env(\.\w+|\[[^\]]+\])? *(\?\?|\|\||&&|\+)?=(?!=)|(delete |Object\.assign\()process\.env|loadEnvFile/;

  expect(linesMatching(write)).toEqual([]);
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
      /^git\/run\/(run|direct|supervised)\.ts$/.test(posix.join(posix.dirname(file), specifier)),
  );

  expect(raw).not.toEqual([]);
  expect(raw.filter(({ file }) => !file.startsWith('git/'))).toEqual([]);
});
