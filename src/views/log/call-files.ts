import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { RecordedRun } from '../../commands/status/runs.ts';
import type { Activity } from '../../journal/logs/activity.ts';
import { readIfExists, readPart } from '../../system/files.ts';
import { oneLine, plain } from '../../system/text.ts';
import { count, quoted } from '../format.ts';

const TAIL_BYTES = 16_384;
const ANSWER_BYTES = 2 ** 18;
const MOST_ACTIONS = 200;

/** The folder that the journal names is no longer right once a worktree is removed, or the project moved. */
export function callFolder({ tree }: RecordedRun, call: string): string {
  return join(tree.store.dir, 'runs', call);
}

/** The whole prompt, behind a bar. */
export function promptLines(folder: string): string[] {
  const prompt = readIfExists(join(folder, 'prompt.md'))?.toString();
  if (prompt === undefined) return ['Its prompt was pruned.'];
  return plain(prompt)
    .trimEnd()
    .split('\n')
    .map((line) => `│ ${line}`.trimEnd());
}

export function answerOf(folder: string): string {
  return endOfFile(join(folder, 'result.md'), ANSWER_BYTES);
}

/** The end of what the agent printed, for a call that kept no activity. */
export function transcriptTail(folder: string): string {
  return endOfFile(join(folder, 'stdout.log'), TAIL_BYTES).trimEnd().split('\n').slice(-15).join('\n');
}

export function activityLines(actions: Activity[]): string[] {
  const lines = actions.map(({ kind, text }) => {
    if (kind === 'cut') return ['… the rest is only in the transcript'];
    return kind === 'tool' ? [`$ ${oneLine(String(text), 300)}`] : quoted(String(text), 12);
  });
  const over = lines.length - MOST_ACTIONS;
  if (over > 0) lines.splice(MOST_ACTIONS / 2, over, [`… ${count(over, 'action')} left out`]);
  return lines.flat();
}

function endOfFile(path: string, most: number): string {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const text = readPart(path, Math.max(size - most, 0), Math.min(size, most)).toString();
  // A line that was cut may start with half a secret, which masking would not know.
  return size > most ? text.replace(/^.*\n?/, '…\n') : text;
}
