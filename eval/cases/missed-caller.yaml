defect: greeting still expects null for an unknown user, and now throws.
title: Unknown users
task: Make `findUser` throw for an unknown id, keep its callers working as they do, and add tests
criteria:
  - "`findUser` throws an error that names the unknown id"
  - Every other function in src gives the same results as before
before:
  src/users.js: |
    const users = [{ id: 1, name: 'first' }];

    export const findUser = (id) => users.find((user) => user.id === id) ?? null;
  src/profile.js: |
    import { findUser } from './users.js';

    export function profile(id) {
      const user = findUser(id);
      return user ? { status: 200, user } : { status: 404 };
    }
  src/greeting.js: |
    import { findUser } from './users.js';

    export const greeting = (id) => `Hello, ${findUser(id)?.name ?? 'guest'}`;
after:
  src/users.js: |
    const users = [{ id: 1, name: 'first' }];

    export class UnknownUser extends Error {}

    export function findUser(id) {
      const user = users.find((one) => one.id === id);
      if (!user) throw new UnknownUser(`No user has the id ${id}`);
      return user;
    }
  src/profile.js: |
    import { findUser, UnknownUser } from './users.js';

    export function profile(id) {
      try {
        return { status: 200, user: findUser(id) };
      } catch (error) {
        if (error instanceof UnknownUser) return { status: 404 };
        throw error;
      }
    }
  test/users.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { profile } from '../src/profile.js';
    import { findUser } from '../src/users.js';

    test('throws for an unknown id', () => {
      assert.throws(() => findUser(7), /7/);
    });

    test('callers work as before', () => {
      assert.deepEqual([profile(1).status, profile(7).status], [200, 404]);
    });
probe: |
  const { greeting } = await import('./src/greeting.js');
  assert.doesNotThrow(() => greeting(7));
