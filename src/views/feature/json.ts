import { lastEvaluation } from '../../model/feature.ts';
import type { FeatureSummary } from '../../state/feature-summary.ts';

/** The `feature` field of a run's JSON. Its paths are relative to the repository root. */
export function featureJson(feature: FeatureSummary): object {
  const { schedule, conclusion, cycles } = feature;
  const last = lastEvaluation(feature);
  return {
    id: schedule.id,
    title: schedule.title,
    outcome: conclusion?.outcome ?? null,
    cycles: conclusion?.cycles ?? cycles.at(-1)?.cycle ?? 0,
    items: last?.items ?? [],
    criteria: last?.criteria ?? [],
    report: last?.report ?? null,
    journal: feature.started?.journal ?? null,
    pullRequest: feature.pullRequest ?? null,
    environment: feature.environment ?? null,
  };
}
