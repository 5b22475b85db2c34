import { resolve } from 'node:path';
import { errorMessage, UserError } from '../../system/errors.ts';
import { writeAtomic } from '../../system/files.ts';
import { mask } from '../../system/mask.ts';
import { oneLine } from '../../system/text.ts';
import { reportMarkdown } from '../../views/report/markdown.ts';
import { buildReport, reportJson, reportPassages } from '../../views/report/report.ts';
import { treeName } from '../../views/report/run.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { resumeCommand } from '../../workflows/standing/commands.ts';
import { isBuilding, type RecordedRun, readRecords, workingRuns } from '../../workflows/standing/runs.ts';
import { lookAround } from '../look.ts';

/** Reports on the last run of any working tree that is over, passing over those that had nothing to do. */
export async function report(flags: { markdown?: boolean; html?: string; json?: boolean }): Promise<number> {
  const runs = workingRuns(readRecords(await lookAround()));
  const run = runs.findLast(({ state, entries }) => state !== 'live' && isBuilding(entries)) ?? runs.at(-1);
  if (!run) {
    throw new UserError('usage', {
      message: 'No run has done any work here yet, so there is no report.',
      hint: '`phase-run status` shows what there is to run.',
    });
  }
  if (flags.html !== undefined) await writePage(resolve(flags.html), run);
  else if (flags.json) process.stdout.write(`${mask(JSON.stringify(reportJson(run)))}\n`);
  else if (flags.markdown) process.stdout.write(reportMarkdown(buildReport(run, runs)));
  else createScreen(process.stdout).block(reportPassages(buildReport(run, runs)));
  return 0;
}

async function writePage(file: string, run: RecordedRun): Promise<void> {
  const { htmlReport } = await import('../../views/web/report.ts');
  const page = htmlReport(run.entries, resumeCommand(run));
  try {
    writeAtomic(file, page);
  } catch (cause) {
    const message = `Cannot write the report: ${errorMessage(cause)}`;
    throw new UserError('usage', { file, message, hint: 'Give --html a file that you can write.' }, { cause });
  }
  process.stdout.write(`${oneLine(file, 4096)}\n`);
  const whose = run.tree.here ? 'the last run' : `the last run, in ${treeName(run.tree)}`;
  process.stderr.write(`That is the report of ${whose}. Open it in a browser.\n`);
}
