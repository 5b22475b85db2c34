import { join } from 'node:path';
import type { Setting } from '../../agents/prompts/feature.ts';
import type { FeatureMemory } from '../../engine/feature-memory.ts';
import type { WavePolicy } from '../../engine/policy.ts';
import { Halt, type Run } from '../../engine/run.ts';
import type { Repo } from '../../git/repo.ts';
import type { Ending } from '../../journal/endings.ts';
import type { Evaluation, FeatureOptions, PullRequestFacts } from '../../journal/feature.ts';
import type { Schedule } from '../../journal/payloads.ts';
import { DOCUMENTS, type Feature } from '../../plans/feature/feature.ts';
import { featureSource } from '../../plans/feature/source.ts';
import { planRef, type Unit } from '../../plans/unit.ts';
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
export interface FeatureJob {
  run: Run;
  repo: Repo;
  branch: string;
  setting: Setting;
  options: FeatureOptions;
  wording: Wording;
  memory: FeatureMemory;
  /** The progress file and the reports, but for this run's journal, which is still being written. */
  records(): string[];
  /** The latest one. */
  evaluation?: Evaluation;
  /** The fix cycles spent. */
  cycles: number;
}

/** What all of a feature's waves have in common. Each is closed by the workflow, as there is nothing to tick. */
export function basePolicy({ setting: { feature }, records }: FeatureJob): Omit<WavePolicy, 'gates' | 'decide'> {
  const source = featureSource(feature.folder);
  return { workflow: 'feature', source, ref: planRef(feature.plan), records, ticks: false, unattended: true };
}

/** Relative to the repository root. */
export function documentsOf(repo: Repo, { folder }: Feature): string[] {
  return DOCUMENTS.map((name) => relativePath(repo.root, join(folder, name)));
}

/** The unit that stands for the whole feature. */
export function wholeOf({ id, plan }: Feature): Unit {
  return plan.units.find((unit) => unit.id === id) as Unit;
}

/** With `--pause`, waits for the user, and returns any instruction typed. A run that has only just begun does not wait. */
export async function pause({ run, options }: FeatureJob, before: string): Promise<string> {
  if (!options.pause || run.state.gates === 0) return '';
  const answer = await run.ask({ kind: 'pause', before });
  if (answer === 'stop') throw new Halt({ kind: 'paused', before });
  return answer === 'go' ? '' : answer.slice('answer:'.length);
}
