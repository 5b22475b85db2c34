import { join } from 'node:path';
import type { Setting } from '../../agents/prompts/feature.ts';
import { Halt, jobSpec, leftOpen, type Run } from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { Evaluation, FeatureOptions, PullRequestFacts } from '../../model/feature.ts';
import type { JobRules, JobSpec } from '../../model/job.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { DOCUMENTS, type Feature } from '../../plans/feature/feature.ts';
import { featureSource } from '../../plans/feature/format.ts';
import type { FeatureState } from '../../state/feature-state.ts';
import { relativePath } from '../../system/files.ts';

/** What the user asked for. */
export interface FeatureOrder {
  /** Absolute. */
  folder: string;
  options: FeatureOptions;
  progressPath?: string;
  check?: string;
  steps: Schedule['steps'];
}

/** The words that a run writes into files, which are the views' business. */
export interface Wording {
  pullRequestBody(facts: PullRequestFacts): string;
  failureReason(ending: Ending): string;
}

/** One run on one feature. */
export interface FeatureContext {
  run: Run;
  branch: string;
  setting: Setting;
  options: FeatureOptions;
  wording: Wording;
  memory: FeatureState;
  /** The progress file and the reports, but for this run's journal, which is still being written. */
  records(): string[];
  /** The latest one. */
  evaluation?: Evaluation;
  /** The fix cycles spent. */
  cycles: number;
}

/** A job on one unit of the feature. Its documents are never marked, and a failure ends the run without a question. */
export async function featureJob(
  { run, setting, records }: FeatureContext,
  plan: Plan,
  unit: Unit,
  rules: Pick<JobRules, 'gates' | 'maxAttempts'> & Partial<JobRules>,
): Promise<JobSpec> {
  const left = await leftOpen(run, plan, rules.needsCleanTree);
  return jobSpec(run, featureSource(setting.feature.folder), plan, left?.units ?? [unit], {
    workflow: 'feature',
    resumes: left?.id,
    landing: { record: 'none' },
    onFailure: { kind: 'stop' },
    records: records(),
    ...rules,
  });
}

/** Relative to the repository root. */
export function documentsOf(root: string, { folder }: Feature): string[] {
  return DOCUMENTS.map((name) => relativePath(root, join(folder, name)));
}

/** The unit that stands for the whole feature. */
export function wholeOf({ id, plan }: Feature): Unit {
  return plan.units.find((unit) => unit.id === id) as Unit;
}

/** With `--pause`, waits for the user, and returns any instruction typed. A run that has only just begun does not wait. */
export async function pause({ run, options }: FeatureContext, before: string): Promise<string> {
  if (!options.pause || run.state.gatesStarted === 0) return '';
  const answer = await run.ask({ kind: 'pause', before });
  if (answer === 'stop') throw new Halt({ kind: 'paused', before });
  return answer === 'go' ? '' : answer.slice('answer:'.length);
}
