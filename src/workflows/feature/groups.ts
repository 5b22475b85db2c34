import { groupContext } from '../../agents/prompts/feature.ts';
import type { Job, JobSequence } from '../../engine/index.ts';
import { Halt } from '../../engine/index.ts';
import { isWhollyBlocked } from '../../gates/claims.ts';
import type { Conclusion } from '../../model/feature.ts';
import type { Claim } from '../../model/records.ts';
import type { Unit } from '../../model/unit.ts';
import { featureLine, groupSubject } from '../../state/feature-history.ts';
import { unique } from '../../system/text.ts';
import type { FeatureContext } from './context.ts';
import { featureJob, pause } from './context.ts';

/** Cycle 0: a call and a commit for each group. Nothing is judged yet. Returns a conclusion only if the work could not even begin. */
export async function* buildGroups(context: FeatureContext, groups: Unit[]): JobSequence<Conclusion | null> {
  const { run, setting } = context;
  const { feature } = setting;
  const plan = { ...feature.plan, context: groupContext(run.skills, setting) };
  for (const unit of groups) {
    const instruction = run.state.jobs.size > 0 ? '' : await pause(context, unit.id);
    const commit = { subjects: { [unit.id]: groupSubject(feature, unit) }, body: featureLine(run.project, feature.id) };
    const { job, outcome } = yield await featureJob(context, plan, unit, {
      notes: instruction ? [instruction] : [],
      gates: [],
      maxAttempts: run.settings.maxAttempts,
      needsCleanTree: true,
      landing: { record: 'none', commit },
    });
    if (outcome.kind === 'attempts-used' || outcome.kind === 'agent-failed') throw new Halt(outcome);
    const reason = unit === groups[0] ? whyBlocked(job) : null;
    if (reason !== null) return { outcome: 'aborted', cycles: 0, cause: { kind: 'blocked', reason }, uncommitted: [] };
  }
  return null;
}

/** The implementer's reasons, if all of a group is blocked and nothing of it was committed. */
export function whyBlocked({ state, spec }: Job): string | null {
  const [unit] = spec.units as [Unit];
  const claim = state.units.get(unit.id)?.claim as Claim;
  const { from, to } = state.gates.get('commit')?.result?.commits ?? {};
  if (from !== to || !isWhollyBlocked({ unit, claim, wrote: [], spans: [] })) return null;
  return unique(Object.values(claim.reasons)).join('; ') || claim.notes;
}
