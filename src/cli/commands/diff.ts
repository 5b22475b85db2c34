import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { sumOfWork } from '../../commands/phase-diff.ts';
import { readRecords } from '../../commands/status/runs.ts';
import { unitDiff } from '../../commands/unit-diff.ts';
import { sameUnit } from '../../gates/review/verdicts.ts';
import { openRepo, type Repo } from '../../git/repo.ts';
import { writePatch } from '../../git/snapshots/diff.ts';
import { GitTree } from '../../git/snapshots/git-tree.ts';
import type { Project } from '../../project/project.ts';
import { builtUnits } from '../../state/history.ts';
import { foldState, type State } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { plain } from '../../system/text.ts';
import { diffHeading, phaseDiffHeading } from '../../views/diff.ts';
import { mainCheckout } from '../../workspace/recorded-trees.ts';
import { type Location, locate, projectOptions } from '../location.ts';

/** A working tree, and what its runs did. */
interface Place {
  state: State;
  tree: GitTree;
  project: Project;
}

/** Shows what a unit changed in its last wave, or a phase in all of its waves. It takes no lock, so it works beside a run. */
export async function diff(wanted: string, flags: { stat?: boolean }): Promise<number> {
  const location = await locate(projectOptions({}, true));
  const { repo } = location;
  if (!repo) throw new UserError('usage', { message: 'Outside git there are no snapshots to compare.' });
  const scratch = mkdtempSync(join(tmpdir(), 'phase-run-diff-'));
  const print = async (heading: string, range: [string, string], excluded: string[] = []): Promise<void> => {
    const file = join(scratch, 'patch');
    await writePatch(repo, range, excluded, file, flags.stat ? 'stat' : 'patch');
    process.stdout.write(heading);
    for await (const line of createInterface({ input: createReadStream(file), crlfDelay: Infinity }))
      process.stdout.write(`${plain(line)}\n`);
  };
  try {
    const places = await placesOf(location, repo, scratch);
    // A job's id begins with the time of its run.
    const jobs = places
      .flatMap((place) => [...place.state.past, ...place.state.jobs.values()].map((job) => ({ ...place, job })))
      .sort((a, b) => runOf(a.job).localeCompare(runOf(b.job)));
    const latest = jobs.findLast(({ job }) => [...job.units.keys()].some((id) => sameUnit(id, wanted)));
    const phase = Number(/^(?:phase-)?(\d+)$/.exec(wanted)?.[1]);
    const ofPhase = jobs.filter(({ job }) => job.plan.phase === phase);
    if (latest || ofPhase.length === 0) {
      const { state, tree, project } = latest ?? (places[0] as Place);
      const found = await unitDiff(state, tree, project, wanted);
      await print(diffHeading(found), found.range, found.others);
      return 0;
    }
    const passed = ofPhase.flatMap(({ job, ...place }) =>
      'outcome' in job && builtUnits(job).length > 0 ? { ...place, job } : [],
    );
    const open = ofPhase.flatMap(({ job }) => ('outcome' in job ? [] : [...job.units.keys()]));
    const sections = await sumOfWork(passed, scratch);
    if (sections.length === 0) process.stdout.write(phaseDiffHeading(phase, [], open));
    for (const [at, { units, range }] of sections.entries())
      await print(phaseDiffHeading(phase, units, at === 0 ? open : [], at > 0), range);
    return 0;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function runOf({ id }: { id: string }): string {
  return id.split('/')[0] as string;
}

/** Every working tree with records, this one first. The main checkout stands in for a worktree that was removed. */
async function placesOf(location: Location, repo: Repo, scratch: string): Promise<Place[]> {
  const places: Place[] = [];
  for (const { here, root, entries, error } of readRecords(location)) {
    if (here && error) throw error;
    const its = here ? repo : await openRepo(root ?? mainCheckout(repo));
    const state = foldState(entries);
    if (!root) state.jobs.clear();
    const project = { ...location.project, appRoot: join(its.root, relative(repo.root, location.project.appRoot)) };
    places.push({ state, tree: new GitTree(its, mkdtempSync(join(scratch, 'tree-'))), project });
  }
  return places;
}
