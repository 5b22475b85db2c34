import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { brokenLogLines, faultEnv } from '../support/kill.ts';
import { ANSWER, ARGS, plainRig, survivorsOf, WORK } from './support.ts';

const journal = (type) => ({ file: 'journal.jsonl', text: `"type":"${type}"` });

test.each([
  ["the journal's first line", journal('run.started'), 1],
  ["the journal, at a call's end", journal('call.finished'), 2],
  ['the journal, at the verdict', journal('gate.finished'), 1],
  ['the journal, after the ticks', journal('sync.finished'), 1],
  ['the transcript', { file: 'stdout.log' }, 2],
  ['the run log', { file: 'phase-4.jsonl' }, 1],
  ['the plan', { file: 'Phase-4-Work.md' }, 1],
])(
  'a disk that fills in %s stops the run with the plan whole, and the rerun finishes',
  async (where, fullAt, calls) => {
    const rig = plainRig(`echo call >> ../calls; sleep 600 & ${WORK}; ${ANSWER}`);
    const open = rig.plan(4);
    const ticked = open.replace('| — |', '| x |');

    Object.assign(rig.env, faultEnv({ fullAt }));
    const full = await rig.cli(...ARGS);
    delete rig.env.TEST_FAULT;

    expect(full).toExit(1);
    expect(full.output).toMatch(/no space left[\s\S]*Free some (disk )?space/);
    expect(full.output).not.toMatch(/unexpectedly|^\s+at /m);
    expect(rig.plan(4)).toBe(where.endsWith('after the ticks') ? ticked : open);
    expect(readdirSync(rig.path('docs/phases')).filter((name) => name !== '.runs')).toEqual(['Phase-4-Work.md']);
    expect(await survivorsOf(rig)).toEqual([]);

    expect(await rig.cli(...ARGS)).toExit(0);

    expect(rig.plan(4)).toBe(ticked);
    expect(rig.read('../calls')).toBe('call\n'.repeat(calls));
    expect(brokenLogLines(rig.path('docs/phases/.runs'))).toEqual([]);
  },
);
