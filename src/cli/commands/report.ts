import { isBuilding, type RecordedRun, readRecords, resumeCommand, workingRuns } from '../../commands/status/runs.ts';
import { MAX_BODY } from '../../publish/plan.ts';
import { UserError } from '../../system/errors.ts';
import { mask } from '../../system/mask.ts';
import { oneLine } from '../../system/text.ts';
import { inertText } from '../../views/markdown.ts';
import { reportMarkdown } from '../../views/report/markdown.ts';
import { buildReport, reportJson, reportPassages, runsAfter } from '../../views/report/report.ts';
import type { Present } from '../../views/status/present.ts';
import { treeName } from '../../views/status/recorded.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { type Location, locateForReading } from '../location.ts';
import { unlessPage, writeOutput } from '../output.ts';
import { readPresent } from '../present.ts';
import { bodyFor } from './pr.ts';

/** Reports on the last run that did any work. */
export async function report(flags: { markdown?: boolean; html?: string; json?: boolean }): Promise<number> {
  const location = await locateForReading();
  const trees = readRecords(location);
  const runs = workingRuns(trees);
  if (flags.json) {
    // A script expects the outcome of its own command, so runs in other trees do not count.
    const ended = runs.findLast(({ tree, state }) => tree.here && state === 'ended');
    const run = ended ?? refuse('No run has ended in this tree yet');
    process.stdout.write(`${mask(JSON.stringify(reportJson(run)))}\n`);
    return 0;
  }
  const over = runs.findLast(({ state, entries }) => state !== 'live' && isBuilding(entries));
  const run = over ?? runs.at(-1) ?? refuse('No run has done any work here yet');
  const present = await readPresent(location);
  if (flags.html !== undefined) await writePage(flags.html, location, run, present);
  else if (flags.markdown) {
    const built = buildReport(run, runs, present);
    // The body does not tell how the run ended, or what to do next. The two may be pasted into a pull request together.
    const ofRun = `\n${reportMarkdown(built, inertText)}`;
    const body = await bodyFor(run, location, trees, MAX_BODY - ofRun.length);
    process.stdout.write(body ? body + ofRun : reportMarkdown(built));
  } else createScreen(process.stdout).block(reportPassages(buildReport(run, runs, present)));
  return 0;
}

function refuse(cause: string): never {
  const hint = '`phase-run status` shows what is running, and what there is to run.';
  throw new UserError('usage', { message: `${cause}, so there is no report.`, hint });
}

async function writePage(name: string, { repo, project }: Location, run: RecordedRun, present: Present): Promise<void> {
  const { htmlReport } = await import('../../views/web/report.ts');
  const { patchesOf } = await import('../../views/web/patches.ts');
  const earlier = run.tree.entries.slice(0, run.tree.entries.indexOf(run.started));
  const page = htmlReport(run.entries, {
    resume: resumeCommand(run),
    live: run.state === 'live',
    earlier,
    patches: repo ? await patchesOf(run.entries, earlier, run.tree.root, { repo, project }) : undefined,
    later: runsAfter(run),
    present,
  });
  const file = writeOutput(Buffer.from(page), { name, flag: '--html', what: 'the report', refusal: unlessPage });
  if (!file) return;
  process.stdout.write(`${oneLine(file, 4096)}\n`);
  const whose = run.tree.here ? 'the last run' : `the last run, in ${treeName(run.tree)}`;
  process.stderr.write(`That is the report of ${whose}. Open it in a browser.\n`);
}
