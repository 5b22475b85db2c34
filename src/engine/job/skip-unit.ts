import { Ownership } from '../../gates/ownership.ts';
import { type Job, unitsOf } from '../job.ts';
import { baseWithPaths } from '../user-work/edits.ts';

/** Takes a unit out of its job. What it left half done stays in the tree, and is neither charged to its siblings nor committed with them. */
export async function skipUnit(job: Job, id: string): Promise<void> {
  const { run, state } = job;
  const work = unitsOf(job).map((unit) => ({ unit, wrote: state.units.get(unit.id)?.wrote ?? [] }));
  const ownership = new Ownership(work, run.tree.root, run.project.appRoot);
  const now = await run.tree.snapshot(state.base);
  const changed = (await run.tree.changes(state.base.start, now.tree)).map(({ path }) => path);
  ownership.learn(changed);
  const own = changed.filter((path) =>
    [...ownership.charged(path), ...ownership.owners(path)].every((one) => one === id),
  );
  if (own.length > 0 && work.length > 1) {
    const { tree, start } = await baseWithPaths(run, state, now.tree, own);
    run.emit({ type: 'wave.rebased', tree, start, leftovers: [] });
  }
  run.emit({ type: 'unit.skipped', unit: id });
}
