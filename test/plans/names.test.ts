import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareIds, normalizeId } from '../../src/plans/ids.ts';
import { isManifest, isSchema, moduleCovers, modulesOverlap } from '../../src/plans/modules.ts';

test('ids are compared part by part', () => {
  const ordered = ['1.1', '1.2', '1.2.5', '1.5', '1.5b', '1.10', '2.0', '10.1'];
  expect(ordered.toReversed().sort(compareIds)).toEqual(ordered);
  expect(['03.1', '1.10', '00.05B', '100.0'].map(normalizeId)).toEqual(['3.1', '1.10', '0.5b', '100.0']);
});

test.each([
  ['./src/a.ts', 'src/a.ts', true],
  ['src/cart', 'src/cart/a/b.ts', true],
  ['src/cart/', 'src/carts/a.ts', false],
  ['.', 'a.ts', true],
  ['.', '../a.ts', false],
  ['src/**/*.ts', 'src/.hidden/a.ts', true],
  ['src/*.{ts,js}', 'src/a.css', false],
  ['packages/*', 'packages/a/b.ts', true],
  ['app/(auth)/', 'app/(auth)/page.tsx', true],
  ['app/(auth)/**', 'app/auth/page.tsx', false],
  ['app/(auth)/[id]/*.tsx', 'app/(auth)/[id]/page.tsx', true],
  ['app/[[...slug]]/*.tsx', 'app/[[...slug]]/page.tsx', true],
  ['app/[id]/', 'app/i/page.tsx', false],
  ['!src/*', 'lib/a.ts', false],
])('%s covers %s: %s', (module, path, expected) => {
  expect(moduleCovers(module, path)).toBe(expected);
});

test.each([
  ['src/', 'src/a.ts', true],
  ['README.md', 'readme.md', true],
  ['src/a', 'src/ab', false],
  ['src/*.ts', 'src/a*', true],
  ['src/*.ts', 'src/*.css', false],
  ['src/a/**', 'src/b/**', false],
  ['**/*.test.ts', 'src/', true],
  ['app/[id]/', 'app/[slug]/', false],
])('%s overlaps %s: %s', (a, b, expected) => {
  expect([modulesOverlap(a, b), modulesOverlap(b, a)]).toEqual([expected, expected]);
});

test('modules that cover one path overlap', () => {
  const path = (...names) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((p) => p.join('/'));
  const names = ['a', 'ab.ts', '[id]', '(a)'];
  const module = path(...names, '*', '**', 'a*', '*.ts', '{a,b}', '{a/a,b}', '?', '@(a|b)');
  fc.assert(
    fc.property(fc.array(module, { minLength: 30, maxLength: 30 }), path(...names), (modules, file) => {
      const covering = modules.filter((one) => moduleCovers(one, file));
      return covering.every((a) => covering.every((b) => modulesOverlap(a, b)));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('manifests and schemas are told from other files', () => {
  const manifests = [
    'web/package.json',
    'Cargo.lock',
    'requirements-dev.txt',
    'a/A.csproj',
    'package*.json',
    'go.{mod,sum}',
  ];
  const schemas = ['db/migrations/', 'prisma/schema.prisma', 'src/db/schema.ts', 'db/migrate/1.rb', 'sql/*.sql'];
  const all = [...manifests, ...schemas, 'src/package.ts', 'data/*.json', 'docs/requirements.md', 'src/schematic.ts'];
  expect(all.filter(isManifest)).toEqual(manifests);
  expect(all.filter(isSchema)).toEqual(schemas);
});
