import { uncommitted } from '../../engine/tidy.ts';
import { readHead } from '../../git/head.ts';
import { isOnBranch } from '../../git/log.ts';
import type { Conclusion, Evaluation, HandOver } from '../../journal/feature.ts';
import { prdSummary } from '../../plans/feature/prd.ts';
import { readFeature } from '../../plans/feature/read.ts';
import { commitByHand } from './by-hand.ts';
import { countFixes } from './history.ts';
import { documentsOf, type FeatureJob } from './job.ts';
import { evaluateAndFix } from './loop.ts';
import { mergeUpstream } from './merge.ts';
import { findUpstream, publish, publishByHand, pushAgain, type Upstream } from './publish.ts';
import { commitRecords, reportsIn, uncommittedRecords } from './records.ts';

/** From a clean verdict to a pull request. `conclude` records the outcome, before the records are committed. */
export async function ship(
  job: FeatureJob,
  clean: Conclusion,
  conclude: (outcome: Conclusion) => void,
): Promise<Conclusion> {
  const { run, branch } = job;
  const upstream = job.options.pr
    ? await findUpstream(run, branch, { title: titleOf(job), records: await uncommittedRecords(job) })
    : ({ status: 'not-asked' } as const);
  if ('status' in upstream) {
    conclude(clean);
    run.emit({ type: 'feature.published', pullRequest: upstream });
    return clean;
  }
  const merged = await mergeUpstream(job, upstream);
  const conclusion = merged === 'changed' ? await evaluateMerged(job) : merged === 'same' ? clean : merged;
  conclude(conclusion);
  if (conclusion.outcome === 'success') await openPullRequest(job, upstream);
  return conclusion;
}

/** What is left to a person who must first judge some items. */
export async function handOver(job: FeatureJob): Promise<HandOver> {
  const [title, records] = [titleOf(job), await uncommittedRecords(job)];
  if (!job.options.pr) return { detail: '', commands: commitByHand(title, records) };
  const { detail, commands } = await publishByHand(job.run, job.branch, { title, records });
  return { detail, commands };
}

/** The clean verdict of a run that was stopped on its way to the pull request, if the code is still the same. */
export async function standingVerdict(job: FeatureJob): Promise<Conclusion | null> {
  const { run, repo, memory } = job;
  const { verdict } = memory;
  if (!verdict || run.state.wave || !(await isOnBranch(repo, verdict.commit))) return null;
  const changes = await run.tree.changes(verdict.commit, (await readHead(repo)).head as string);
  if (changes.some(({ path }) => !run.records.has(path)) || (await uncommitted(run)).length > 0) return null;
  job.evaluation = verdict;
  run.emit({ type: 'feature.cycle', cycle: verdict });
  return { outcome: 'success', cycles: verdict.cycle, uncommitted: [] };
}

/** The merge may have changed the feature's documents too. */
export function evaluateMerged(job: FeatureJob): Promise<Conclusion> {
  job.setting = { ...job.setting, feature: readFeature(job.setting.feature.folder) };
  return evaluateAndFix(job, true);
}

async function openPullRequest(job: FeatureJob, upstream: Upstream): Promise<void> {
  const { run, repo, branch } = job;
  const { feature, prd } = job.setting;
  const { id, title, folder } = feature;
  const facts = {
    id,
    title,
    summary: prdSummary(prd, feature),
    evaluation: job.evaluation as Evaluation,
    groups: feature.groups.length,
    fixes: await countFixes(repo, feature),
    documents: documentsOf(repo, feature),
    reports: reportsIn(repo.root, folder),
  };
  const pullRequest = await publish(run, upstream, branch, {
    id,
    title: titleOf(job),
    records: await uncommittedRecords(job),
    body: (closes, linkBase) => job.wording.pullRequestBody({ ...facts, closes, linkBase }),
    commitRecords: () => commitRecords(job, 'record the evaluation'),
  });
  run.emit({ type: 'feature.published', pullRequest });
  const stoppedAt = pullRequest.status === 'by-hand' ? pullRequest.cause : null;
  if (stoppedAt === 'commit') return;
  const isPushed = stoppedAt !== 'secret' && stoppedAt !== 'push';
  // The journal now names the pull request, and the tree is left clean.
  const refusal =
    (await commitRecords(job, 'record the pull request')) ?? (isPushed ? await pushAgain(run, upstream, branch) : null);
  if (refusal !== null) run.emit({ type: 'notice', notice: { kind: 'journal-not-pushed', refusal } });
}

function titleOf({ setting: { feature } }: FeatureJob): string {
  return `feat(${feature.id}): ${feature.title}`;
}
