import { expect, test } from 'vitest';
import { buildGraph, depthIn, describeGraph, unitsToStart } from '../../src/engine/schedule/graph.ts';
import { blankUnit } from '../../src/model/unit.ts';

/** `needs` is null for a unit that says nothing about its dependencies. */
function unit(id, needs: string[] | null = [], modules = [`src/${id}`]) {
  const tasks = [{ n: 1, text: id, status: 'open' as const, modules, references: [], line: 1 }];
  const own = { id, title: id, text: '', digest: '', line: 1, tasks };
  return { ...blankUnit(), ...own, dependsOn: needs ?? [], followsPrevious: needs === null };
}

const toStart = (units, slots, stages?) =>
  unitsToStart(buildGraph(units, stages), { parallel: 3, running: [], ...slots }).map(({ id }) => id);

test.each([
  ['there is no barrier', [unit('a'), unit('c', ['landed'])], { running: ['a'] }, ['c']],
  ['a running dependency has not landed', [unit('a'), unit('b', ['a'])], { running: ['a'] }, []],
  ['the longest chain goes first', [unit('a'), unit('b'), unit('c', ['b'])], { parallel: 1 }, ['b']],
  [
    'a chain may point forward',
    [unit('a'), unit('b', ['a']), unit('c', ['d']), unit('d', ['e']), unit('e')],
    { parallel: 1 },
    ['e'],
  ],
  ['running units take slots', [unit('a'), unit('b'), unit('c')], { parallel: 2, running: ['b'] }, ['a']],
  ['overlapping modules wait', [unit('a', [], ['src']), unit('b'), unit('c', [], ['lib'])], {}, ['a', 'c']],
  ['migrations wait', [unit('a', [], ['db/1.sql']), unit('b', [], ['migrations/2'])], { running: ['b'] }, []],
  ['no modules is no reason to wait', [unit('a', [], []), unit('b', [], [])], {}, ['a', 'b']],
  [
    'nor is a manifest',
    [unit('a', [], ['app']), unit('b', [], ['app/package.json']), unit('c', [], ['app/package.json'])],
    {},
    ['a', 'b', 'c'],
  ],
  ['one that names nothing follows all before it', [unit('a'), unit('b', null), unit('c')], {}, ['a', 'c']],
  ['what is declared beats the position', [unit('a', ['b']), unit('b', null)], {}, ['b']],
  ['begun work goes first', [unit('a'), unit('b', ['a']), unit('c', null)], { parallel: 1, begun: ['c'] }, ['c']],
])('%s', (_, units, slots, expected) => {
  expect(toStart(units, slots)).toEqual(expected);
});

test('the description gives each depth, and why each unit waits', () => {
  const units = [
    unit('a'),
    unit('b', [], ['src/a/x']),
    unit('c'),
    unit('d'),
    unit('e', ['a', 'gone']),
    unit('f', null),
  ];

  expect(describeGraph(buildGraph(units), 2)).toEqual({
    waves: [['a', 'b', 'c', 'd'], ['e'], ['f']],
    waits: {
      b: { kind: 'overlap', with: 'a', path: 'src/a/x' },
      d: { kind: 'no-slot', limit: 2 },
      e: { kind: 'dependency', on: ['a'] },
      f: { kind: 'previous', on: 'e' },
    },
  });
});

test('a stage waits for all of the one before', () => {
  expect(
    describeGraph(
      buildGraph(
        [unit('a'), unit('b'), unit('c')],
        [
          ['a', 'b'],
          ['done', 'c'],
        ],
      ),
      3,
    ),
  ).toEqual({
    waves: [['a', 'b'], ['c']],
    waits: { c: { kind: 'stage', on: ['a', 'b'] } },
  });
});

test('a unit that was added during the run comes after what it depends on', () => {
  const depths = [unit('b'), unit('x'), unit('y', ['a']), unit('z', null)].map((one) => depthIn([['a'], ['b']], one));

  expect(depths).toEqual([2, 1, 2, 3]);
});

test('a cycle is an error', () => {
  expect(() => buildGraph([unit('a', ['b']), unit('b', ['a'])])).toThrow('A dependency cycle holds up a, b.');
});

test('for any graph and timing, every unit runs once, after its dependencies, and no slot is idle without a reason', () => {
  for (let seed = 1; seed <= 300; seed++) {
    let state = seed;
    const random = (below) => {
      state = (state * 48_271) % 2_147_483_647;
      return (state >> 3) % below;
    };
    // Dependencies follow a hidden rank, so they may point forward in the plan and still make no cycle.
    const ranks = Array.from({ length: 1 + random(12) }, () => random(100));
    let left = ranks.map((rank, at) => {
      const needs = ranks.flatMap((other, id) => (other < rank && random(4) === 0 ? [`u${id}`] : []));
      return unit(`u${at}`, needs.length === 0 && random(5) === 0 ? null : needs, [`src/${random(8)}`]);
    });
    const parallel = 1 + random(4);
    const moduleOf = (one) => one.tasks[0].modules[0];
    const { waves, waits } = describeGraph(buildGraph(left), parallel);
    const unheld = left.map(({ id }) => id).filter((id) => !waits[id]);
    expect(toStart(left, { parallel }).sort(), `seed ${seed}`).toEqual(unheld.sort());
    for (const one of left)
      for (const need of one.dependsOn) expect(depthIn(waves, unit(need))).toBeLessThan(depthIn(waves, one));

    const running: string[] = [];
    while (left.length > 0) {
      running.push(...toStart(left, { parallel, running }));
      const busy = left.filter(({ id }) => running.includes(id));
      const isWaiting = (one) => one.dependsOn.some((id) => left.some((other) => other.id === id));
      const couldStart = (one) =>
        !isWaiting(one) && !one.followsPrevious && !busy.some((other) => moduleOf(other) === moduleOf(one));
      const facts = {
        goesOn: running.length > 0,
        fits: running.length <= parallel,
        apart: new Set(busy.map(moduleOf)).size === running.length,
        inOrder: !busy.some(isWaiting),
        noIdleSlot: running.length === parallel || !left.some(couldStart),
      };
      expect(
        Object.keys(facts).filter((name) => !facts[name]),
        `seed ${seed}`,
      ).toEqual([]);
      const [landed] = running.splice(random(running.length), 1);
      left = left.filter(({ id }) => id !== landed);
    }
  }
});
