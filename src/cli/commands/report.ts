import { UserError } from '../../system/errors.ts';
import { runJson } from '../../views/json.ts';
import { createSummary } from '../../views/summary.ts';
import { terminalView } from '../../views/terminal/lines.ts';
import { findPlace, projectOptions, storedEntries } from '../place.ts';

/** Prints again how the last run ended, passing over those that had nothing to do. */
export async function report(flags: { json?: boolean }): Promise<number> {
  const all = storedEntries(await findPlace(projectOptions(flags, true)));
  const ended = new Set(all.filter(({ type }) => type === 'run.ended').map(({ run }) => run));
  const last = all.findLast(
    ({ type, run }) => ended.has(run) && (type.startsWith('wave.') || type === 'baseline.finished'),
  );
  if (!last) throw new UserError('usage', { message: 'No run has ended in this tree yet, so there is no report.' });
  const { listen, summary } = createSummary();
  const view = flags.json ? listen : terminalView({ out: process.stdout, verbose: false, reportOnly: true });
  for (const entry of all) if (entry.run === last.run) view(entry);
  if (flags.json) process.stdout.write(`${JSON.stringify(runJson(summary))}\n`);
  return 0;
}
