import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import { type CheckResult, type Finding, isFailure } from '../../model/records.ts';
import type { Feature } from '../../plans/feature/feature.ts';
import { excusedByReviewer, excusedByTasks } from '../excuses.ts';
import { applyWaivers } from '../findings.ts';
import type { GateInput, Work } from '../gate.ts';
import { mechanicalReview } from '../mechanical.ts';
import { ownFlags, reviewWork } from '../review/review.ts';
import { ownershipOf, workChanges } from '../work.ts';

/** A feature's plan declares no paths, so deleting a few files is ordinary work. */
const ORDINARY_DELETIONS = 5;

export interface Audit {
  feature: Feature;
  /** The tree that the whole feature is compared with. */
  since: string;
  snapshot: Snapshot;
  checks: CheckResult[];
  /** Whether a reviewer may excuse flags. */
  review: boolean;
}

/** Test integrity and secrets, over all that the feature has changed. Only flags need a model. */
export async function auditFeature(given: GateInput, audit: Audit): Promise<Finding[]> {
  const { snapshot, checks } = audit;
  const work = stepsAsWork(given.work[0] as Work, audit.feature);
  const input: GateInput = { ...given, work: [work], base: () => ({ ...given.base(), tree: audit.since }) };
  const changes = await workChanges(input, snapshot);
  const ownership = ownershipOf(input);
  const commands = checks.map(({ command }) => command);
  const found = await mechanicalReview({ ...input, base: input.base(), snapshot, changes, ownership, commands });
  const fewDeleted = changes.filter(({ status }) => status === 'deleted').length <= ORDINARY_DELETIONS;
  const findings = applyWaivers(
    found.filter(({ check, kind }) => !(check === 'scope' && kind === 'deleted' && fewDeleted)),
    input.waived,
  );
  const flags = findings.filter((item) => item.flag && isFailure(item));
  const rest = findings.filter((item) => !flags.includes(item));
  // A diff that holds a credential is shown to no model.
  if (flags.length === 0 || !audit.review || rest.some((item) => item.check === 'secret' && isFailure(item)))
    return [...rest, ...excusedByTasks(flags, [work.unit])];
  const changed = changes.map(({ path }) => path);
  const evidence = { work: [work], tree: snapshot.tree, changed, checks, flags, waveTest: false };
  const { review } = await reviewWork(input, evidence);
  const own = applyWaivers(await ownFlags(input, evidence, review, ownership), input.waived);
  return [...rest, ...excusedByReviewer(flags, review, [work.unit]), ...own];
}

/** The plan's steps, any of which may excuse a flag, with nothing else for the reviewer to judge. */
function stepsAsWork(work: Work, { groups }: Feature): Work {
  const steps = groups.flatMap(({ unit }) => unit.tasks);
  const tasks = steps.map((task, at) => ({ ...task, n: at + 1, status: 'done' as const }));
  const text = tasks.map(({ n, text }) => `${n}. ${text}`).join('\n');
  const claim = { ...work.claim, completed: [], blocked: [], manual: [] };
  return { ...work, claim, unit: { ...work.unit, text, tasks, criteria: [] } };
}
