import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addRemoteRepository, realGh } from './support/real-gh.ts';
import { Rig } from './support/rig.ts';

/** Each `$` line of the tutorial, with the lines of output that it shows. */
function transcript() {
  const blocks = [...readFileSync('docs/tutorial.md', 'utf8').matchAll(/^```console\n([\s\S]*?)^```/gm)];
  return blocks
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((step) => {
      const [command, ...shown] = step.trimEnd().split('\n');
      return { command, shown };
    });
}

const withoutTimes = (line) => line.replace(/^\d\d:\d\d:\d\d /, '').replace(/\b(\d+m ?)?\d+(\.\d)?s\b/g, 'TIME');

test("the tutorial's commands work as written, and print the lines that it shows", async () => {
  const rig = new Rig({ git: 'none' });
  const github = await realGh(rig);
  addRemoteRepository(rig, 'you/shop.git');

  for (const { command, shown } of transcript()) {
    if (command.startsWith('cd ')) {
      rig.cwd = join(rig.cwd, command.slice(3));
      continue;
    }
    const outcome = await rig.sh(`exec 2>&1; ${command}`);
    expect(outcome, command).toExit(shown[0]?.startsWith('error:') ? 2 : 0);
    const printed = outcome.output.replaceAll(rig.root, '/home/you').trimEnd().split('\n').map(withoutTimes);
    const expected = shown.map(withoutTimes);
    // Sprints that run at once print in any order, so a trimmed output is compared line by line.
    const missing = expected.filter((line) => line !== '[…]' && !printed.includes(line));
    expect(missing, `Bring docs/tutorial.md up to date. \`${command}\` printed:\n${outcome.output}`).toEqual([]);
    if (!shown.includes('[…]')) expect(printed.join('\n'), command).toBe(expected.join('\n'));
  }
  expect(github.pulls).toMatchObject([{ draft: false, body: expect.stringContaining('src/totals.js#L5') }]);
  expect(github.pulls[0].body).toContain("Print a sample receipt on the shop's printer");
});
