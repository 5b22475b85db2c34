// Source files that an ignore rule matches, or once did.
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const TOKEN = `TOKEN=ghp_${'aB3dE6gH9'.repeat(4)}\n`;
const inTurn = (...ids) => ({ 4: ids.map((id) => ({ id, module: 'src/', depends: null })) });

test('a new file under a rule that its sprint mends is committed with it, and is judged from then on', async () => {
  const rig = new Rig({ phases: inTurn('4.1', '4.2'), files: { '.gitignore': 'lib/\n' } });
  rig.agent.on(
    { role: 'implement', unit: '4.1' },
    { write: { 'src/lib/util.js': 'export {};\n', '.gitignore': '/lib/\n' } },
  );
  rig.agent.on({ role: 'implement', unit: '4.2' }, { write: { 'src/lib/util.js': TOKEN } });

  const first = await rig.run('4.1', '--commit');
  expect(first).toExit(0);
  expect(rig.git('ls-files', 'src/lib')).toBe('src/lib/util.js');

  const second = await rig.run('4.2', '--max-attempts', '1');
  expect(second).toExit(1);
  expect(second.output).toContain('src/lib/util.js:1');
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
