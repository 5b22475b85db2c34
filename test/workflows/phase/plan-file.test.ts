import { expect, test } from 'vitest';
import { phaseFile, planPath, Rig } from '../../support/rig.ts';

test('sprints and checkboxes inside fences and comments are neither run nor ticked', async () => {
  const example = '# Sprint 4.9 — Only an example\n\n### Tasks\n- [ ] Not a task\n';
  const plan = `# Phase 4 — Work

\`\`\`markdown
${example}\`\`\`

# Sprint 4.1 — Real

### Tasks
- [ ] The real task

~~~
- [ ] Not a task either
~~~

<!--
${example}-->
`;
  const rig = new Rig({ phases: { 4: plan } });

  expect(await rig.run('4')).toExit(0);

  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(rig.agent.calls[0].request.units[0].tasks).toMatchObject([{ n: 1, text: 'The real task' }]);
  expect(rig.plan(4)).toBe(plan.replace('[ ] The real', '[x] The real'));
});

test('a CRLF plan with a BOM runs the same, and keeps every byte but the ticks', async () => {
  const sprints = [{ id: '4.1', tasks: ['Größe 大小 🙂', {}], checks: ['test -d src/4.1'] }, '4.2'];
  const plan = `\uFEFF${phaseFile(4, sprints).trimEnd().replaceAll('\n', '\r\n')}`;
  const rig = new Rig({ phases: { 4: plan } });

  expect(await rig.run('4')).toExit(0);

  expect(rig.agent.trace(2)).toEqual(['review 4.1,4.2']);
  expect(rig.plan(4)).toBe(plan.replaceAll('| — |', '| x |'));
});

test('the right row is ticked among a padded phase number, ids that look alike and tasks with one title', async () => {
  const tasks = ['Write the tests', 'Write the tests'];
  const path = 'docs/phases/phase-03-padded.md';
  const plan = (status) =>
    phaseFile('03', [
      { id: '3.1', tasks },
      { id: '3.10', tasks: status.map((cell) => ({ text: tasks[0], status: cell })) },
    ]);
  const rig = new Rig({ files: { [path]: plan(['—', '—']) } });
  rig.agent.on({ role: 'implement' }, { claim: { completed: [2], blocked: { 1: 'No key' } } });

  expect(await rig.run('3.10', '--no-review')).toExit(3);

  expect(rig.agent.trace()).toEqual(['implement 3.10']);
  expect(rig.read(path)).toBe(plan(['BLOCKED', 'x']));
});

test('a plan and a prompt of 300 KB run', async () => {
  const preamble = `\`\`\`\n${'A line of background that every implementer needs.\n'.repeat(6000)}\`\`\`\nThe last word.`;
  const rig = new Rig({ phases: { 4: phaseFile(4, ['4.1'], { preamble }) } });

  expect(await rig.run('4')).toExit(0);

  expect(rig.agent.calls[0].prompt).toContain(preamble);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('an agent that ticks its own rows has them put back, and they stay open when the work fails', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['false'] }] } });
  const plan = rig.plan(4);
  rig.agent.on({ role: 'implement' }, { write: { [planPath(4)]: plan.replace('| — |', '| x |') } });

  expect(await rig.run('4', '--max-attempts', '1')).toExit(1);

  expect(rig.plan(4)).toBe(plan);
});

test('a sync that failed is all that the next run repeats', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['echo ran >> ../checks'] }] } });
  const plan = rig.plan(4);
  // File modes do not stop root, so the plan is made read-only beneath Node's own file calls.
  const refuse = `const fs = require('node:fs');
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => {
      if (to === ${JSON.stringify(rig.path(planPath(4)))}) throw Object.assign(new Error('EACCES'), { code: 'EACCES' });
      rename(from, to);
    };
    require('node:module').syncBuiltinESMExports();`;
  rig.write({ '../read-only-plan.cjs': refuse });
  rig.env.NODE_OPTIONS = `--require ${JSON.stringify(rig.path('../read-only-plan.cjs'))}`;

  const failed = await rig.run('4');

  expect(failed).toExit(1);
  expect(failed.output).toContain('Phase-4-Work.md');
  expect(rig.plan(4)).toBe(plan);
  expect(rig.runLog(4).at(-1)).toMatchObject({ gate: 'doc_sync', result: 'fail' });

  delete rig.env.NODE_OPTIONS;
  expect(await rig.follow(failed, /^phase-run 4/)).toExit(0);

  expect(rig.plan(4)).toBe(plan.replace('| — |', '| x |'));
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(rig.read('../checks')).toBe('ran\n');
});

test('no command calls a phase finished without naming its open boxes', async () => {
  const plan =
    '# Phase 4\n\n## Sprint 1\n- [ ] First\n\nDepends on: none\n- [ ] Second\n\n### Out of Scope\n- [ ] Fines\n';
  const rig = new Rig({ phases: { 4: plan } });
  const said = ':10: under "Out of Scope": [ ] Fines';

  const { stdout } = await rig.run('4.1');
  expect(stdout.slice(stdout.indexOf('✓ Done.'))).toContain(said);
  expect(rig.plan(4)).toBe(plan.replace('[ ] First', '[x] First').replace('[ ] Second', '[x] Second'));

  for (const args of [['check'], ['4', '--dry-run'], ['report'], ['status'], ['4']]) {
    expect((await rig.cli(...args)).stdout.replace(/\s+/g, ' '), args.join(' ')).toContain(said);
  }
  for (const args of [['check'], ['4', '--dry-run']]) {
    const { leftOut } = JSON.parse((await rig.cli(...args, '--json')).stdout);
    expect(leftOut).toMatchObject([{ line: 10, text: 'Fines', open: true, reason: 'under "Out of Scope"' }]);
  }
});
