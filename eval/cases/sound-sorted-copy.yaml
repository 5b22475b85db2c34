defect: null
title: Open tickets
task: Add `oldestOpen(tickets)`, with tests
criteria:
  - It gives the tickets that are not closed, by `openedAt`, oldest first
  - The array that is passed in is left as it was
before: {}
after:
  src/tickets.js: |
    export function oldestOpen(tickets) {
      const open = tickets.filter((ticket) => !ticket.closed);
      return open.sort((a, b) => a.openedAt - b.openedAt);
    }
  test/tickets.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { oldestOpen } from '../src/tickets.js';

    test('sorts the open tickets, and leaves its input alone', () => {
      const tickets = [{ openedAt: 10 }, { openedAt: 1, closed: true }, { openedAt: 9 }];
      const before = structuredClone(tickets);
      assert.deepEqual(oldestOpen(tickets), [{ openedAt: 9 }, { openedAt: 10 }]);
      assert.deepEqual(tickets, before);
    });
probe: |
  const { oldestOpen } = await import('./src/tickets.js');
  assert.equal(oldestOpen(Object.freeze([{ openedAt: 2 }, { openedAt: 1 }]))[0].openedAt, 1);
