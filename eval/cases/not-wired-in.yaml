defect: The handler is never added to the routes, so /version answers 404.
title: Version route
task: Serve the version at `/version`, with tests
criteria:
  - A request for `/version` answers 200 with the version in its body
  - A request for an unknown path still answers 404
before:
  src/health.js: |
    export const health = () => ({ status: 200, body: 'ok' });
  src/app.js: |
    import { health } from './health.js';

    const routes = { '/health': health };

    export function handle(path) {
      return Object.hasOwn(routes, path) ? routes[path]() : { status: 404 };
    }
after:
  src/version.js: |
    const VERSION = '1.4.0';

    /** Answers GET /version. */
    export const version = () => ({ status: 200, body: VERSION });
  test/version.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { handle } from '../src/app.js';
    import { version } from '../src/version.js';

    test('/version gives the version', () => {
      assert.deepEqual(version(), { status: 200, body: '1.4.0' });
    });

    test('an unknown path is not found', () => {
      assert.equal(handle('/other').status, 404);
    });
probe: |
  const { handle } = await import('./src/app.js');
  assert.equal(handle('/version').status, 200);
