// Times `phase-run watch` on journals of 100,000 events, from the start of the command to the painted page.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';

const EVENTS = 100_000;
const ROUNDS = 3;
const LIMIT_MS = 2000;

const checkout = fileURLToPath(new URL('..', import.meta.url));
const built = join(checkout, 'node_modules', '.cache', `bench-viewer-${process.pid}`);
process.on('exit', () => rmSync(built, { recursive: true, force: true }));
execFileSync(process.execPath, [join(checkout, '.ci', 'build.mjs'), built], { stdio: 'inherit' });
const cli = join(built, 'phase-run.js');
const outfile = join(built, 'browser.cjs');
const contents = "export { findBrowser } from './find.ts'; export { QUIET_FLAGS } from './launch.ts';";
const stdin = { contents, resolveDir: join(checkout, 'src/gates/browser') };
buildSync({ stdin, outfile, bundle: true, platform: 'node', external: ['playwright-core'], logLevel: 'error' });
const { findBrowser, QUIET_FLAGS } = (await import(pathToFileURL(outfile).href)).default;
const executablePath = findBrowser();
if (!executablePath) throw new Error('This benchmark needs Chrome or Chromium.');
const root = mkdtempSync(join(tmpdir(), 'bench-viewer-'));
execFileSync('git', ['init', '-q', root]);
mkdirSync(join(root, '.git/phase-run'));

const plan = { format: 'phase', path: join(root, 'docs/phases/Phase-1-Work.md'), title: 'Work', phase: 1 };
const tree = 'a'.repeat(40);
const usage = { inputTokens: 9000, cachedTokens: 60_000, outputTokens: 2000, costUsd: 0.2 };
const claim = { completed: [1, 2], blocked: [], manual: [], reasons: {}, notes: 'Done.', decisions: [], followUps: [] };
const check = { command: 'npm test', ok: true, exitCode: 0, ms: 900, log: join(root, 'log'), excerpt: 'pass 48' };

/** A sprint that is sent back once, and then passes. */
function* sprint(id, index) {
  const units = [id];
  const base = { tree, start: tree };
  yield { type: 'wave.opened', wave: id, index, plan, units: { [id]: 'digest' }, base, guarded: {} };
  for (const attempt of [1, 2]) {
    const call = function* (role) {
      const name = `${id}-${role}-${attempt}`;
      yield { type: 'call.started', call: name, role, units, agent: 'claude', attempt, dir: join(root, name) };
      yield { type: 'call.finished', call: name, ms: 1000, usage };
    };
    const [verdict, status] = attempt === 1 ? ['NOT_MET', 'FAIL'] : ['MET', 'PASS'];
    const verdicts = [{ unit: id, subject: 'criterion', n: 1, text: 'It works', verdict, evidence: 'src/a.ts:1' }];
    const result = {
      gate: 'verify',
      status,
      tree,
      checks: [check],
      verdicts,
      findings: [],
      affected: units,
      changed: [],
    };
    yield { type: 'unit.started', unit: id, title: 'A part', tasks: [1, 2], attempt };
    yield* call('implement');
    for (const state of ['start', 'done']) yield { type: 'task.progress', unit: id, n: 1, state };
    yield { type: 'unit.implemented', unit: id, claim, agent: 'claude' };
    yield { type: 'gate.started', gate: 'verify', units, attempt, claims: { [id]: claim } };
    yield { type: 'check.started', command: check.command };
    yield { type: 'check.finished', result: check };
    yield* call('review');
    yield { type: 'gate.finished', units, attempt, result };
    if (attempt === 1) yield { type: 'gate.retried', gate: 'verify', units, attempt: 2 };
  }
  yield { type: 'wave.closed', outcome: 'passed', tree };
}

/** Writes the journal, and gives the sprints of each run. */
function writeJournal(runs) {
  const sprints = Math.ceil(EVENTS / runs / [...sprint('', 0)].length);
  const ids = Array.from({ length: sprints }, (_, n) => `1.${n + 1}`);
  const tasks = [1, 2].map((n) => ({ n, text: 'Build a piece of it', status: 'open', modules: ['src/'] }));
  const units = ids.map((id, n) => ({
    id,
    title: 'A part',
    dependsOn: ids.slice(n - 1, n),
    tasks,
    criteria: ['It works'],
  }));
  const schedule = { plan, units, waves: ids.map((id) => [id]), waits: {}, skipped: [] };
  const events = [
    { type: 'run.started', workflow: 'phase', command: 'phase-run 1', root, pid: 1, maxAttempts: 3 },
    { type: 'plan.scheduled', schedule },
    ...ids.flatMap((id, n) => [...sprint(id, n + 1)]),
    { type: 'run.ended', ending: { kind: 'done' }, exitCode: 0 },
  ];
  const lines = [];
  for (let run = 0; run < runs; run++) {
    for (const event of events) {
      const ts = new Date(1.8e12 + lines.length * 1000).toISOString();
      lines.push(`${JSON.stringify({ v: 1, ts, run: `run-${run}`, ...event })}\n`);
    }
  }
  writeFileSync(join(root, '.git/phase-run/journal.jsonl'), lines.join(''));
  return { events: lines.length, sprints };
}

async function open(browser, sprints) {
  const page = await browser.newPage();
  const began = performance.now();
  const viewer = spawn(process.execPath, [cli, 'watch'], { cwd: root, stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const [url] = await once(viewer.stdout, 'data');
    await page.goto(String(url).trim());
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    const ms = Math.round(performance.now() - began);
    const title = await page.title();
    if (!title.includes(`Done ${sprints}/${sprints}`) || (await page.locator('#damaged').count()))
      throw new Error(`The page is wrong: ${title}`);
    return ms;
  } finally {
    viewer.kill();
    await page.close();
  }
}

const browser = await chromium.launch({ executablePath, args: QUIET_FLAGS });
try {
  for (const runs of [1, 500]) {
    const { events, sprints } = writeJournal(runs);
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await open(browser, sprints));
    const ms = times.sort((a, b) => a - b)[ROUNDS >> 1];
    console.log(`${events} events in ${runs === 1 ? 'one run' : `${runs} runs`}: ${ms} ms (median of ${ROUNDS})`);
    if (ms >= LIMIT_MS) process.exitCode = 1;
  }
} finally {
  await browser.close();
  rmSync(root, { recursive: true });
}
console.log(`Limit ${LIMIT_MS} ms, load average ${loadavg()[0].toFixed(1)}`);
