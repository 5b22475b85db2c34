import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { announcedUrl, serveApp } from '../../../src/gates/browser/serve.ts';
import type { Project } from '../../../src/project/project.ts';
import { isRunning } from '../../support/cli-process.ts';
import { type Files, until, writeFiles } from '../../support/scratch.ts';

function app(files: Files, ui = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'serve-')));
  const root = join(dir, 'app');
  onTestFinished(() => rmSync(dir, { recursive: true, maxRetries: 10 }));
  writeFiles(root, { pid: '', ...files });
  const project = { workspaceRoot: root, appRoot: root, repoRoot: null, config: { ui } } as Project;
  async function serve(more = {}) {
    const signal = new AbortController().signal;
    const served = await serveApp({ project, routes: ['/'], dir, timeoutMs: 60_000, signal, ...more });
    if (served.ok) onTestFinished(served.stop);
    return served as typeof served & { url: string; isUp(): Promise<boolean>; stop(): Promise<void> };
  }
  return { root, serve, pid: () => Number(readFileSync(join(root, 'pid'), 'utf8')) };
}

test('a server that ignores PORT is found at the address that it prints', async () => {
  const server = `const server = require('http').createServer((_, out) => out.end('mine')).listen(0, '127.0.0.1', () =>
    console.log('  Local:   http://localhost:\\x1b[1m' + server.address().port + '\\x1b[22m/'));`;
  const served = await app({ 's.cjs': server }, { serve: 'node s.cjs' }).serve();
  expect(await (await fetch(served.url)).text()).toBe('mine');
  await served.stop();
  expect(await served.isUp()).toBe(false);
});

test('a server that a watcher restarts is up, and one that it leaves dead is not', async () => {
  const server = `require('http').createServer((ask, out) => (ask.url === '/fall' ? process.exit(1) : out.end())).listen(process.env.PORT, '127.0.0.1');`;
  const served = await app({ 's.cjs': server }, { serve: 'node s.cjs; node s.cjs; sleep 600' }).serve();
  for (const expected of [true, false]) {
    await expect(fetch(`${served.url.replace('localhost', '127.0.0.1')}/fall`)).rejects.toThrow();
    expect(await served.isUp()).toBe(expected);
  }
});

test.each([
  ['Listening on http://0.0.0.0:8000', 'http://localhost:8000'],
  ['Local: http://localhost:5173/shop/', 'http://localhost:5173/shop'],
  ['Proxy created: /v1 -> http://localhost:8080', null],
  ['Network: http://host.invalid:5173/', null],
])('the address announced by "%s" is %s', (line, expected) => {
  expect(announcedUrl(line)).toBe(expected);
});

test('what already answers at ui.url is not taken for the app', async () => {
  const other = await app({ 'index.html': 'other' }).serve();
  const served = await app({}, { serve: 'sleep 60', url: other.url }).serve();
  expect(served).toMatchObject({ ok: false, message: expect.stringContaining('already answers') });
});

test('an app that never answers fails with its output', async () => {
  const served = await app({}, { serve: 'echo Compiling; sleep 60' }).serve({ timeoutMs: 1500 });
  expect(served).toMatchObject({ ok: false, message: expect.stringContaining('did not answer'), output: 'Compiling' });
});

test('an abort stops the app, then throws its reason', async () => {
  const { serve, pid } = app({}, { serve: 'echo $$ > pid; exec sleep 60' });
  const abort = new AbortController();
  const serving = serve({ signal: abort.signal });
  await until(pid);
  abort.abort(new Error('Enough'));
  await expect(serving).rejects.toThrow('Enough');
  expect(isRunning(pid())).toBe(false);
});

test('with no way to serve, the failure says what to configure', async () => {
  expect(await app({}).serve()).toMatchObject({ ok: false, message: expect.stringContaining('ui.serve') });
});

test('the static server gives out no dotfile and nothing outside the app', async () => {
  const { root, serve } = app({ 'index.html': 'a', 'b/index.html': 'b', '.env': 'x', '../outside.txt': 'x' });
  symlinkSync('../outside.txt', join(root, 'out.txt'));
  symlinkSync('.env', join(root, 'env.txt'));
  const { url } = await serve();
  const statuses = (paths: string[]) => Promise.all(paths.map(async (path) => (await fetch(url + path)).status));
  expect(await statuses(['/', '/index.html', '/b'])).toEqual([200, 200, 200]);
  expect(await statuses(['/.env', '/..%2Foutside.txt', '/out.txt', '/env.txt', '/%'])).toEqual(Array(5).fill(404));
});
