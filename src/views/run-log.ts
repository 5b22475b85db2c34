import { appendFileSync, closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Listener } from '../model/events.ts';
import type { Problem } from '../model/problem.ts';
import type { RunSummary } from '../state/run-summary.ts';
import { errorMessage } from '../system/errors.ts';
import { readIfExists, writeAtomic } from '../system/files.ts';
import { runLogLines } from './run-log-lines.ts';

/** Appends to `docs/phases/.runs/phase-N.jsonl`, the format that phase viewers read. */
export function runLogView(summary: RunSummary, workspaceRoot: string, warn: (problem: Problem) => void): Listener {
  const folder = join(workspaceRoot, 'docs', 'phases', '.runs');
  const linesOf = runLogLines(summary);
  let warned = false;
  return (entry) => {
    const lines = linesOf(entry);
    if (!lines[0]) return;
    const file = join(folder, `phase-${lines[0].phase}.jsonl`);
    try {
      prepareFolder(folder);
      append(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    } catch (error) {
      if (warned) return;
      warned = true;
      warn({
        file,
        message: `The run log could not be written: ${errorMessage(error)}`,
        hint: 'The run goes on, but phase viewers will miss these lines.',
      });
    }
  };
}

// Done before every line, since an agent's `git clean -x` removes the folder.
function prepareFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const ignore = join(folder, '.gitignore');
  if (!/^\*$/m.test(readIfExists(ignore)?.toString() ?? '')) writeAtomic(ignore, '*\n');
}

function append(file: string, text: string): void {
  const fd = openSync(file, 'a+');
  try {
    const { size } = fstatSync(fd);
    const last = Buffer.from('\n');
    if (size) readSync(fd, last, 0, 1, size - 1);
    try {
      appendFileSync(fd, last.toString() === '\n' ? text : `\n${text}`);
    } catch (error) {
      // A full disk must not leave half a line.
      ftruncateSync(fd, size);
      throw error;
    }
  } finally {
    closeSync(fd);
  }
}
