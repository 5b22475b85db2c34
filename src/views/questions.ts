import { readFile } from 'node:fs/promises';
import type { Answers, Ask, Question } from '../model/endings.ts';
import { indent, shownPath } from './format.ts';
import { promptFor } from './wording/questions.ts';

/** Asks on the terminal, through stderr. Escape, Ctrl-C and the signal answer `stop`. */
export function terminalAsk(signal?: AbortSignal): Ask {
  return async <Q extends Question>(question: Q) => {
    const diff = question.kind === 'approval' ? await readFile(question.patch, 'utf8').catch(() => null) : null;
    const { context, message, choices, empty } = promptFor(question, process.cwd(), diff);
    if (context.length) process.stderr.write(`\n${indent(context).join('\n')}\n`);
    return ((await (choices.length ? choose(message, choices, signal) : typed(message, empty, signal))) ?? 'stop') as
      | Answers[Q['kind']]
      | 'stop';
  };
}

/** Null when the user cancels. */
export function chooseAppRoot(candidates: string[]): Promise<string | null> {
  return choose(
    'Several folders hold a project. In which one should agents and checks run? (app_root in phase-run.yaml keeps the answer)',
    candidates.map((value) => ({ value, label: shownPath(value, process.cwd()) })),
  );
}

async function typed(message: string, empty = 'stop', signal?: AbortSignal): Promise<string | null> {
  const { isCancel, text } = await import('@clack/prompts');
  const answer = await text({ message, signal, output: process.stderr });
  if (isCancel(answer)) return null;
  return typeof answer === 'string' && answer.trim() ? `answer:${answer.trim()}` : empty;
}

async function choose(
  message: string,
  options: { value: string; label: string }[],
  signal?: AbortSignal,
): Promise<string | null> {
  const { select } = await import('@clack/prompts');
  const answer = await select<string>({ message, options, signal, maxItems: 10, output: process.stderr });
  return typeof answer === 'string' ? answer : null;
}
