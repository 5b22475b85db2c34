import { groupContext } from '../../agents/prompts/feature.ts';
import { closeWave } from '../../engine/open.ts';
import type { WavePolicy } from '../../engine/policy.ts';
import { Halt } from '../../engine/run.ts';
import { retryUpTo } from '../../engine/step.ts';
import { takeUpWave } from '../../engine/take-up.ts';
import { runWave } from '../../engine/wave.ts';
import { unseenFailures } from '../../gates/checks/quality.ts';
import { isWhollyBlocked } from '../../gates/claims.ts';
import { commitResult } from '../../gates/commit/commit.ts';
import type { Gate } from '../../gates/gate.ts';
import type { Conclusion } from '../../journal/feature.ts';
import type { Claim } from '../../journal/records.ts';
import type { Unit } from '../../plans/unit.ts';
import { commitWork, uncommittedWork } from './commit.ts';
import { groupSubject } from './history.ts';
import { basePolicy, type FeatureJob, pause } from './job.ts';

/** Cycle 0: a call and a commit for each group. Returns a conclusion only if the work could not even begin. */
export async function buildGroups(job: FeatureJob, groups: Unit[]): Promise<Conclusion | null> {
  const { run, setting } = job;
  const plan = { ...setting.feature.plan, context: groupContext(run.skills, setting) };
  for (const unit of groups) {
    const instruction = run.state.wave ? '' : await pause(job, unit.id);
    const policy: WavePolicy = {
      ...basePolicy(job),
      notes: instruction ? [instruction] : [],
      gates: () => [groupGate(job, unit)],
      decide: retryUpTo(run.settings.maxAttempts),
    };
    const wave = await takeUpWave(run, policy, plan, { commits: true, next: () => ({ units: [unit] }) });
    const outcome = await runWave(wave);
    if (outcome.kind === 'attempts-used' || outcome.kind === 'agent-failed') throw new Halt(outcome);
    const { from, to } = wave.state.gates.get('commit')?.result?.commits ?? {};
    const claim = wave.state.units.get(unit.id)?.claim as Claim;
    const isBlocked = from === to && isWhollyBlocked({ unit, claim, wrote: [], spans: [] });
    await closeWave(wave, isBlocked ? 'abandoned' : 'passed');
    if (isBlocked && unit === groups[0]) {
      const reason = [...new Set(Object.values(claim.reasons))].join('; ') || claim.notes;
      return { outcome: 'aborted', cycles: 0, cause: { kind: 'blocked', reason }, uncommitted: [] };
    }
  }
  return null;
}

/** Nothing is judged yet: only work that no commit would hold, or a pre-commit hook's refusal, sends the group back. */
function groupGate({ setting }: FeatureJob, unit: Unit): Gate {
  return {
    name: 'commit',
    async run(input) {
      const missed = await unseenFailures(input);
      if (missed.length > 0) return commitResult(input, missed);
      const subject = groupSubject(setting.feature, unit);
      return commitResult(input, await commitWork(input, await uncommittedWork(input), subject));
    },
  };
}
