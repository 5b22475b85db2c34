import type { JobSequence } from '../../engine/index.ts';
import { uncommitted } from '../../engine/index.ts';
import type { Conclusion, Evaluation, HandOver } from '../../model/feature.ts';
import { prdSummary } from '../../plans/feature/prd.ts';
import { readFeature } from '../../plans/feature/read.ts';
import { commitByHand } from '../../publish/by-hand.ts';
import { findUpstream, publish, publishByHand, pushAgain, type Upstream } from '../../publish/publish.ts';
import { countFixes, isUnchangedSince } from '../../state/feature-history.ts';
import { inert } from '../../system/github-text.ts';
import { documentsOf, type FeatureContext } from './context.ts';
import { evaluateAndFix } from './loop.ts';
import { bringUpToDate } from './merge.ts';
import { commitRecords, reportsIn, uncommittedRecords } from './records.ts';

/** From a clean verdict to a pull request. `conclude` records the outcome, before the records are committed. */
export async function* ship(
  context: FeatureContext,
  clean: Conclusion,
  conclude: (outcome: Conclusion) => void,
): JobSequence<Conclusion> {
  const { run, branch } = context;
  const upstream = context.options.pr
    ? await findUpstream(run, branch, { title: titleOf(context), records: await uncommittedRecords(context) })
    : ({ status: 'not-asked' } as const);
  if ('status' in upstream) {
    conclude(clean);
    run.emit({ type: 'feature.published', pullRequest: upstream });
    return clean;
  }
  const merged = yield* bringUpToDate(context, upstream);
  const conclusion = merged === 'changed' ? yield* evaluateMerged(context) : merged === 'same' ? clean : merged;
  conclude(conclusion);
  if (conclusion.outcome === 'success') await openPullRequest(context, upstream);
  return conclusion;
}

/** What is left to a person who must first judge some items. */
export async function handOver(context: FeatureContext): Promise<HandOver> {
  const [title, records] = [titleOf(context), await uncommittedRecords(context)];
  if (!context.options.pr) return { detail: '', commands: commitByHand(title, records) };
  const { detail, commands } = await publishByHand(context.run, context.branch, { title, records });
  return { detail, commands };
}

/** The clean verdict of a run that was stopped on its way to the pull request, if the code is still the same. */
export async function standingVerdict(context: FeatureContext): Promise<Conclusion | null> {
  const { run, memory } = context;
  const { verdict } = memory;
  if (!verdict || run.state.jobs.size > 0 || !(await isUnchangedSince(run.tree, verdict.commit, run.records)))
    return null;
  if ((await uncommitted(run)).length > 0) return null;
  context.evaluation = verdict;
  run.emit({ type: 'feature.cycle', cycle: verdict });
  return { outcome: 'success', cycles: verdict.cycle, uncommitted: [] };
}

/** The merge may have changed the feature's documents too. */
export function evaluateMerged(context: FeatureContext): JobSequence<Conclusion> {
  context.setting = { ...context.setting, feature: readFeature(context.setting.feature.folder) };
  return evaluateAndFix(context, true);
}

async function openPullRequest(context: FeatureContext, upstream: Upstream): Promise<void> {
  const { run, branch } = context;
  const { feature, prd } = context.setting;
  const { id, title, folder } = feature;
  const facts = {
    id,
    title,
    summary: prdSummary(prd, feature),
    evaluation: context.evaluation as Evaluation,
    groups: feature.groups.length,
    fixes: await countFixes(run.tree, feature),
    documents: documentsOf(run.tree.root, feature),
    reports: reportsIn(run.tree.root, folder),
  };
  const pullRequest = await publish(run, upstream, branch, {
    id,
    title: titleOf(context),
    records: await uncommittedRecords(context),
    body: (closes, linkBase) => context.wording.pullRequestBody({ ...facts, closes, linkBase }),
    commitRecords: () => commitRecords(context, 'record the evaluation'),
  });
  run.emit({ type: 'feature.published', pullRequest });
  const stoppedAt = pullRequest.status === 'by-hand' ? pullRequest.cause : null;
  if (stoppedAt === 'commit') return;
  const isPushed = stoppedAt !== 'secret' && stoppedAt !== 'push';
  // The journal now names the pull request, and the tree is left clean.
  const refusal =
    (await commitRecords(context, 'record the pull request')) ??
    (isPushed ? await pushAgain(run, upstream, branch) : null);
  if (refusal !== null) run.emit({ type: 'notice', notice: { kind: 'journal-not-pushed', refusal } });
}

function titleOf({ setting: { feature } }: FeatureContext): string {
  return `feat(${feature.id}): ${inert(feature.title)}`;
}
