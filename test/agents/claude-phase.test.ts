import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { MCP_SERVER } from '../support/mcp-server.ts';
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

test('Claude Code builds a phase in workspaces, with the servers of the checkout, and mends a failed check in the same conversation', async () => {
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
  const server = { command: 'node', args: [join(rig.dir, 'server.cjs')] };
  const folder = { hasTrustDialogAccepted: true, mcpServers: { local: server } };
  rig.write({
    '../server.cjs': MCP_SERVER,
    '../home/.claude.json': JSON.stringify({ projects: { [rig.root]: folder } }),
    '.gitignore': 'settings.local.json\n',
    '.claude/settings.local.json': JSON.stringify({ enabledMcpjsonServers: ['shared'] }),
    '.mcp.json': JSON.stringify({ mcpServers: { shared: server } }),
  });
  const write = (unit, file, rest = {}) => ({
    ...rest,
    get write() {
      return rig.inWorkspace(unit, file);
    },
  });
  const total = (sign) => `module.exports = (lines) => lines.reduce((a, b) => a ${sign} b);\n`;
  const routes = [
    {
      when: '# Your unit: 1.1',
      steps: [
        write('1.1', 'src/1.1/total.cjs', { text: 'TASK 1 START', content: total('*') }),
        done('first try'),
        write('1.1', 'src/1.1/total.cjs', { content: total('+') }),
        done('total.cjs takes an array'),
      ],
    },
    {
      when: '# Your unit: 1.2',
      steps: [
        { tool: 'mcp__local__count', args: {} },
        { tool: 'mcp__shared__count', args: {} },
        { shell: 'mkdir -p src/1.2 && echo label > src/1.2/label.txt' },
        done('NONE'),
      ],
    },
    { when: '# Your unit: 1.3', steps: [write('1.3', 'src/1.3/invoice.txt'), done('NONE')] },
    {
      when: '# Unit 1.1:',
      steps: [
        {
          tool: 'Read',
          get args() {
            return { file_path: rig.inWorkspace('1.1', 'src/1.1/total.cjs') };
          },
        },
        met(['1.1', 'src/1.1/total.cjs']),
      ],
    },
    { when: '# Unit 1.2:', steps: [met(['1.2', 'src/1.2/label.txt'])] },
    { when: '# Unit 1.3:', steps: [met(['1.3', 'src/1.3/invoice.txt'])] },
  ];
  model.route(...routes);

  const outcome = await rig.cli('1', '--isolate', '--json');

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
  expect(asked(1, 2).match(/there are 42 rows/g)).toHaveLength(2);
  expect(JSON.parse(rig.read('../home/.claude.json')).projects).toEqual({
    [rig.root]: expect.objectContaining(folder),
  });

  expect(JSON.parse(outcome.stdout).usage).toMatchObject({
    calls: 7,
    inputTokens: steps.length * REPLY_USAGE.inputTokens,
    cachedTokens: steps.length * REPLY_USAGE.cachedTokens,
    outputTokens: steps.length * REPLY_USAGE.outputTokens,
    costUsd: expect.closeTo(steps.length * REPLY_COST, 4),
  });
});
