// Times a smoke pass of 5 routes at 2 viewports against a bare browser launch with one page load.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { bundle } from './support.mjs';

const ROUNDS = 3;
const LIMIT = 3;

const sources = ['find', 'launch', 'smoke'].map((name) => `src/gates/browser/${name}.ts`);
const { findBrowser, smokePass, QUIET_FLAGS } = await import(await bundle(sources));
const browser = findBrowser();
if (!browser) throw new Error('This benchmark needs Chrome or Chromium.');

const server = createServer((request, response) => {
  response.writeHead(200, { 'content-type': 'text/html' });
  response.end(`<!doctype html><h1>${request.url}</h1>${'<p>A line of the page.</p>'.repeat(15)}`);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${server.address().port}`;
const screenshots = mkdtempSync(join(tmpdir(), 'bench-smoke-'));

async function bare() {
  const launched = await chromium.launch({ executablePath: browser, args: QUIET_FLAGS });
  await (await launched.newPage()).goto(url);
  await launched.close();
}

async function smoke() {
  const routes = ['/', '/a', '/b', '/c', '/d'];
  const { signal } = new AbortController();
  const pages = await smokePass({ browser, url, routes, viewports: [375, 1280], screenshots, signal });
  if (pages.some((page) => page.failures.length > 0 || !page.screenshot)) throw new Error(JSON.stringify(pages));
}

const times = new Map([bare, smoke].map((work) => [work, []]));
await bare();
for (let round = 0; round < ROUNDS; round++) {
  for (const [work, list] of times) {
    const began = performance.now();
    await work();
    list.push(Math.round(performance.now() - began));
  }
}
server.close();
rmSync(screenshots, { recursive: true });

const [bareMs, smokeMs] = [...times.values()].map((list) => list.sort((a, b) => a - b)[ROUNDS >> 1]);
const ratio = smokeMs / bareMs;
console.log(`Bare launch ${bareMs} ms, smoke pass ${smokeMs} ms (medians of ${ROUNDS})`);
console.log(`Ratio ${ratio.toFixed(2)} (limit ${LIMIT}), load average ${loadavg()[0].toFixed(1)}`);
if (ratio >= LIMIT) process.exitCode = 1;
