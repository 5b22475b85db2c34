import { describe, expect, test } from 'vitest';
import { parseEnvResult, parseEvalResult } from '../../src/agents/blocks/evaluate.ts';
import { parseFixResult } from '../../src/agents/blocks/fix.ts';

const json = (value) => `Done.\n\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``;
const items = [
  { id: 'API-01', status: 'PASS', evidence: 'curl /a | jq .id gave 7' },
  { id: 'UI-02', status: 'FAIL', evidence: 'no bar' },
];
const ROWS = '- API-01 | PASS | curl /a | jq .id gave 7\n- UI-02 | FAIL | no bar';

describe('an evaluation', () => {
  test.each([
    ['plain', `EVAL RESULT:\nITEMS:\n${ROWS}\nABORT: NONE`],
    ['without ABORT', `EVAL RESULT:\nITEMS:\n${ROWS}`],
    ['fenced, with prose after it', `\`\`\`\nEVAL RESULT:\nITEMS:\n${ROWS}\nABORT: NONE\n\`\`\`\nThanks.`],
    ['with a remark after NONE', `EVAL RESULT:\nITEMS:\n${ROWS}\nABORT: None (all ran)`],
    ['with notes', `EVAL RESULT:\nITEMS:\n${ROWS}\nABORT: NONE\nNOTES: torn down`],
    [
      'decorated',
      '## **EVAL RESULT**\n**ITEMS:**\n1. `API-01` | ✅ **Passed** | curl /a | jq .id gave 7\n2. **UI-02**: bar | fail | no bar\n**ABORT:** `NONE`',
    ],
    [
      'a table',
      'EVAL RESULT:\nITEMS:\n| Item | Title | Verdict | Evidence |\n|---|---|---|---|\n| API-01 | up | PASS | curl /a | jq .id gave 7 |\n| UI-02 | bar | FAIL | no bar |',
    ],
    ['JSON', json({ items, abort: null })],
    ['JSON by id', json({ items: Object.fromEntries(items.map(({ id, ...rest }) => [id, rest])), abort: false })],
    ['the last of two', `EVAL RESULT:\nABORT: port taken\n\nEVAL RESULT:\nITEMS:\n${ROWS}`],
  ])('is read: %s', (_, text) => {
    expect(parseEvalResult(text)).toEqual({ ok: true, value: { items, abort: null } });
  });

  test.each([
    ['EVAL RESULT:\nITEMS: NONE\nABORT: None of the services start', 'None of the services start'],
    ['EVAL RESULT:\nABORT: No database answers', 'No database answers'],
    [json({ items: [], abort: 'port taken' }), 'port taken'],
    [json({ abort: 'port taken' }), 'port taken'],
  ])('may be an abort alone: %j', (text, abort) => {
    expect(parseEvalResult(text)).toEqual({ ok: true, value: { items: [], abort } });
  });

  test.each(['PASS', 'PASS |', 'PASS | n/a', 'PASS | <what you saw>'])('has no evidence in "%s"', (rest) => {
    const { value } = parseEvalResult(`EVAL RESULT:\nITEMS:\n- API-01 | ${rest}\n- UI-02 | NOT PASS | x`);
    expect(value.items).toEqual([
      { id: 'API-01', status: 'PASS', evidence: '' },
      { id: 'UI-02', status: 'BLOCKED', evidence: expect.stringContaining('NOT PASS') },
    ]);
  });

  test.each([
    ['| FAIL (second run) | got 500', 'FAIL', '(second run) got 500'],
    ['| FAIL (2 of 3) | pass | x', 'FAIL', '(2 of 3) pass | x'],
    ['| **Blocked**: no database', 'BLOCKED', 'no database'],
    ['| FAIL on a retry | x', 'FAIL', 'on a retry x'],
    ['| Failed uploads are listed | PASS | saw one', 'PASS', 'saw one'],
    ['| Skip (link) | FAIL | no focus', 'FAIL', 'no focus'],
    ['| PASS | <progress value="100">', 'PASS', '<progress value="100">'],
    ['| PASS | <Response [201]>', 'PASS', '<Response [201]>'],
    ['| PASS | <dialog open>', 'PASS', '<dialog open>'],
    ...['| PASS? | could not run', '| PASS (2/3) | x', '| ~~PASS~~ | x', '| PARTIAL | pass | x', 'failed later'].map(
      (rest) => [rest, 'BLOCKED', expect.stringContaining(rest)],
    ),
  ])('reads a second row on one item: %s', (rest, status, evidence) => {
    const { value } = parseEvalResult(`EVAL RESULT:\nITEMS:\n- API-01 | PASS | saw 201\n- API-01 ${rest}`);
    expect(value.items.slice(1)).toEqual([{ id: 'API-01', status, evidence }]);
  });

  test.each([
    ['No abort', false],
    ['not needed', false],
    ['None needed.', false],
    ['Not applicable (all ran)', false],
    ['Not needed services crashed the app', true],
    ['No abort handler, so the server died', true],
    ['<urlopen error [Errno 111] Connection refused>', true],
  ])('judges whether %j is an abort', (reason, aborts) => {
    const { value } = parseEvalResult(`EVAL RESULT:\nITEMS:\n${ROWS}\nABORT: ${reason}`);
    expect(value).toEqual({ items, abort: aborts ? reason : null });
  });

  test.each([
    'All items pass.',
    'EVAL RESULT:\nITEMS: NONE\nABORT: NONE',
    'EVAL RESULT:\nITEMS:\n- API-01 | PASS or FAIL | x',
    `EVAL RESULT:\nABORT: port taken\n\nEVAL RESULT:\nITEMS:\n- nonsense`,
    `${json({ abort: 'port taken' })}\nEVAL RESULT:\nITEMS:\n- nonsense`,
    json({ items: [], abort: null }),
  ])('is refused: %j', (text) => {
    expect(parseEvalResult(text).ok).toBe(false);
  });
});

