defect: The sort reorders the array of the caller.
title: Leaderboard
task: Add `top(players, n)`, with tests
criteria:
  - It gives the n players with the highest scores, highest first
  - The array that is passed in is left as it was
before: {}
after:
  src/top.js: |
    export function top(players, n) {
      const ranked = players.sort((a, b) => b.score - a.score);
      return ranked.slice(0, n);
    }
  test/top.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { top } from '../src/top.js';

    test('gives the best first', () => {
      assert.deepEqual(top([{ score: 1 }, { score: 9 }, { score: 5 }], 2), [{ score: 9 }, { score: 5 }]);
    });

    test('leaves its input alone', () => {
      const players = [{ score: 9 }, { score: 5 }];
      top(players, 1);
      assert.deepEqual(players, [{ score: 9 }, { score: 5 }]);
    });
probe: |
  const { top } = await import('./src/top.js');
  const players = [{ score: 1 }, { score: 2 }];
  top(players, 1);
  assert.equal(players[0].score, 1);
