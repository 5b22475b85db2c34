// An isolated job's agents work on a copy of the plan, so an edit to the checkout's is the user's change of mind.

import { join } from 'node:path';
import type { GateSpec } from '../../model/job.ts';
import { type Plan, type Unit, unitState } from '../../model/unit.ts';
import { openSource } from '../../plans/formats.ts';
import { type PlanSource, readablePlan } from '../../plans/source.ts';
import { readIfExists, relativePath, writeAtomic } from '../../system/files.ts';
import { guardFindings } from '../guards/guards.ts';
import { planFiles, recordGuarded } from '../guards/plan/guarded-files.ts';
import { type Job, unitsOf } from '../job.ts';
import { jobSpec } from './spec.ts';

const NOTE = 'I changed the text. Build what it says now, and take out what it no longer asks for.';

/** So that an agent which keeps editing the checkout's plan unseen cannot go on for ever. The landing then pauses. */
const MAX_REWORDINGS = 5;

/** The job's unit as the checkout's plan now has it, if it is still open there and the user has changed its text. */
export async function rewording(job: Job): Promise<{ source: PlanSource; plan: Plan; unit: Unit } | null> {
  const { run, state, checkout } = job;
  const [old] = unitsOf(job);
  // A worker's clone does not have the user's plan.
  if (!checkout || !old || state.parking || run.onWorker) return null;
  const source = openSource(job.spec.plan, checkout.tree.root);
  const plan = readablePlan(source);
  const unit = plan?.units.find(({ id }) => id === old.id);
  if (!plan || !unit || unit.digest === old.digest || unitState(unit) !== 'open') return null;
  const earlier = state.units.get(unit.id)?.notes.filter((note) => note === NOTE) ?? [];
  const leaked = (await guardFindings(run)).map(({ file = '' }) => join(checkout.tree.root, file));
  const isAgents = planFiles(source).some((file) => leaked.includes(file));
  return isAgents || earlier.length >= MAX_REWORDINGS ? null : { source, plan, unit };
}

/** Gives the job its unit's new text, and sends it back to its implementer. */
export async function followRewording(job: Job): Promise<void> {
  const { run, spec, checkout } = job;
  const found = await rewording(job);
  if (!found || !checkout) return;
  const { source, plan, unit } = found;
  const gates = spec.gates.map(
    (gate): GateSpec => (gate.kind === 'wave-test' ? { ...gate, planUnits: plan.units } : gate),
  );
  job.spec = jobSpec(checkout, source, { ...plan, phase: spec.plan.phase }, [unit], { ...spec, gates });
  run.tree.sources = job.spec.sources;
  for (const file of planFiles(source)) {
    const bytes = readIfExists(file);
    if (bytes) writeAtomic(join(run.tree.root, relativePath(checkout.tree.root, file)), bytes);
  }
  run.emit({ type: 'wave.guarded', guarded: recordGuarded(run, job.source, spec.records) });
  run.emit({ type: 'unit.reworded', unit: unit.id, digest: unit.digest });
  run.emit({ type: 'unit.noted', unit: unit.id, note: NOTE });
}
