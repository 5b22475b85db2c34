import { expect, test } from 'vitest';
import { EXAMPLES } from '../../src/cli/declare/examples.ts';
import { allCommands, buildProgram, fullName } from '../../src/cli/program.ts';
import { Rig } from '../support/rig.ts';

test('every command has examples', () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(allCommands(buildProgram([])).map(fullName).sort());
});

test.each(Object.entries(EXAMPLES).slice(1))(
  'the examples of %s are command lines that it takes',
  async (name, examples) => {
    for (const [line] of examples) {
      const argv = line
        .replace(/^work-phase/, 'phase-run work')
        .match(/"[^"]*"|\S+/g)
        .slice(1);
      const program = buildProgram(argv);
      const ran = [];
      for (const command of allCommands(program))
        if (command.commands.length === 0) command.action(() => void ran.push(fullName(command)));
      await program.parseAsync(argv, { from: 'user' });
      expect(ran).toEqual([expect.stringContaining(name)]);
    }
  },
);

test('a long list of flags is grouped, with the everyday ones first, and every flag has a chosen group', () => {
  const grouped = [];
  for (const command of allCommands(buildProgram([]))) {
    const help = command.helpInformation();
    const flagsIn = (text) => [...text.matchAll(/^ {2}(?:-\w, )?(-[\w-]+)/gm)].map(([, flag]) => flag);
    for (const { long, short, hidden } of command.options) expect(flagsIn(help).includes(long ?? short)).toBe(!hidden);
    if (help.includes('\nOptions:')) continue;
    grouped.push(command.name());
    expect(help.match(/^(\S.*):\n {2}-/m)[1]).toBe('Everyday flags');
    expect(['--yes', '--json', '-C', '--help']).toEqual(expect.arrayContaining(flagsIn(help.split('Other flags:')[1])));
  }
  expect(grouped).toEqual(['run', 'verify', 'finish', 'work', 'feature', 'steps', 'redo', 'new']);
});

test('--help shows the examples, and a mistyped command or flag gets a hint', async () => {
  const rig = new Rig({ git: 'none' });
  expect((await rig.cli('log', '--help')).stdout).toMatch(/Examples:[\s\S]*phase-run log 4\.2 --prompt/);
  for (const [args, hint] of [
    [['stauts'], /Did you mean `phase-run status`/],
    [['work', '--kep-going'], /Did you mean --keep-going\?\s+See `phase-run work --help`/],
    [['skills', 'ejcet'], /Did you mean eject/],
    [['--dry-run'], /phase-run 1 --dry-run/],
  ]) {
    const outcome = await rig.cli(...args);
    expect(outcome).toExit(2);
    expect(outcome.stderr).toMatch(hint);
  }
});
