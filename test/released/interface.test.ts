import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commandFacts, configFacts, jsonFacts, missing, SCENARIOS } from './interface.ts';
import { RELEASES, readFrozen } from './releases.ts';

const build = process.env.TEST_BUILD as string;

describe.each(RELEASES)('all that %s offered is still there', (release) => {
  const { commands, config, json } = readFrozen(release, 'interface');

  test('commands and flags', async () => {
    expect(commands['work-phase']).toContain('--tasks <value>');
    expect(missing(commands, await commandFacts(build))).toEqual([]);
  });

  test('config keys', () => {
    expect(config).toContain('.queue.close takes agent');
    const schema = JSON.parse(readFileSync('phase-run.schema.json', 'utf8'));
    expect(missing({ config }, { config: configFacts(schema) })).toEqual([]);
  });

  test.each(Object.keys(json))('exit codes and JSON fields: %s', async (name) => {
    expect(missing(json[name], await jsonFacts(build, SCENARIOS[name]))).toEqual([]);
  });
});

test.each([
  ['a field is added', ['.a is string'], ['.a is string', '.b is number'], []],
  ['a null is filled in', ['.a'], ['.a is string'], []],
  ['a field is gone', ['.a is string', '.b'], ['.a is string'], ['run: .b']],
  ['a type changes', ['.a is string'], ['.a is number'], ['run: .a is string']],
  ['a value becomes null', ['.a is string'], ['.a'], ['run: .a is string']],
  ['a command is gone', ['--json'], undefined, ['run: --json']],
])('what is missing when %s', (_, released, today, expected) => {
  expect(missing({ run: released }, { run: today })).toEqual(expected);
});
