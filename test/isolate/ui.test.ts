import { expect, test } from 'vitest';
import { serveApp } from '../../src/gates/browser/serve.ts';
import { freePort } from '../../src/system/ports.ts';
import { GOOD, PASS, uiSprint, webRig } from '../gates/browser/web-app.ts';
import { browserTest } from '../support/browser.ts';
import { Rig, until } from '../support/rig.ts';

const HARNESS = 'docs/testing/wave-test-harness.md';

browserTest('two UI sprints are tested at once, and their screenshots and notes reach the checkout', async () => {
  const ids = ['4.1', '4.2'];
  const sprints = ids.map((id) => ({ ...uiSprint(id), module: `src/${id}/` }));
  const rig = webRig({ phases: { 4: sprints } });
  rig.write({ 'web/shelf.html': GOOD });
  const testers = () => rig.agent.find({ role: 'wave-test' });
  rig.agent.on({ role: 'wave-test' }, async ({ units, prompt }) => {
    await until(() => testers().length === 2);
    expect(rig.exists(/\/\S+shelf-375\.png/.exec(prompt)[0])).toBe(true);
    return { answer: PASS, write: { [HARNESS]: `# Harness\n\nSeed ${units[0]} first.\n` } };
  });

  expect(await rig.run('4', '--isolate', '--check', 'true')).toExit(0);

  expect(new Set(testers().map(({ env }) => env.PHASE_RUN_URL)).size).toBe(2);
  for (const id of ids)
    expect(rig.exists(`docs/phases/.runs/screenshots/phase-4/sprint-${id}/shelf-375.png`)).toBe(true);
  expect(rig.read(HARNESS).split('\n').filter(Boolean).sort()).toEqual([
    '# Harness',
    'Seed 4.1 first.',
    'Seed 4.2 first.',
  ]);
  expect(rig.agent.calls).toHaveLength(6);
  for (const { prompt, request } of rig.agent.calls) expect(prompt + JSON.stringify(request)).not.toContain(rig.root);
});

test('two copies of an app with a fixed port take turns', async () => {
  const port = await freePort();
  const server = `require('node:http').createServer((_, response) => response.end(process.env.COPY)).listen(${port}, '127.0.0.1');`;
  const rig = new Rig({ files: { 'server.cjs': server }, git: 'none' });
  const project = { appRoot: rig.root, config: { ui: { serve: 'node server.cjs', url: `http://127.0.0.1:${port}` } } };
  const { signal } = new AbortController();

  const answers = ['a', 'b'].map(async (COPY) => {
    const dir = rig.path(`../${COPY}`);
    const app = await serveApp({ project, env: { COPY }, routes: ['/'], dir, timeoutMs: 60_000, signal });
    if (!app.ok) return app.message;
    const text = await (await fetch(app.url)).text();
    await app.stop();
    return text;
  });

  expect(await Promise.all(answers)).toEqual(['a', 'b']);
});
