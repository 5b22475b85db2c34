import type { Settings } from '../engine/index.ts';
import type { Config } from '../project/config.ts';
import { parseDuration } from '../system/duration.ts';
import type { SharedFlags } from './flags.ts';

const MINUTE = 60_000;

/** Flags override the config, which overrides the defaults. */
export function settingsFrom(flags: SharedFlags, config: Config): Settings {
  return {
    maxAttempts: flags.maxAttempts ?? config.max_attempts ?? flags.defaultAttempts ?? 3,
    check: flags.check,
    review: flags.review !== false,
    notes: flags.note ?? [],
    skills: flags.skill ?? [],
    waived: config.waive ?? [],
    yes: flags.yes === true,
    budget: {
      costUsd: flags.maxCost ?? config.budget?.cost,
      tokens: flags.maxTokens ?? config.budget?.tokens,
      ms: flags.maxTime ?? parseDuration(config.budget?.time ?? '') ?? undefined,
    },
    wait: flags.wait !== false,
    timeoutMs: flags.timeout ?? 45 * MINUTE,
    idleMs: flags.idleTimeout ?? 15 * MINUTE,
    checkTimeoutMs: flags.checkTimeout ?? 20 * MINUTE,
  };
}
