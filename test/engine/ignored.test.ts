// Source files that an ignore rule matches, or once did.
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const TOKEN = `TOKEN=ghp_${'aB3dE6gH9'.repeat(4)}\n`;
const inTurn = (...ids) => ({ 4: ids.map((id) => ({ id, module: 'src/', depends: null })) });

test('a new file under a rule that its sprint mends is judged and committed, and an older one is not', async () => {
  const rig = new Rig({ phases: inTurn('4.1', '4.2'), files: { '.gitignore': 'lib/\n' } });
  rig.write({ 'src/lib/mine.txt': 'private\n' });
  const write = { 'src/lib/util.js': 'export {};\n', 'src/lib/.env': 'A=1\n', '.gitignore': '/lib/\n' };
  rig.agent.on({ role: 'implement', unit: '4.1' }, { write });
  rig.agent.on({ role: 'implement', unit: '4.2' }, { write: { 'src/lib/util.js': TOKEN } });

  const outcome = await rig.run('4', '--commit', '--max-attempts', '1');

  expect(outcome).toExit(1);
  expect(rig.git('ls-files', 'src/lib')).toBe('src/lib/util.js');
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['—'] });
  expect(outcome.output).toContain('src/lib/util.js:1');
});

test.each([false, true])(
  'a tracked file that a rule matches is seen when it comes back (killed: %s)',
  async (killed) => {
    const rig = new Rig({ phases: inTurn('4.1', '4.2'), files: { 'src/gen.js': 'old\n' } });
    rig.write({ '.gitignore': 'gen.js\n' });
    rig.commit('Ignore it');
    rig.agent.on({ role: 'implement', unit: '4.1' }, { remove: ['src/gen.js'] });
    rig.agent.on({ role: 'implement', unit: '4.2' }, { write: { 'src/gen.js': TOKEN } });
    if (killed) await (await rig.heldAt({ unit: '4.2' }, '4')).kill('SIGKILL');

    const outcome = await rig.run('4', '--max-attempts', '1');

    expect(outcome).toExit(1);
    expect(outcome.output).toContain('src/gen.js:1');
  },
);
