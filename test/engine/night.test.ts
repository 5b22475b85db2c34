import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fakeClaude } from '../support/fake-claude.ts';
import { AGENT, Rig } from '../support/rig.ts';

const limit = (seconds?) => ({ work: false, exit: 75, stderr: seconds ? `retry-after: ${seconds}\n` : '' });
const waits = (rig) => rig.journal().filter((entry) => entry.type === 'wait.started');

test("a reviewer's usage limit is slept through, uses no attempt, and is notified once", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'notify: cat >> ../notified\nmax_attempts: 1\n' });
  rig.agent.on({ role: 'review', times: 1 }, limit(1));

  const run = await rig.run('4', '--json');

  expect(run).toExit(0);
  expect(rig.agent.calls.map((call) => `${call.role} ${call.attempt}`)).toEqual([
    'implement 1',
    'review 1',
    'review 1',
  ]);
  const [wait] = waits(rig);
  const again = rig.journal().findLast((entry) => entry.type === 'call.started');
  expect(Date.parse(again.ts)).toBeGreaterThanOrEqual(wait.until);
  const notified = rig
    .read('../notified')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(notified).toMatchObject([
    { type: 'wait.started', message: expect.stringContaining('usage limit') },
    { type: 'run.ended', status: 'done', exitCode: 0 },
  ]);
});

test.each([[['--no-wait']], [['--max-time', '10m']]])(
  'with %j a limit pauses the run, and the same command goes on',
  async (flags) => {
    const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'notify: exit 9\n' });
    rig.agent.on({ role: 'review', times: 1 }, limit(7200));

    const paused = await rig.run('4', ...flags);

    expect(paused).toExit(3);
    expect(paused.output).toMatch(/usage limit[\s\S]*notify command failed/);
    expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
    expect(await rig.follow(paused, /^phase-run 4/)).toExit(0);
    expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1', 'review 4.1']);
  },
);

test('a fallback takes over for as long as the agent is at its limit', async () => {
  const config = `agent: first\nfallback: [second]\nagents:\n  first: { command: WHO=first ${AGENT} }\n  second: { command: WHO=second ${AGENT} }\n`;
  const rig = new Rig({ phases: { 4: ['4.1'] }, config });
  rig.agent.on({ times: 1 }, limit(7200));

  const run = await rig.cli('4', '--no-wait');

  expect(run).toExit(0);
  expect(run.output).toContain('second takes over');
  expect(rig.agent.calls.map((call) => call.env.WHO)).toEqual(['first', 'second', 'second']);
});

test('a terminal counts a wait down, and Ctrl-C ends it in good order', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({}, limit(7200));
  const terminal = rig.terminal('4');

  await terminal.waitFor(/going on in (2h00m|1h59m)/);
  terminal.press('C-c');

  await terminal.waitFor(/Stopped by SIGINT/);
  expect(rig.journal().map((entry) => entry.type)).toContain('wave.suspended');
});

test('an error that calls itself a success is backed off from; an answer that talks of one is an answer', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  fakeClaude(rig, 0.25);
  rig.agent.on(
    { role: 'implement' },
    { answer: 'I handled the rate limit: a 429 is retried.\nSPRINT RESULT:\nCOMPLETED: 1\n' },
  );
  rig.agent.on({ times: 1 }, { exit: 1 });

  expect(await rig.cli('4', '--max-attempts', '1')).toExit(0);

  expect(waits(rig).map((wait) => wait.failure.kind)).toEqual(['overload']);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.1', 'review 4.1']);
});

test.each([
  [['--max-cost', '0.5'], /cost budget of \$0\.50/],
  [['--max-tokens', '2000'], /token budget of 2\.0k/],
])('%j pauses before the call that would pass it, with nothing lost', async (flags, words) => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  fakeClaude(rig, 0.25);

  const paused = await rig.cli('4', ...flags);

  expect(paused).toExit(3);
  expect(paused.output).toMatch(words);
  expect(rig.agent.calls).toHaveLength(2);
  expect([...rig.read('../claude-args').matchAll(/--max-budget-usd (\S+)/g)].map((match) => Number(match[1]))).toEqual(
    flags[0] === '--max-cost' ? [0.25, 0.25] : [],
  );
  expect(await rig.follow(paused, /^phase-run 4/)).toExit(0);
  expect(rig.agent.trace(2)).toEqual(['review 4.1,4.2']);
});

test('a time budget pauses; a cost budget with an agent that reports no cost is refused at the start', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'budget: { time: 1s }\ncheck: sleep 1\n' });

  const refused = await rig.run('4', '--max-cost', '5');
  expect(refused).toExit(2);
  expect(refused.output).toContain('--max-tokens');

  const paused = await rig.run('4', '--max-tokens', '100');
  expect(paused).toExit(3);
  expect(paused.output).toMatch(/reports no tokens[\s\S]*time budget/);
  expect(rig.agent.calls).toEqual([]);
});

test('the value of a secret variable is in nothing that is stored or printed', async () => {
  const secret = 'v4lue-of-the-t0ken-7781';
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'notify: cat > ../notified\n' });
  rig.env.DEPLOY_TOKEN = secret;
  const answer = `${'.'.repeat(1990)}${secret}\nSPRINT RESULT:\nCOMPLETED: 1\nNOTES: used ${secret}\n`;
  rig.agent.on({ role: 'implement' }, { answer, stderr: secret, write: { 'src/4.1/a.txt': secret } });
  rig.agent.on({ role: 'review' }, { verdicts: { '*': `NOT_MET | README.md:1 ${secret}` } });

  const run = await rig.run(
    '4',
    '--verbose',
    '--max-attempts',
    '1',
    '--note',
    secret,
    '--check',
    'printf "%290s%s" . "$DEPLOY_TOKEN"',
  );

  expect(run).toExit(1);
  const stored = Object.entries(rig.everything()).filter(([path]) => /^\.git\/phase-run|\.runs/.test(path));
  const leaks = [...stored, ['output', run.output], ['notify', rig.read('../notified')]].filter(([, text]) =>
    text?.includes(secret.slice(0, 8)),
  );
  expect(leaks.map(([path]) => path)).toEqual([]);
  expect(run.output).toContain('[masked]');
});

test("old runs lose their transcripts and pins; the last 20, and other worktrees', keep theirs", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  expect(await rig.run('4.1', '--no-review')).toExit(0);
  const journal = rig.read('.git/phase-run/journal.jsonl');
  const [real] = readdirSync(rig.path('.git/phase-run/runs'));
  const ids = Array.from({ length: 20 }, (_, n) => `2020-01-01T00-00-${10 + n}Z-0000`);
  for (const id of ids) rig.write({ [`.git/phase-run/runs/${id}/debug.log`]: '' });
  for (const id of [...ids, 'elsewhere']) rig.git('update-ref', `refs/phase-run/${id}/wave-1/base`, 'HEAD^{tree}');
  rig.write({ '.git/phase-run/journal.jsonl': ids.map((id) => journal.replaceAll(real, id)).join('') + journal });

  expect(await rig.run('4.2', '--no-review')).toExit(0);

  const kept = readdirSync(rig.path('.git/phase-run/runs'));
  expect(kept).toHaveLength(20);
  expect(kept.slice(0, 18)).toEqual(ids.slice(2));
  const pinned = new Set(
    rig
      .git('for-each-ref', '--format=%(refname)', 'refs/phase-run')
      .split('\n')
      .map((ref) => ref.split('/')[2]),
  );
  expect([...pinned]).toEqual([...kept, 'elsewhere']);
});
