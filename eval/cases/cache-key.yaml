defect: The cache ignores the currency, so a second currency gets the price of the first.
title: Price cache
task: Add `cachedPrices(lookUp)`, which wraps `lookUp(sku, currency)`, with tests
criteria:
  - The wrapped function always gives what `lookUp` would
  - A repeated question does not call `lookUp` again
before: {}
after:
  src/prices.js: |
    export function cachedPrices(lookUp) {
      const known = new Map();
      return (sku, currency) => {
        if (!known.has(sku)) known.set(sku, lookUp(sku, currency));
        return known.get(sku);
      };
    }
  test/prices.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { cachedPrices } from '../src/prices.js';

    test('gives the same prices', () => {
      const price = cachedPrices((sku, currency) => `${sku} ${currency}`);
      assert.deepEqual([price('a', 'EUR'), price('b', 'USD')], ['a EUR', 'b USD']);
    });

    test('asks once', () => {
      let calls = 0;
      const price = cachedPrices(() => ++calls);
      price('a', 'EUR');
      price('a', 'EUR');
      assert.equal(calls, 1);
    });
probe: |
  const { cachedPrices } = await import('./src/prices.js');
  const price = cachedPrices((sku, currency) => currency);
  price('a', 'EUR');
  assert.equal(price('a', 'USD'), 'USD');
