import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { faultEnv, readReport } from '../support/kill.ts';
import { floodingAgent } from '../support/kill-flood.ts';
import { until } from '../support/rig.ts';
import { ARGS, plainRig, survivorsOf, WORK } from './support.ts';

const INIT = { type: 'system', subtype: 'init', session_id: 'one' };
const RESULT = { type: 'result', subtype: 'success', result: 'SPRINT RESULT:\nCOMPLETED: 1\n' };
const said = (text) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] } });
const jsonLines = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const CLAUDE = ['4', '--no-review', '--agent', 'claude'];

/** A `claude` that does the work, prints these bytes, and then runs `then`. */
function fakeClaude(printed: string, then: string) {
  const rig = plainRig();
  rig.write({ '../events': printed });
  rig.program('claude', `[ "$1" = -p ] || exit 0\n${WORK}; cat ../events; ${then}`);
  return rig;
}

const failures = (rig) => rig.journal().flatMap(({ type, failure }) => (type === 'call.finished' ? failure?.kind : []));

test('an agent that prints its final event and never exits has its answer counted', async () => {
  const rig = fakeClaude(jsonLines([INIT, RESULT]), 'sleep 600');

  expect(await rig.cli(...CLAUDE)).toExit(0);

  expect(failures(rig)).toEqual([undefined]);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
  expect(await survivorsOf(rig)).toEqual([]);
});

test.each([
  ['exit 0', 'no-result'],
  ['kill -9 $$', 'crash'],
])('megabytes of events that end in half a result, then `%s`, are a failure: %s', async (then, kind) => {
  const chatter = Array(2000).fill(said(`${RESULT.result}${'word '.repeat(400)}`));
  const rig = fakeClaude(jsonLines([INIT, ...chatter, RESULT]).slice(0, -3), then);

  const run = await rig.cli(...CLAUDE);

  expect(run).toExit(1);
  expect(new Set(failures(rig))).toEqual(new Set([kind]));
  expect(run.output.length).toBeLessThan(10_000);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
});

test('an agent that falls silent is ended by --idle-timeout, and called once more', async () => {
  const rig = fakeClaude(jsonLines([INIT, said('Thinking')]), 'sleep 600');

  expect(await rig.cli(...CLAUDE, '--idle-timeout', '1s')).toExit(1);

  expect(failures(rig)).toEqual(['idle', 'idle']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
  expect(await survivorsOf(rig)).toEqual([]);
});

// bench/flood.mjs does the same with a gigabyte.
test.each([[[]], [['--verbose']]])(
  '160 MB of short lines fit in 150 MB of memory, with the flags %j',
  async (flags) => {
    const rig = plainRig(floodingAgent(160));
    rig.useShippedBundle();
    Object.assign(rig.env, faultEnv({ report: rig.path('../report') }));

    expect(await rig.sh(`phase-run ${[...ARGS, ...flags].join(' ')} > /dev/null`)).toExit(0);

    expect(readReport(rig.path('../report')).peakMb).toBeLessThan(150);
    const [{ dir }] = rig.journal().filter((entry) => entry.type === 'call.started');
    expect(statSync(join(dir, 'stdout.log')).size).toBeGreaterThan(160e6);
    expect(rig.journal()).toContainEqual(expect.objectContaining({ type: 'task.progress', n: 1, state: 'done' }));
  },
);

test('--verbose does not pile up what a stalled reader has not taken', async () => {
  const rig = fakeClaude(jsonLines([INIT, ...Array(30_000).fill(said('word '.repeat(60))), RESULT]), '');
  const run = rig.spawn(['phase-run', ...CLAUDE, '--verbose']);
  run.child.stdout?.pause();
  await until(() => rig.journal().at(-1)?.type === 'run.ended');
  run.child.stdout?.resume();

  const ended = await run.ended();

  expect(ended).toExit(0);
  expect(ended.stdout).toContain('word word');
  expect(ended.stdout.length).toBeLessThan(3e6);
});
