import { expect, test } from 'vitest';
import { missingPrograms } from '../../../src/workflows/phase/programs.ts';
import { Rig } from '../../support/rig.ts';

const skill = (description) => `---\ndescription: ${description}\n---\nSteps.\n`;
const routed = () =>
  new Rig({
    phases: {
      4: [
        { id: '4.1', tasks: [{ text: 'Add a save button to the form', module: 'src/Save.tsx' }] },
        { id: '4.2', tasks: ['Handle Stripe webhooks'], extra: '### Verification\n- ui: /pay\n- skills: absent' },
        '4.3',
      ],
    },
    files: {
      'docs/design/design-system.md': '# Design system\n## Buttons\n## Charts\n## Forms\n',
      '.claude/skills/stripe/SKILL.md': skill('Stripe payments: checkout and webhooks'),
      '.claude/skills/pdf/SKILL.md': skill('Fill in a PDF form'),
      '.agents/skills/web-testing/SKILL.md': skill('Drives a browser'),
    },
    config: 'check: "true"\nui: { browser: /nonexistent }\n',
  });

test('a dry run shows the routing and the steps, and writes nothing', async () => {
  const rig = routed();
  const before = rig.everything();
  const flags = ['4', '--dry-run', '--skill', 'web-testing'];

  const [text, json] = await Promise.all([rig.run(...flags), rig.cli(...flags, '--json')]);

  for (const part of ['UI skill', '(Buttons, Forms)', '"absent" is not installed', 'MCP servers connected: none'])
    expect(text.output).toContain(part);
  const { routing, steps, mcpServers } = JSON.parse(json.stdout);
  expect(routing).toMatchObject({
    4.1: { kind: 'ui', implement: [], test: [rig.path('.agents/skills/web-testing/SKILL.md')] },
    4.2: { kind: 'mixed', implement: [rig.path('.claude/skills/stripe/SKILL.md')], missing: ['absent'] },
    4.3: { kind: 'general', design: null },
  });
  expect(steps.map(({ role }) => role)).toEqual(['implement', 'review', 'wave-test']);
  expect(mcpServers).toBeNull();
  expect(rig.everything()).toEqual(before);
});

test('a missing browser stops the run before anything runs; without the wave test, each implementer gets its routing', async () => {
  const rig = routed();

  const refused = await rig.run('4', '--yes', '--check', 'touch ran');
  expect(refused).toExit(2);
  for (const part of ['ui.browser', '--no-wave-test', 'chromium']) expect(refused.output).toContain(part);
  expect([rig.agent.calls, rig.exists('ran')]).toEqual([[], false]);

  const run = await rig.run('4', '--no-wave-test');
  expect(run).toExit(0);
  expect(run.output).toContain('"absent" is not installed');
  const [ui, mixed, general] = ['4.1', '4.2', '4.3'].map((unit) => rig.agent.find({ unit })[0].prompt);
  expect(ui).toContain(`${rig.path('docs/design/design-system.md')} (read only: Buttons, Forms)`);
  expect([ui, mixed, general].map((prompt) => prompt.includes('375 px'))).toEqual([true, false, false]);
  expect([mixed, general].map((prompt) => prompt.includes('design-system.md'))).toEqual([true, false]);
  expect(mixed).toContain(rig.path('.claude/skills/stripe/SKILL.md'));
});

test.each([
  ['no-such-program --all', 1],
  ['/no/such/program', 1],
  ['node --test', 0],
  ['cd app && no-such-program', 0],
  ['./scripts/ci.sh', 0],
  ['scripts/ci.sh', 0],
  ['CI=1 node x', 0],
  ['own () { true; }; own', 0],
])('the check %j gets %i warnings of a missing program', (command, warnings) => {
  expect(missingPrograms([command])).toHaveLength(warnings);
});
