import * as z from 'zod';
import type { Usage } from '../../model/records.ts';
import { cost, count } from './fields.ts';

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
 * What one result adds. `modelUsage` and `total_cost_usd` run over the whole conversation, and are the only record of
 * a call that was stopped before its result, so the difference is taken. They start again after a SIGKILL, and in
 * older versions on every run, which shows as totals too small to hold both the past and this run.
 */
export function spending(result: z.infer<z.ZodObject<typeof spendingFields>>, before: Usage | undefined): Spending {
  const own =
    result.model_usage_since_last_result ??
    (result.usage && {
      inputTokens: result.usage.input_tokens + result.usage.cache_creation_input_tokens,
      cachedTokens: result.usage.cache_read_input_tokens,
      outputTokens: result.usage.output_tokens,
      costUsd: null,
    });
  const counted = result.modelUsage ?? own;
  // A run that failed before its first request reports zeros, whatever the conversation has cost.
  if (!counted || (!counted.inputTokens && !counted.outputTokens && !result.total_cost_usd)) {
    return { usage: counted && { ...counted, costUsd: 0 }, totals: before };
  }
  const totals = { ...counted, costUsd: result.total_cost_usd ?? counted.costUsd };
  if (!before) return { usage: totals, totals };

  const costUsd = totals.costUsd === null ? null : totals.costUsd - (before.costUsd ?? 0);
  const restarted = result.modelUsage && totals.outputTokens < before.outputTokens + (own?.outputTokens ?? 0);
  if (restarted || (costUsd ?? 0) < 0) return { usage: totals, totals };
  if (!result.modelUsage) return { usage: { ...counted, costUsd: counted.costUsd ?? costUsd }, totals };
  const since = (key: Exclude<keyof Usage, 'costUsd'>) => Math.max(0, totals[key] - before[key]);
  return {
    usage: {
      inputTokens: since('inputTokens'),
      cachedTokens: since('cachedTokens'),
      outputTokens: since('outputTokens'),
      costUsd,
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

/** What a call added to its conversation's totals. Totals that have shrunk were started again. */
export function usageSince(before: Usage | undefined, totals: Usage): Usage {
  if (!before || totals.outputTokens < before.outputTokens || totals.inputTokens < before.inputTokens) return totals;
  return {
    inputTokens: totals.inputTokens - before.inputTokens,
    cachedTokens: Math.max(0, totals.cachedTokens - before.cachedTokens),
    outputTokens: totals.outputTokens - before.outputTokens,
    costUsd: null,
  };
}
