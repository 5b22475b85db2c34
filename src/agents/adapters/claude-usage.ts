import * as z from 'zod';
import type { Usage } from '../../journal/records.ts';

const count = z.number().nonnegative().catch(0);
const cost = z.number().nonnegative().nullable().catch(null);

const perModel = z
  .record(
    z.string(),
    z.object({
      inputTokens: count,
      cacheCreationInputTokens: count,
      cacheReadInputTokens: count,
      outputTokens: count,
      costUSD: cost,
    }),
  )
  .transform((models) =>
    Object.values(models).reduce<Usage | null>(
      (sum, model) =>
        addUsage(sum, {
          inputTokens: model.inputTokens + model.cacheCreationInputTokens,
          cachedTokens: model.cacheReadInputTokens,
          outputTokens: model.outputTokens,
          costUsd: model.costUSD,
        }),
      null,
    ),
  )
  .catch(null);

/** The fields of Claude Code's `result` event that say what was spent. */
export const spendingFields = {
  model_usage_since_last_result: perModel,
  modelUsage: perModel,
  total_cost_usd: cost,
  usage: z
    .object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    })
    .nullable()
    .catch(null),
};

export interface Spending {
  usage: Usage | null;
  /** The conversation's running totals. */
  totals: Usage | undefined;
}

/**
 * What one result adds. `modelUsage` and `total_cost_usd` run over the whole conversation, but start again after a
 * SIGKILL; `usage` is this run's, but misses compaction. Older versions have only those.
 */
export function spending(result: z.infer<z.ZodObject<typeof spendingFields>>, before: Usage | undefined): Spending {
  const own = result.usage && {
    inputTokens: result.usage.input_tokens + result.usage.cache_creation_input_tokens,
    cachedTokens: result.usage.cache_read_input_tokens,
    outputTokens: result.usage.output_tokens,
    costUsd: null,
  };
  const counted = result.modelUsage ?? own;
  const totals = counted ? { ...counted, costUsd: result.total_cost_usd ?? counted.costUsd } : before;
  const exact = result.model_usage_since_last_result;
  if (exact && exact.costUsd !== null) return { usage: exact, totals };
  if (!counted || !totals) return { usage: exact, totals };
  if (!before) return { usage: totals, totals };

  const costSince = totals.costUsd === null ? null : totals.costUsd - (before.costUsd ?? 0);
  const restarted = result.modelUsage && totals.outputTokens < before.outputTokens + (own?.outputTokens ?? 0);
  if (restarted || (costSince ?? 0) < 0) return { usage: totals, totals };
  if (!result.modelUsage) return { usage: { ...counted, costUsd: costSince }, totals };
  const since = (key: Exclude<keyof Usage, 'costUsd'>) => Math.max(0, totals[key] - before[key]);
  return {
    usage: {
      inputTokens: since('inputTokens'),
      cachedTokens: since('cachedTokens'),
      outputTokens: since('outputTokens'),
      costUsd: costSince,
    },
    totals,
  };
}

export function addUsage(a: Usage | null, b: Usage | null): Usage | null {
  if (!a || !b) return a ?? b;
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: a.costUsd === null || b.costUsd === null ? null : a.costUsd + b.costUsd,
  };
}
