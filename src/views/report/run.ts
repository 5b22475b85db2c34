import { oneLine, plain } from '../../system/text.ts';
import { resumeCommand } from '../../workflows/standing/commands.ts';
import { lastHeard, type RecordedRun, type Records } from '../../workflows/standing/runs.ts';
import { moment } from '../format.ts';
import { createSummary, type RunSummary } from '../summary.ts';
import { type Passage, passage } from '../wording/passage.ts';

// What `status`, `log` and `report` all say of a recorded run.

export function summaryOf(run: RecordedRun): RunSummary {
  const { listen, summary } = createSummary();
  for (const entry of run.entries) listen(entry);
  return { ...summary, command: resumeCommand(run) };
}

/** A time of day, with its date unless that is today's. */
export function when(ts: string): string {
  return moment(Date.parse(ts), new Date().toISOString());
}

export function treeName({ name, root, store }: Records): string {
  if (root === null) return `the worktree ${oneLine(name)}, since removed`;
  return /[\\/]worktrees[\\/][^\\/]+[\\/]phase-run$/.test(store.dir)
    ? `the worktree ${oneLine(name)}`
    : 'the main checkout';
}

export function runHeading({ started, tree }: RecordedRun, notes: string[] = []): Passage {
  return passage('heading', `Run: ${oneLine(started.command, 1000)}`, [
    `Started ${when(started.ts)}${tree.here ? '' : `, in ${treeName(tree)}`}`,
    ...notes,
  ]);
}

/** The ending of a run that has none. */
export function unendedPassages(run: RecordedRun): Passage[] {
  const { pid } = run.started;
  if (run.state === 'live')
    return [passage('heading', `… It is still running (pid ${pid}). To follow it:`, ['phase-run log --follow'])];
  return [
    passage('warn', `! Interrupted: its process (pid ${pid}) is gone.`, [
      `It was last heard of at ${when(lastHeard(run))}.`,
      'The work so far is kept.',
    ]),
    passage('heading', 'To resume:', [plain(resumeCommand(run))]),
  ];
}

/** Prose in lines of at most `width` columns, where its words allow. Later lines start with `hang`. */
export function wrapped(text: string, width: number, hang = '  '): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const line = lines.at(-1);
    if (line === undefined) lines.push(word);
    else if (line.length + 1 + word.length <= width || !line.trim()) lines[lines.length - 1] = `${line} ${word}`;
    else lines.push(hang + word);
  }
  return lines;
}
