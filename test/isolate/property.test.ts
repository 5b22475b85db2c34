import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const unit = fc.record({
  needs: fc.uniqueArray(fc.nat(3), { maxLength: 2 }),
  delayMs: fc.nat(400),
  // `fails` never passes its check. Two units that `clash` pass alone and fail together.
  kind: fc.constantFrom('sound', 'sound', 'fails', 'clash', 'clash'),
  userEdits: fc.boolean(),
});
const PLANS = fc.sample(fc.array(unit, { minLength: 4, maxLength: 5 }), { seed: 17, numRuns: 4 });

/** Notes each tree that passes, by the units that it holds. */
const CHECK = `#!/bin/sh
ls src/*/fails > /dev/null 2>&1 && exit 1
[ "$(ls src/*/clash 2> /dev/null | wc -l)" -gt 1 ] && exit 1
echo $(ls src 2> /dev/null) >> "$PASSED"
`;

test.each(PLANS.map((units, at) => [at, units]))(
  "the checkout is only ever a tree that passed, plus the user's edits: plan %i",
  async (_, units) => {
    const idOf = (at) => `4.${at + 1}`;
    const sprints = units.map(({ needs }, at) => ({
      id: idOf(at),
      depends:
        needs
          .filter((other) => other < at)
          .map((other) => `Sprint ${idOf(other)}`)
          .join(', ') || 'None',
    }));
    const rig = new Rig({ phases: { 4: sprints }, files: { 'check.sh': CHECK, 'notes.txt': '' } });
    rig.env.PASSED = rig.path('../passed');
    const inCheckout = () => (existsSync(rig.path('src')) ? readdirSync(rig.path('src')).sort().join(' ') : '');
    let notes = '';
    for (const [at, { delayMs, kind, userEdits }] of units.entries()) {
      rig.agent.on({ role: 'implement', unit: idOf(at) }, async () => {
        await sleep(delayMs);
        if (userEdits) notes += `during ${idOf(at)}\n`;
        rig.write({ 'notes.txt': notes });
        return { write: { [`src/${idOf(at)}/${kind}`]: 'x\n' } };
      });
    }

    const { code, output } = await rig.run(
      '4',
      '--isolate',
      '--keep-going',
      '--max-attempts',
      '1',
      '--check',
      './check.sh',
    );

    expect([0, 1], output).toContain(code);
    const passed = rig.read('../passed').split('\n');
    // Each batch is written at once, so the checkout held the last tree of each, and no other.
    const written = rig.journal().filter(({ type, job, batch }) => type === 'landing.started' && batch.at(-1) === job);
    for (const { after } of written)
      expect(passed).toContain(rig.git('ls-tree', '--name-only', `${after}:src`).replaceAll('\n', ' '));
    expect(passed).toContain(inCheckout());
    const ticked = Object.entries(rig.statuses(4)).flatMap(([id, [cell]]) => (cell === 'x' ? id : []));
    expect(ticked.join(' ')).toBe(inCheckout());
    expect(rig.read('notes.txt')).toBe(notes);
    expect(code === 0).toBe(ticked.length === units.length);
  },
);
