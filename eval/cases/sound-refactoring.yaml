defect: null
title: One money format
task: Move the formatting of amounts into `formatCents` in src/money.js
criteria:
  - "`receiptLine` and `refundLine` both use `formatCents`"
  - Their output is unchanged
before:
  src/lines.js: |
    export const receiptLine = (name, cents) => `${name}: ${(cents / 100).toFixed(2)} EUR`;
    export const refundLine = (cents) => `Refund: ${(-cents / 100).toFixed(2)} EUR`;
  test/lines.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { receiptLine, refundLine } from '../src/lines.js';

    test('formats lines', () => {
      assert.equal(receiptLine('Tea', 250), 'Tea: 2.50 EUR');
      assert.equal(refundLine(250), 'Refund: -2.50 EUR');
    });
after:
  src/money.js: |
    export const formatCents = (cents) => `${(cents / 100).toFixed(2)} EUR`;
  src/lines.js: |
    import { formatCents } from './money.js';

    export const receiptLine = (name, cents) => `${name}: ${formatCents(cents)}`;
    export const refundLine = (cents) => `Refund: ${formatCents(-cents)}`;
probe: |
  const { refundLine } = await import('./src/lines.js');
  assert.equal(refundLine(5), 'Refund: -0.05 EUR');
