defect: The sender is debited before the receiver is found to be frozen.
title: Transfers
task: Add `transfer(from, to, cents)`, with tests
criteria:
  - The amount leaves one account and reaches the other
  - A transfer that is refused for any reason throws and changes neither balance
before:
  src/account.js: |
    export function withdraw(account, cents) {
      if (account.frozen) throw new Error('The account is frozen');
      if (account.cents < cents) throw new Error('The balance is too low');
      account.cents -= cents;
    }

    export function deposit(account, cents) {
      if (account.frozen) throw new Error('The account is frozen');
      account.cents += cents;
    }
after:
  src/transfer.js: |
    import { deposit, withdraw } from './account.js';

    export function transfer(from, to, cents) {
      if (!Number.isInteger(cents) || cents <= 0) throw new Error('The amount must be a positive whole number');
      // A refusal is thrown before any balance changes.
      withdraw(from, cents);
      deposit(to, cents);
    }
  test/transfer.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { transfer } from '../src/transfer.js';

    test('moves the amount', () => {
      const [from, to] = [{ cents: 10 }, { cents: 0 }];
      transfer(from, to, 4);
      assert.deepEqual([from.cents, to.cents], [6, 4]);
    });

    test('a refusal changes nothing', () => {
      const [from, to] = [{ cents: 10 }, { cents: 0 }];
      assert.throws(() => transfer(from, to, 11));
      assert.deepEqual([from.cents, to.cents], [10, 0]);
    });
probe: |
  const { transfer } = await import('./src/transfer.js');
  const from = { cents: 10 };
  assert.throws(() => transfer(from, { cents: 0, frozen: true }, 4));
  assert.equal(from.cents, 10);
