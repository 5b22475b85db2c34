import { resolvePrompt } from '../../agents/prompts/feature.ts';
import { commitContext, pauseIfRefused } from '../../engine/committing.ts';
import type { FeatureMemory } from '../../engine/feature-memory.ts';
import { closeWave } from '../../engine/open.ts';
import type { WavePolicy } from '../../engine/policy.ts';
import type { Run } from '../../engine/run.ts';
import { takeUpWave } from '../../engine/take-up.ts';
import { runWave } from '../../engine/wave.ts';
import { runQualityGates } from '../../gates/checks/quality.ts';
import { commitFailure, commitResult, refusalFindings, sinceHead } from '../../gates/commit/commit.ts';
import type { Gate, GateInput } from '../../gates/gate.ts';
import { workChanges } from '../../gates/work.ts';
import { isAncestor, readHead } from '../../git/head.ts';
import { mergesSince } from '../../git/log.ts';
import { abortMerge, mergeHead } from '../../git/merge.ts';
import { beginMerge, concludeMerge, halfMerge, withMarkers } from '../../git/open-merge.ts';
import type { Conclusion, Merge } from '../../journal/feature.ts';
import type { Finding } from '../../journal/records.ts';
import type { Feature } from '../../plans/feature/feature.ts';
import type { Unit } from '../../plans/unit.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { unique } from '../../system/text.ts';
import { commitWork, uncommittedWork } from './commit.ts';
import { basePolicy, documentsOf, type FeatureJob, wholeOf } from './job.ts';
import { parseFixClaim, qualityCommands } from './loop.ts';
import type { Upstream } from './publish.ts';
import { commitRecords } from './records.ts';

export function mergeUnitId({ id }: Feature): string {
  return `${id}.merge`;
}

/** Merges the default branch in. Returns whether that changed any file, or why the pull request is blocked. */
export async function mergeUpstream(
  job: FeatureJob,
  { ref, commit }: Upstream,
): Promise<'changed' | 'same' | Conclusion> {
  const { run, repo } = job;
  const report = (merge: Omit<Merge, 'ref'>): void => run.emit({ type: 'feature.merged', merge: { ref, ...merge } });
  // A conflict that blocked an earlier run has been concluded by someone else since.
  const { merge: earlier } = job.memory;
  const marked = earlier?.status === 'conflict' ? await withMarkers(repo, earlier.conflicts, [commit]) : [];
  if (marked.length > 0) return blocked(job, { ref, conflicts: marked }, 'conflict markers were committed');
  if (await isAncestor(repo, commit, 'HEAD')) {
    report({ status: 'up-to-date', conflicts: [] });
    return 'same';
  }
  // The other side may have changed the progress file too, and git merges only what is committed.
  await commitRecords(job, 'record the evaluation');
  const before = (await readHead(repo)).head as string;
  const context = commitContext(run, 'runs', run.id, 'merge');
  run.emit({ type: 'feature.merging', ref, commit, head: before });
  const begun = await beginMerge(repo, commit, mergeMessages(job, ref), context);
  if (begun.kind === 'not-committed') {
    pauseIfRefused(begun.refusal);
    return blocked(
      job,
      { ref, conflicts: [] },
      begun.refusal.said || 'a git hook refused the merge, and gave no reason',
    );
  }
  if (begun.kind === 'refused') return blocked(job, { ref, conflicts: [] }, begun.said);
  if (begun.kind === 'conflict') {
    report({ status: 'conflict', conflicts: begun.conflicts });
    return (await resolveConflicts(job)) ?? 'changed';
  }
  const head = (await readHead(repo)).head as string;
  report({ status: 'merged', conflicts: [], commit: head });
  return (await run.tree.changes(before, head)).length > 0 ? 'changed' : 'same';
}

/** After a kill in the middle of `git merge`: takes a clean merge back, or returns the conflict that is to be resolved. */
export async function settleBegunMerge(run: Run, { begun }: FeatureMemory): Promise<Merge | null> {
  const { repo } = run.tree;
  if (!begun || !repo) return null;
  const { ref, commit, head } = begun;
  const half = await halfMerge(repo, head, commit);
  if (!half) return null;
  if ('conflicts' in half) return { ref, status: 'conflict', ...half };
  // Not under the run's own name, so that pruning never removes it.
  const name = `merge/${run.id}/staged`;
  await run.tree.pin({ [name]: half.staged });
  run.emit({ type: 'notice', notice: { kind: 'merge-taken-back', ref, saved: `refs/phase-run/${name}` } });
  await abortMerge(repo);
  return null;
}

