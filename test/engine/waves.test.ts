import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dependentsOf, planWaves } from '../../src/engine/schedule/waves.ts';

/** `needs` is null for a unit that declares nothing. */
function unit(id, needs = [], modules = [`src/${id}/`], status = 'open') {
  return { id, dependsOn: needs ?? [], followsPrevious: needs === null, tasks: [{ status, modules }] };
}

const plan = (units, parallel = 3) => planWaves(units, { selected: units.map(({ id }) => id), parallel });

test.each([
  [unit('a'), unit('b', ['a', 'elsewhere']), { kind: 'dependency', on: ['a'] }],
  [unit('a'), unit('b', null), { kind: 'previous', on: 'a' }],
  [unit('a', [], []), unit('b'), { kind: 'no-modules', unit: 'a' }],
  [unit('a'), unit('b', [], []), { kind: 'no-modules', unit: 'b' }],
  [unit('a'), unit('b', [], ['src/a/x.ts']), { kind: 'overlap', with: 'a', path: 'src/a/x.ts' }],
  [unit('a', [], ['migrations/']), unit('b', [], ['schema.sql']), { kind: 'schema', with: 'a' }],
  [unit('a', [], ['go.mod']), unit('b'), { kind: 'manifest', unit: 'a', path: 'go.mod' }],
])('a unit waits, and says why: %#', (a, b, wait) => {
  expect(plan([a, b])).toEqual({ waves: [['a'], ['b']], waits: { b: wait } });
});

test('a wave holds at most the limit', () => {
  expect(plan([unit('a'), unit('b'), unit('c')], 2)).toEqual({
    waves: [['a', 'b'], ['c']],
    waits: { c: { kind: 'parallel-limit', limit: 2 } },
  });
});

test('a declared dependency on a later unit beats the default order', () => {
  expect(plan([unit('a', ['b']), unit('b', null), unit('c', null)]).waves).toEqual([['b'], ['a'], ['c']]);
});

test('a cycle is an error', () => {
  expect(() => plan([unit('a', ['b']), unit('b', ['a'])])).toThrow(/cycle/);
});

test('dependents are found through other units and through the default order', () => {
  const units = [
    unit('a'),
    unit('done', null, [], 'done'),
    unit('b', null),
    unit('c'),
    unit('d', null),
    unit('e', ['b']),
  ];
  expect(dependentsOf(units, ['a'])).toEqual(['b', 'e']);
});

test('waves keep every rule, and planning again gives the waves that are left', () => {
  const modules = fc.subarray(['a/', 'a/x.ts', 'b/', 'c/', 'd/', 'one.sql', 'two.sql', 'package.json'], {
    maxLength: 2,
  });
  const spec = fc.tuple(fc.option(fc.array(fc.nat(), { maxLength: 2 })), modules);
  fc.assert(
    fc.property(fc.array(spec, { maxLength: 12 }), fc.integer({ min: 1, max: 4 }), (specs, parallel) => {
      const units = specs.map(([needs, paths], n) =>
        unit(`${n}`, needs?.map((need) => `${n ? need % n : 'x'}`) ?? null, paths),
      );
      const { waves, waits } = plan(units, parallel);
      const waveOf = (id) => waves.findIndex((wave) => wave.includes(id));
      expect(waves.flat().sort()).toEqual(units.map(({ id }) => id).sort());
      expect(Object.keys(waits).sort()).toEqual(waves.slice(1).flat().sort());
      for (const { id, dependsOn, followsPrevious } of units) {
        for (const need of followsPrevious ? [`${id - 1}`] : dependsOn) expect(waveOf(need)).toBeLessThan(waveOf(id));
      }
      for (const wave of waves.filter(({ length }) => length > 1)) {
        const paths = wave.map((id) => specs[id][1]);
        const areas = paths.flatMap((own) => [
          ...new Set(own.map((path) => (path.endsWith('.sql') ? 'sql' : path[0]))),
        ]);
        expect(wave.length).toBeLessThanOrEqual(parallel);
        expect(paths.every((own) => own.length > 0 && !own.includes('package.json'))).toBe(true);
        expect(new Set(areas).size).toBe(areas.length);
      }
      expect(planWaves(units, { selected: waves.slice(1).flat(), parallel }).waves).toEqual(waves.slice(1));
    }),
    { seed: 5, numRuns: 500 },
  );
});
