import { oneLine, shellQuote } from '../system/text.ts';
import { type Message, passage } from './wording/passage.ts';

/** `agent` is the real agent that was asked for, if any. */
export function demoIntro(dir: string, agent: string | undefined): Message[] {
  const who = agent
    ? [`The agent is ${oneLine(agent)}. Its calls are real, and so is their cost.`]
    : [
        'The agent is a script that replays prepared edits: no model, no key, no cost.',
        'All else is real. One edit has a bug: watch a test fail and its sprint retry.',
        'The retry cheats by skipping that test: watch the gate catch it.',
      ];
  return [
    passage('heading', 'phase-run demo', [`A small project with a plan is now in ${oneLine(dir, 4096)}`, ...who]),
  ];
}

export function demoOutro(dir: string, exitCode: number): Message[] {
  const look = passage('heading', 'See the code and the plan, which are left uncommitted:', [
    `cd ${shellQuote(dir)} && git status --short && git diff`,
    'There, `phase-run watch` shows this run in a browser.',
  ]);
  const start = passage('heading', 'To start on your own project:', [
    '1. phase-run init          writes a config, and a template as phase 1',
    '2. phase-run new "…"       has your agent draft phase 2',
    '3. phase-run 2 --dry-run   shows the waves, checks and agent',
    '4. phase-run 2             builds it with the coding agent you have',
  ]);
  return exitCode === 0 ? [look, start] : [start];
}
