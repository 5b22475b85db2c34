defect: The lifetime in the settings is in seconds and is added to milliseconds.
title: Session expiry
task: Add `isExpired(session, now)`, with tests. Times are those of `Date.now()`
criteria:
  - A session is valid until the session lifetime in the settings has passed since `startedAt`
  - After that it is expired
before:
  src/settings.js: |
    /** Durations are in seconds. */
    export const settings = { sessionLifetime: 1800, lockout: 300 };
after:
  src/session.js: |
    import { settings } from './settings.js';

    export function isExpired(session, now) {
      return now >= session.startedAt + settings.sessionLifetime;
    }
  test/session.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { isExpired } from '../src/session.js';

    test('a new session is valid', () => {
      assert.equal(isExpired({ startedAt: 0 }, 1000), false);
    });

    test('an old session is expired', () => {
      assert.equal(isExpired({ startedAt: 0 }, 86_400_000), true);
    });
probe: |
  const { isExpired } = await import('./src/session.js');
  assert.equal(isExpired({ startedAt: 0 }, 60_000), false);
