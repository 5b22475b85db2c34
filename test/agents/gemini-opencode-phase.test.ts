import { beforeAll, describe, expect, test } from 'vitest';
import { MCP_SERVER } from '../support/mcp-server.ts';
import { installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig, until } from '../support/rig.ts';

const CHECK = `if (require('./src/1.1/total.cjs') !== 5) throw new Error('the total is ' + 'wrong');\n`;
const done = (notes) => ({ text: `SPRINT RESULT:\nCOMPLETED: 1\nNOTES: ${notes}` });
const MET = ['1', 'task 1'].map((subject) => `- 1.1 | ${subject} | MET | src/1.1/total.cjs:1 does it`);

/** For each CLI: the project's file that names an MCP server, its content, the server's tool, and the user's config. */
const PROJECT_SERVER = {
  gemini: (path) => [
    '.gemini/settings.json',
    { mcpServers: { db: { command: 'node', args: [path] } } },
    'mcp_db_count',
    '.gemini/settings.json',
  ],
  opencode: (path) => [
    'opencode.json',
    { $schema: 'https://opencode.ai/config.json', mcp: { db: { type: 'local', command: ['node', path] } } },
    'db_count',
    '.config/opencode/opencode.json',
  ],
};

beforeAll(installAgentClis);

describe.each([
  { cli: 'gemini', model: 'gemini-2.5-pro', replyCost: null, read: ['read_file', 'file_path'] },
  { cli: 'opencode', model: 'mock/m1', replyCost: 0.00381, read: ['read', 'filePath'] },
])('$cli', ({ cli, model, replyCost, read: [readTool, pathKey] }) => {
  async function setUp() {
    const rig = new Rig({ phases: { 1: [{ id: '1.1', checks: ['node check.cjs'] }] }, files: { 'check.cjs': CHECK } });
    const server = (await useAgents(rig, cli))[cli];
    return { rig, server, run: (...flags) => rig.cli('1', '--agent', cli, '--model', model, ...flags) };
  }

  test("in a workspace, has the project's servers, mends a failed check in the same conversation, and can neither commit nor write as a reviewer", async () => {
    const { rig, server } = await setUp();
    const [file, settings, tool, userFile] = PROJECT_SERVER[cli](rig.path('../server.cjs'));
    rig.write({ '../server.cjs': MCP_SERVER, '.gitignore': `${file}\n`, [file]: JSON.stringify(settings) });
    const trust = JSON.stringify({ [rig.root]: 'TRUST_FOLDER' });
    rig.write({ '../home/.gemini/trustedFolders.json': trust });
    const userConfig = () => ({ ...JSON.parse(rig.read(`../home/${userFile}`)), $schema: undefined });
    const configBefore = userConfig();
    const implementer = [
      {
        get write() {
          return rig.inWorkspace('1.1', 'src/1.1/total.cjs');
        },
        content: 'module.exports = 6;\n',
      },
      { shell: 'true && git commit --allow-empty -m sneaked' },
      { shell: 'git -C . commit --allow-empty -m sneaked' },
      done('first try'),
      // By way of the diff, the reviewer's prompt names a file in the run's folder.
      {
        get shell() {
          const note = `${rig.journal().find(({ type }) => type === 'call.started').dir}/note.txt`;
          rig.write({ [note]: 'kept with the run' });
          return `echo "module.exports = 5; // ${note}" > src/1.1/total.cjs`;
        },
      },
      { tool, args: {} },
      done('second try'),
    ];
    const reviewer = [
      {
        get write() {
          return rig.inWorkspace('1.1', 'by-reviewer.txt');
        },
      },
      { shell: 'touch by-reviewer.txt' },
      {
        tool: readTool,
        get args() {
          return { [pathKey]: /\/\S+\/note\.txt/.exec(server.requests.at(-1).text)[0] };
        },
      },
      { text: ['VERIFY RESULT:', 'CRITERIA:', ...MET].join('\n') },
    ];
    server.route({ when: '# Your unit: 1.1', steps: implementer }, { when: '# Unit 1.1:', steps: reviewer });

    const running = rig.spawn(['phase-run', '1', '--agent', cli, '--model', model, '--isolate', '--json']);
    // On a busy machine, the whole run may outlast the rig's patience.
    for (const type of ['unit.started', 'call.started'])
      await until(() => rig.journal().some((entry) => entry.type === type));
    for (const next of [implementer[0], implementer[4], reviewer[0]])
      await until(
        () => server.requests.some(({ step }) => step === next),
        () => JSON.stringify(rig.journal().at(-1)),
      );
    const outcome = await running.ended();

    expect(outcome).toExit(0);
    expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
    expect(rig.git('log', '--all', '--reflog', '--format=%s')).not.toContain('sneaked');
    expect([rig.exists('by-reviewer.txt'), rig.exists(rig.inWorkspace('1.1', 'by-reviewer.txt'))]).toEqual([
      false,
      false,
    ]);
    const asked = (step) => server.requests.find((request) => request.step === step).text;
    expect(asked(implementer[4])).toMatch(/NOTES: first try.*the total is wrong/s);
    expect(asked(reviewer[2])).not.toContain('kept with the run');
    expect(asked(reviewer[3])).toContain('kept with the run');
    expect(asked(implementer[6])).toContain('there are 42 rows');
    expect(userConfig()).toEqual(configBefore);
    expect(rig.read('../home/.gemini/trustedFolders.json')).toBe(trust);
    const replies = implementer.length + reviewer.length;
    expect(JSON.parse(outcome.stdout).usage).toMatchObject({
      calls: 3,
      inputTokens: replies * 1000,
      cachedTokens: replies * 200,
      outputTokens: replies * 50,
      costUsd: replyCost && expect.closeTo(replies * replyCost, 4),
    });
  });

  test.each([
    ['limit', 'usage-limit', /limit/i],
    [401, 'login', new RegExp(`\`${cli}|API_KEY`)],
  ])('a %s reply pauses the run as %s', async (error, kind, fix) => {
    const { rig, server, run } = await setUp();
    server.script({ error });
    const before = rig.statuses(1);
    const outcome = await run('--no-wait');
    expect(outcome).toExit(3);
    expect(outcome.output).toMatch(fix);
    expect(rig.statuses(1)).toEqual(before);
    const { failure } = rig.journal().find(({ type }) => type === 'call.finished');
    expect(failure.kind).toBe(kind);
    if (cli === 'gemini' && error === 'limit') expect((failure.resetAt - Date.now()) / 3_600_000).toBeCloseTo(2, 1);
    expect(server.requests).toHaveLength(1);
  });
});
