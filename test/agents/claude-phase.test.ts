import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { REPLY_USAGE, startModelServer } from '../support/model-server.ts';
import { claudeEnv, installAgentClis } from '../support/real-agents.ts';
import { Rig } from '../support/rig.ts';

/** One scripted reply, at Claude Code's price for its default model. */
const REPLY_COST = 0.00504;
const CHECK = `const total = require('./src/1.1/total.cjs')([2, 3]);
if (total !== 5) throw new Error('the total came out as ' + total);\n`;

const done = (notes) => ({ text: `TASK 1 DONE\n\nSPRINT RESULT:\nCOMPLETED: 1\nNOTES: ${notes}` });
const met = (...units) => ({
  text: [
    'VERIFY RESULT:',
    'CRITERIA:',
    ...units.flatMap(([id, file]) =>
      ['1', 'task 1'].map((subject) => `- ${id} | ${subject} | MET | ${file}:1 does it`),
    ),
    'NOTES: NONE',
  ].join('\n'),
});

beforeAll(installAgentClis);

test('Claude Code builds a phase of two waves, and mends a failed check in the same conversation', async () => {
  const rig = new Rig({
    phases: { 1: [{ id: '1.1', checks: ['node check.cjs'] }, '1.2', { id: '1.3', depends: 'Sprint 1.1' }] },
    files: { 'check.cjs': CHECK },
  });
  const model = await startModelServer({ cli: 'claude', repo: rig.root });
  onTestFinished(model.close);
  Object.assign(rig.env, await claudeEnv(join(rig.dir, 'claude'), model.url), {
    HOME: rig.env.HOME,
    PATH: `${join(rig.dir, 'claude/bin')}:${rig.env.PATH}`,
  });
  const total = (sign) => `module.exports = (lines) => lines.reduce((a, b) => a ${sign} b);\n`;
  const routes = [
    {
      when: '# Your unit: 1.1',
      steps: [
        { text: 'TASK 1 START', write: 'src/1.1/total.cjs', content: total('*') },
        done('first try'),
        { write: 'src/1.1/total.cjs', content: total('+') },
        done('total.cjs takes an array'),
      ],
    },
    {
      when: '# Your unit: 1.2',
      steps: [{ shell: 'mkdir -p src/1.2 && echo label > src/1.2/label.txt' }, done('NONE')],
    },
    { when: '# Your unit: 1.3', steps: [{ write: 'src/1.3/invoice.txt' }, done('NONE')] },
    {
      when: '# Unit 1.1:',
      steps: [
        { tool: 'Read', args: { file_path: rig.path('src/1.1/total.cjs') } },
        met(['1.1', 'src/1.1/total.cjs'], ['1.2', 'src/1.2/label.txt']),
      ],
    },
    { when: '# Unit 1.3:', steps: [met(['1.3', 'src/1.3/invoice.txt'])] },
  ];
  model.route(...routes);

  const outcome = await rig.cli('1', '--json');

  expect(outcome).toExit(0);
  expect(rig.statuses(1)).toEqual({ 1.1: ['x'], 1.2: ['x'], 1.3: ['x'] });
  expect(rig.read('src/1.1/total.cjs')).toBe(total('+'));
  expect(rig.read('src/1.2/label.txt')).toBe('label\n');

  const steps = routes.flatMap((route) => route.steps);
  expect(model.requests).toHaveLength(steps.length);
  const asked = (route, step) => model.requests.find((request) => request.step === routes[route].steps[step]).text;
  expect(asked(0, 2)).toMatch(/NOTES: first try.*the total came out as 6/s);
  expect(asked(2, 0)).toContain('total.cjs takes an array');
  expect(asked(3, 0)).toContain(`+${total('+')}`);

  expect(JSON.parse(outcome.stdout).usage).toMatchObject({
    calls: 6,
    inputTokens: steps.length * REPLY_USAGE.inputTokens,
    cachedTokens: steps.length * REPLY_USAGE.cachedTokens,
    outputTokens: steps.length * REPLY_USAGE.outputTokens,
    costUsd: expect.closeTo(steps.length * REPLY_COST, 4),
  });
});
