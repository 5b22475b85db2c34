import { expect, test } from 'vitest';
import { readShell } from '../../../src/gates/integrity/config/shell.ts';

test.each([
  ['a && b > log 2>&1 || true', ['a: "|| true"', 'b: "|| true"', 'true']],
  ['pytest > log -k slow', ['pytest -k slow']],
  ['pytest <<EOF || true\njest\nEOF', ['pytest: "|| true"', 'true']],
  ['case "$1" in\n  unit) jest;;\n  *) tsc;;\nesac', ['jest', 'tsc']],
  ['if [ -d e2e ]; then jest; fi || true', ['[ -d e2e ]: an "if" around it', 'jest: "|| true"', 'true']],
  ['{envpython} -m pytest {posargs:tests}', ['{envpython} -m pytest {posargs:tests}']],
  [`jest --shard=$\{{ matrix.n }}/2`, [`jest --shard=$\{{ matrix.n }}/2`]],
  ['set -e\r\njest \\\r\n  --ci\r\ntsc\r\n', ['set -e', 'jest --ci', 'tsc']],
  ['jest ) || true', ['jest: "|| true"', 'true']],
])('the commands of %j, and why a failure would be lost', async (script, expected) => {
  const commands = await readShell(script);
  expect(commands.map(({ words, masked }) => words.join(' ') + (masked ? `: ${masked}` : ''))).toEqual(expected);
});
