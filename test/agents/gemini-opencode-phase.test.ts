import { beforeAll, describe, expect, test } from 'vitest';
import { installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig } from '../support/rig.ts';

const CHECK = `if (require('./src/1.1/total.cjs') !== 5) throw new Error('the total is ' + 'wrong');\n`;
const done = (notes) => ({ text: `SPRINT RESULT:\nCOMPLETED: 1\nNOTES: ${notes}` });
const MET = ['1', 'task 1'].map((subject) => `- 1.1 | ${subject} | MET | src/1.1/total.cjs:1 does it`);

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

  test('mends a failed check in the same conversation, and can neither commit nor write as a reviewer', async () => {
    const { rig, server, run } = await setUp();
    const implementer = [
      { write: 'src/1.1/total.cjs', content: 'module.exports = 6;\n' },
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
      done('second try'),
    ];
    const reviewer = [
      { write: 'by-reviewer.txt' },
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

    const outcome = await run('--json');

    expect(outcome).toExit(0);
    expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
    expect(rig.git('log', '--format=%s')).not.toContain('sneaked');
    expect(rig.exists('by-reviewer.txt')).toBe(false);
    const asked = (step) => server.requests.find((request) => request.step === step).text;
    expect(asked(implementer[4])).toMatch(/NOTES: first try.*the total is wrong/s);
    expect(asked(reviewer[2])).not.toContain('kept with the run');
    expect(asked(reviewer[3])).toContain('kept with the run');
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
