import { resolvePrompt } from '../../agents/prompts/feature.ts';
import type { Assignment, JobSequence } from '../../engine/index.ts';
import { currentHead, mergeRules, parseFixClaim, whyUnresolved } from '../../engine/index.ts';
import type { Subject } from '../../model/commits.ts';
import type { Conclusion, Merge } from '../../model/feature.ts';
import type { Unit } from '../../model/unit.ts';
import { isMergeOpen, mergeUpstream } from '../../publish/merge.ts';
import type { Upstream } from '../../publish/publish.ts';
import { featureLine } from '../../state/feature-history.ts';
import { mergeUnitId } from '../../state/feature-state.ts';
import type { FeatureContext } from './context.ts';
import { documentsOf, featureJob, wholeOf } from './context.ts';
import { qualityCommands } from './loop.ts';
import { commitRecords } from './records.ts';

/** Merges the default branch in. Returns whether that changed any file, or why the pull request is blocked. */
export async function* bringUpToDate(
  context: FeatureContext,
  upstream: Upstream,
): JobSequence<'changed' | 'same' | Conclusion> {
  const { ref } = upstream;
  const merged = await mergeUpstream(context.run, upstream, {
    subject: mergeSubject(context, ref),
    earlier: context.memory.merge,
    commitRecords: () => commitRecords(context, 'record the evaluation'),
  });
  if (merged.kind === 'refused') return blocked(context, { ref, conflicts: merged.files }, merged.reason);
  return merged.kind === 'conflict' ? ((yield* resolveConflicts(context)) ?? 'changed') : merged.kind;
}

/** Has an agent resolve the open merge, once. Null when it is committed. */
export async function* resolveConflicts(context: FeatureContext): JobSequence<Conclusion | null> {
  const { run } = context;
  const { feature } = context.setting;
  const merge = context.memory.merge as Merge;
  const { ref, conflicts } = merge;
  if (documentsOf(run.tree.root, feature).some((path) => conflicts.includes(path)))
    return blocked(context, merge, "the feature's own documents conflict, and no agent may edit those");

  const whole = wholeOf(feature);
  const tasks = whole.tasks.map((task) => ({ ...task, text: `Resolve the conflicts with ${ref}` }));
  const unit: Unit = { ...whole, id: mergeUnitId(feature), title: `Merge ${ref}`, tasks, criteria: [] };
  const commit = {
    subjects: { [unit.id]: mergeSubject(context, ref) },
    body: featureLine(run.project, feature.id),
    merge: { ref, conflicts },
  };
  const { outcome } = yield await featureJob(context, { ...feature.plan, units: [unit] }, unit, mergeRules(commit));
  const why = whyUnresolved(outcome);
  if (why !== null) return blocked(context, merge, why);
  run.emit({
    type: 'feature.merged',
    merge: { ...merge, status: 'resolved', commit: (await currentHead(run)) ?? undefined },
  });
  return null;
}

/** The resolver's one turn. */
export function assignResolver(context: FeatureContext): Assignment {
  const { ref, conflicts } = context.memory.merge as Merge;
  const prompt = resolvePrompt(context.run.skills, context.setting, {
    ref,
    conflicts,
    gates: qualityCommands(context),
  });
  return { prompt, details: { conflicts }, parse: parseFixClaim };
}

function mergeSubject({ setting, branch }: FeatureContext, ref: string): Subject {
  return {
    type: 'chore',
    id: setting.feature.id,
    title: `merge ${ref} into ${branch}`,
    standard: `Merge ${ref} into ${branch}`,
  };
}

function blocked(
  { run, cycles }: FeatureContext,
  { ref, conflicts }: Pick<Merge, 'ref' | 'conflicts'>,
  reason: string,
): Conclusion {
  const cause = { kind: 'merge', ref, files: conflicts, reason, open: isMergeOpen(run) } as const;
  return { outcome: 'pr-blocked', cycles, cause, uncommitted: [] };
}