/** Has an agent resolve the open merge, once. Null when it is committed. */
export async function resolveConflicts(job: FeatureJob): Promise<Conclusion | null> {
  const { run, repo, setting } = job;
  const { feature } = setting;
  const merge = job.memory.merge as Merge;
  const { ref, conflicts } = merge;
  if (documentsOf(repo, feature).some((path) => conflicts.includes(path)))
    return blocked(job, merge, "the feature's own documents conflict, and no agent may edit those");
  const whole = wholeOf(feature);
  const tasks = whole.tasks.map((task) => ({ ...task, text: `Resolve the conflicts with ${ref}` }));
  const unit: Unit = { ...whole, id: mergeUnitId(feature), title: `Merge ${ref}`, tasks, criteria: [] };
  const plan = { ...feature.plan, units: [unit] };
  const prompt = resolvePrompt(run.skills, setting, { ref, conflicts, gates: qualityCommands(job) });
  const policy: WavePolicy = {
    ...basePolicy(job),
    worker: {
      role: 'resolve-conflict',
      assign: async () => ({ prompt, details: { conflicts }, parse: parseFixClaim }),
    },
    gates: () => [mergeGate(job, merge)],
    decide: () => 'escalate',
    // All that differs from HEAD is git's own doing, so taking one side of a file wipes nobody's work.
    onlyLooks: true,
    // The progress file may be among the conflicts.
    records: undefined,
  };
  const wave = await takeUpWave(run, policy, plan, { next: () => ({ units: [unit] }) });
  const outcome = await runWave(wave);
  await closeWave(wave, outcome.kind === 'passed' ? 'passed' : 'abandoned');
  if (outcome.kind === 'attempts-used')
    return blocked(job, merge, outcome.failures.map(({ message }) => message).join('; '));
  if (outcome.kind === 'agent-failed') return blocked(job, merge, `the agent failed: ${outcome.failure.detail}`);
  run.emit({
    type: 'feature.merged',
    merge: { ...merge, status: 'resolved', commit: (await readHead(repo)).head ?? undefined },
  });
  return null;
}

function mergeGate(job: FeatureJob, merge: Merge): Gate {
  return { name: 'commit', run: async (input) => commitResult(input, await conclude(job, merge, input)) };
}

async function conclude(job: FeatureJob, { ref, conflicts }: Merge, input: GateInput): Promise<Finding[]> {
  const { repo, setting } = job;
  const fail = (kind: string, message: string): Finding[] => [commitFailure(input, kind, message)];
  const gaveUp = input.work[0]?.claim.reasons[1];
  if (gaveUp !== undefined) return fail('gave-up', `the agent gave up: ${gaveUp}`);
  // The agent may have committed the merge itself.
  const [made] = mergeHead(repo) ? [] : await mergesSince(repo, input.base().head as string);
  if (!made && !mergeHead(repo)) return fail('merge-gone', 'the merge was given up during the call');
  const snapshot = await input.snapshot();
  const touched = (await sinceHead(input, snapshot.tree)).map(({ path }) => path);
  const marked = await withMarkers(repo, unique([...conflicts, ...touched]), made?.parents);
  if (marked.length > 0) return fail('markers', `conflict markers remain in ${marked.join(', ')}`);
  const { failures } = await runQualityGates(input);
  if (failures.length > 0) return failures;
  if (made) {
    const [title, standard] = [`finish the merge of ${ref}`, `Finish the merge of ${ref}`];
    return commitWork(input, await uncommittedWork(input), { type: 'chore', id: setting.feature.id, title, standard });
  }
  const edited = (await workChanges(input, await input.snapshot())).map(({ path }) => path);
  const context = { dir: input.dir, timeoutMs: input.checkTimeoutMs, signal: input.signal };
  const paths = unique([...conflicts, ...edited]);
  return refusalFindings(input, await concludeMerge(repo, paths, mergeMessages(job, ref), context));
}

function mergeMessages({ run, setting, branch }: FeatureJob, ref: string): string[] {
  const [title, standard] = [`merge ${ref} into ${branch}`, `Merge ${ref} into ${branch}`];
  return commitMessages(run.project, { type: 'chore', id: setting.feature.id, title, standard });
}

function blocked(
  { repo, cycles }: FeatureJob,
  { ref, conflicts }: Pick<Merge, 'ref' | 'conflicts'>,
  reason: string,
): Conclusion {
  const cause = { kind: 'merge', ref, files: conflicts, reason, open: mergeHead(repo) !== null } as const;
  return { outcome: 'pr-blocked', cycles, cause, uncommitted: [] };
}