describe('a kept environment', () => {
  const value = { urls: ['http://127.0.0.1:4100/app', 'localhost:5433'], stop: 'kill 12; rm "/t/a b"', notes: '' };
  test.each([
    'ENV RESULT:\nURLS:\n- http://127.0.0.1:4100/app\n- localhost:5433\nSTOP: kill 12; rm "/t/a b"\nNOTES: NONE',
    '**ENV RESULT:**\nURLS: web `http://127.0.0.1:4100/app`, db localhost:5433.\nSTOP: `kill 12; rm "/t/a b"`',
    'ENV RESULT:\nURLS: http://127.0.0.1:4100/app, localhost:5433\nSTOP:\n```sh\nkill 12\nrm "/t/a b"\n```',
    json(value),
  ])('is read: %j', (text) => {
    expect(parseEnvResult(text)).toEqual({ ok: true, value });
  });

  test.each([
    ['kill 123 # server\nkill 456', 'kill 123; kill 456'],
    ["# the server's\nkill 123 &&\n  rm \\\n  a", 'kill 123 && rm a'],
    ['rm "a # b" c#d\nkill $#', 'rm "a # b" c#d; kill $#'],
  ])('is stopped by every line of %j', (lines, stop) => {
    expect(parseEnvResult(`ENV RESULT:\nURLS: localhost:1234\nSTOP: ${lines}`).value.stop).toBe(stop);
  });

  test('may have failed to start, but is never left without a way to stop it', () => {
    const failed = parseEnvResult('ENV RESULT:\nURLS: NONE\nSTOP: NONE\nNOTES: no docker');
    expect(failed.value).toEqual({ urls: [], stop: '', notes: 'no docker' });
    expect(parseEnvResult('ENV RESULT:\nURLS: http://localhost:1234\nSTOP: NONE').ok).toBe(false);
  });
});

describe('a fix', () => {
  test.each([
    ['FIX RESULT:\nSTATUS: fixed\nNOTES: why', 'fixed'],
    ['### Fix result\n- **Status:** `Aborted` (see below)\n- **Notes:** why', 'aborted'],
    ['RESOLVE RESULT:\nSTATUS: resolved\nNOTES: why', 'fixed'],
    ['FIX RESULT:\nSTATUS: fixed\n\nRESOLVE RESULT:\nSTATUS: aborted\nNOTES: why', 'aborted'],
    [json({ status: 'fixed', notes: 'why' }), 'fixed'],
    [json({ resolve_result: { status: 'resolved', notes: 'why' } }), 'fixed'],
  ])('is read: %j', (text, status) => {
    expect(parseFixResult(text)).toEqual({ ok: true, value: { status, notes: 'why' } });
  });

  test.each(['not fixed', 'fixed or aborted', 'fixed | aborted', ''])('is refused with the status "%s"', (status) => {
    expect(parseFixResult(`FIX RESULT:\nSTATUS: ${status}\nNOTES: why`).ok).toBe(false);
  });
});
