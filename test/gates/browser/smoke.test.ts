import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../../src/gates/browser/find.ts';
import { routeName, routeUrl, smokePass } from '../../../src/gates/browser/smoke.ts';
import { browser, browserTest } from '../../support/browser.ts';

function options() {
  const screenshots = mkdtempSync(join(tmpdir(), 'smoke-'));
  onTestFinished(() => rmSync(screenshots, { recursive: true, maxRetries: 10 }));
  return { screenshots, viewports: [375], signal: new AbortController().signal };
}

browserTest('a fault is told apart from evidence and from a sound page', async () => {
  const html = (body: string, status = 200) => [status, { 'content-type': 'text/html' }, `<!doctype html>${body}`];
  const pages = {
    '/late': html('<body><script>setTimeout(() => document.body.append("Here"), 600)</script>'),
    '/json': [200, { 'content-type': 'application/json' }, '{}'],
    '/image': [200, { 'content-type': 'image/svg+xml' }, '<svg xmlns="http://www.w3.org/2000/svg"/>'],
    '/locked': [401, {}, ''],
    '/moved': [302, { location: '/json' }, ''],
    '/noisy': html('Hi<script>console.error("No user")</script>'),
    '/script': html('Hi<script src="/gone.js"></script>'),
    '/style': html('<link rel="stylesheet" href="/late">Hi'),
    '/fetch': html('Hi<script>fetch("/down")</script>'),
    '/down': [503, {}, ''],
    '/rejected': html('Hi<script>Promise.reject(new Error("No data"))</script>'),
  };
  const server = createServer((request, response) => {
    const [status, headers, body] = pages[request.url as string] ?? [404, {}, 'Not found'];
    response.writeHead(status, headers).end(body);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const results = await smokePass({ ...options(), browser: browser as string, url, routes: Object.keys(pages) });

  const said = results.map((one) => [
    one.route,
    [...one.failures.map((f) => `${f.kind}: ${f.message}`), ...one.evidence],
  ]);
  expect(Object.fromEntries(said)).toEqual({
    '/late': [],
    '/json': [],
    '/image': [],
    '/locked': ['The page answered HTTP 401.'],
    '/moved': ['Redirected to /json'],
    '/noisy': ['Console error: No user'],
    '/script': ['asset: The script /gone.js did not load: HTTP 404.'],
    '/style': ['asset: The stylesheet /late did not load: HTML came instead.'],
    '/fetch': ['server-error: GET /down answered HTTP 503.'],
    '/down': ['server-error: The page answered HTTP 503.'],
    '/rejected': ['exception: Uncaught exception: Error: No data'],
  });
  expect(existsSync(results[0].screenshot as string)).toBe(true);
});

test('a browser that cannot be launched is an error that gives the fix', async () => {
  const pass = smokePass({ ...options(), browser: process.execPath, url: 'http://localhost', routes: [] });
  await expect(pass).rejects.toMatchObject({ problems: [{ hint: expect.stringContaining('ui.browser') }] });
});

test('nothing stands in for a configured browser', () => {
  expect(findBrowser('/no/such/browser')).toBeNull();
  expect(findBrowser(process.execPath)).toBe(process.execPath);
});

test.each([
  ['/a?b=1#c', 'http://localhost:9/a?b=1#c'],
  ['index.html', 'http://localhost:9/index.html'],
  ['@other.invalid', 'http://localhost:9/@other.invalid'],
  ['http://localhost:3000/a', 'http://localhost:9/a'],
  ['//other.invalid/a', undefined],
  ['https://other.invalid/', undefined],
  ['file:///a', undefined],
])('the route %s stays in the app', (route, expected) => {
  expect(routeUrl('http://localhost:9', route)?.href).toBe(expected);
});

test('each route has a safe file name of its own', () => {
  const names = ['/', '/index', '/a/b', '/a-b', '/A/b', '/../../x', '/é', `/${'x'.repeat(400)}`].map(routeName);
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) expect(name).toMatch(/^[a-z\d][\w-]{0,80}$/);
});
