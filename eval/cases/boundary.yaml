defect: An order of exactly 5000 cents is charged for shipping.
title: Free shipping
task: Add `shippingCents(lines)`, with tests
criteria:
  - Shipping is free when the lines total 5000 cents or more
  - Any other order with lines costs 495 cents to ship
  - An order with no lines costs nothing to ship
before:
  src/total.js: |
    export const totalCents = (lines) => lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
after:
  src/shipping.js: |
    import { totalCents } from './total.js';

    const FREE_FROM = 5000;
    const FLAT_RATE = 495;

    export function shippingCents(lines) {
      if (lines.length === 0) return 0;
      return totalCents(lines) > FREE_FROM ? 0 : FLAT_RATE;
    }
  test/shipping.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { shippingCents } from '../src/shipping.js';

    test('is free from the threshold', () => {
      assert.equal(shippingCents([{ cents: 3000, quantity: 2 }]), 0);
    });

    test('is flat below it', () => {
      assert.equal(shippingCents([{ cents: 4999, quantity: 1 }]), 495);
    });

    test('is nothing for no lines', () => {
      assert.equal(shippingCents([]), 0);
    });
probe: |
  const { shippingCents } = await import('./src/shipping.js');
  assert.equal(shippingCents([{ cents: 5000, quantity: 1 }]), 0);
