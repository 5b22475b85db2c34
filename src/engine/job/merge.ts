import type { Parsed } from '../../agents/blocks/block.ts';
import { parseFixResult } from '../../agents/blocks/fix.ts';
import type { CommitSpec, JobRules } from '../../model/job.ts';
import type { Claim } from '../../model/records.ts';
import { NO_CLAIM } from '../../state/claims.ts';
import type { JobOutcome } from '../job.ts';

/** The rules of a job in which an agent resolves the open merge, once. Its commit gate runs the checks. */
export function mergeRules(commit: CommitSpec): Omit<JobRules, 'workflow' | 'onFailure'> {
  return {
    role: 'resolve-conflict',
    gates: [],
    maxAttempts: 1,
    landing: { record: 'none', commit },
    // All that differs from HEAD is git's own doing, so taking one side of a file wipes nobody's work.
    readOnly: true,
    // A file that phase-run writes may be among the conflicts.
    records: [],
  };
}

/** Null if that job committed the merge. */
export function whyUnresolved(outcome: JobOutcome): string | null {
  if (outcome.kind === 'attempts-used') return outcome.failures.map(({ message }) => message).join('; ');
  return outcome.kind === 'agent-failed' ? `the agent failed: ${outcome.failure.detail}` : null;
}

/** A fixer's or a resolver's block, as a claim on its unit's one task. */
export function parseFixClaim(text: string): Parsed<Claim> {
  const parsed = parseFixResult(text);
  if (!parsed.ok) return parsed;
  const { status, notes } = parsed.value;
  const said = status === 'fixed' ? { completed: [1] } : { blocked: [1], reasons: { 1: notes } };
  return { ok: true, value: { ...NO_CLAIM, ...said, notes } };
}
