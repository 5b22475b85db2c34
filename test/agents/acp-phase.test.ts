import { beforeAll, expect, test } from 'vitest';
import { installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig, until } from '../support/rig.ts';

const CHECK = `if (require('./src/1.1/total.cjs') !== 5) throw new Error('the total is ' + 'wrong');\n`;
const SIGNS = '// @param @check.cjs ops@example.com !ls $HOME $1';
const done = (notes) => ({ text: `SPRINT RESULT:\nCOMPLETED: 1\nNOTES: ${notes}` });
const MET = ['1', 'task 1'].map((subject) => `- 1.1 | ${subject} | MET | src/1.1/total.cjs:1 does it`);

beforeAll(installAgentClis);

test.each([
  { cli: 'gemini', model: 'gemini-2.5-pro', acp: 'gemini --acp --skip-trust' },
  {
    cli: 'opencode',
    model: 'mock/m1',
    acp: `OPENCODE_PERMISSION='{"edit":"ask","bash":"ask","task":"deny"}' opencode acp`,
  },
])(
  '$cli over ACP mends a failed check in the same conversation, gets its prompts unchanged, and can neither commit nor write as a reviewer',
  async ({ cli, model, acp }) => {
    const rig = new Rig({
      phases: { 1: [{ id: '1.1', checks: ['node check.cjs'] }] },
      files: { 'check.cjs': CHECK },
      config: JSON.stringify({ agent: 'mine', model, agents: { mine: { acp } } }),
    });
    const server = (await useAgents(rig, cli))[cli];
    const implementer = [
      { write: 'src/1.1/total.cjs', content: 'module.exports = 6;\n' },
      { shell: 'true && git -C . commit --allow-empty -m sneaked' },
      done('first try'),
      { shell: `echo 'module.exports = 5; ${SIGNS}' > src/1.1/total.cjs` },
      done('second try'),
    ];
    const reviewer = [
      { write: 'by-reviewer.txt' },
      { shell: 'touch by-reviewer.txt' },
      { text: ['VERIFY RESULT:', 'CRITERIA:', ...MET].join('\n') },
    ];
    server.route({ when: '# Your unit: 1.1', steps: implementer }, { when: '# Unit 1.1:', steps: reviewer });

    const running = rig.spawn(['phase-run', '1']);
    // On a busy machine, the whole run may outlast the rig's patience.
    for (const next of [implementer[0], implementer[3], reviewer[0]])
      await until(
        () => server.requests.some(({ step }) => step === next),
        () => JSON.stringify(rig.journal().slice(-3)),
      );

    expect(await running.ended()).toExit(0);
    expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
    expect(rig.git('log', '--all', '--reflog', '--format=%s')).not.toContain('sneaked');
    expect(rig.exists('by-reviewer.txt')).toBe(false);
    const events = (wanted) => rig.journal().filter(({ type }) => type === wanted);
    const finished = events('call.finished');
    expect(finished.map(({ failure }) => failure)).toEqual([undefined, undefined, undefined]);
    expect(finished.map(({ wrote }) => wrote)).toEqual([['src/1.1/total.cjs'], undefined, undefined]);
    // An OpenCode subagent would wait for ever for a permission.
    expect(server.requests.flatMap(({ tools }) => tools)).not.toContain('task');
    const asked = (step) => server.requests.find((request) => request.step === step).text;
    expect(asked(implementer[3])).toMatch(/NOTES: first try.*the total is wrong/s);
    const prompts = events('call.started').map(({ dir }) => rig.read(`${dir}/prompt.md`));
    expect(prompts[2]).toContain(SIGNS);
    for (const [n, step] of [implementer[0], implementer[3], reviewer[0]].entries())
      expect(asked(step)).toContain(prompts[n]);
  },
  180_000,
);
