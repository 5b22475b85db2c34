import { unseenFailures } from '../../gates/checks/quality.ts';
import { CommitRefused, commitResult, commitWork } from '../../gates/commit/commit.ts';
import { commitHistoryFindings } from '../../gates/commit/history.ts';
import { commitMerge } from '../../gates/commit/merge.ts';
import type { GateInput } from '../../gates/gate.ts';
import type { Subject } from '../../model/commits.ts';
import type { CommitSpec, Landing } from '../../model/job.ts';
import type { Finding, GateResult } from '../../model/records.ts';
import type { Unit } from '../../model/unit.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import type { Job } from '../job.ts';
import { unitsOf } from '../job.ts';
import { closeTask } from './close-task.ts';
import { writeTicks } from './tick.ts';

/** Commits a job's own changes, and what it records in the plan. Nothing stays ticked or closed that is not committed. */
export async function commitJob(job: Job, commit: CommitSpec, input: GateInput): Promise<GateResult> {
  // An isolated job's commit only passes the hooks. The merge queue makes the one that lands, with the ticks.
  const record = job.checkout ? 'none' : job.spec.landing.record;
  if (record === 'close') {
    // History is never rewritten, so no retry can mend a commit.
    const spoiled = await commitHistoryFindings(input);
    if (spoiled.length > 0) return { ...(await commitResult(input, spoiled)), final: true };
  }
  const before = readIfExists(job.source.path);
  if (record === 'tick') writeTicks(job);
  const ticked = readIfExists(job.source.path);
  const takeBack = async (): Promise<void> => {
    const isUntouched = ticked && readIfExists(job.source.path)?.equals(ticked);
    if (record === 'tick' && before && isUntouched) writeAtomic(job.source.path, before);
    await input.guard();
  };
  const failures = await makeCommits(job, commit, record, input).catch(async (error: unknown) => {
    if (error instanceof CommitRefused) await takeBack();
    throw error;
  });
  if (failures.length > 0 && record !== 'none') await takeBack();
  return commitResult(input, failures);
}

async function makeCommits(
  job: Job,
  commit: CommitSpec,
  record: Landing['record'],
  input: GateInput,
): Promise<Finding[]> {
  const { gates, plan } = job.spec;
  const subject = subjectOf(commit, unitsOf(job));
  if (commit.merge) return commitMerge(input, commit.merge, subject, commit.body);
  // With no gate before it, nothing else has looked for work that a commit would miss.
  const missed = gates.length === 0 ? await unseenFailures(input) : [];
  if (missed.length > 0) return missed;
  const also = [...(record === 'tick' ? [plan.path] : []), ...(commit.also ?? [])];
  const commitOwn = (): Promise<Finding[]> => commitWork(input, subject, { body: commit.body, also });
  return record === 'close' ? closeTask(job, input, commitOwn) : commitOwn();
}

export function subjectOf({ subjects, prefix = '' }: CommitSpec, units: Unit[]): Subject {
  const all = units.flatMap(({ id }) => subjects[id] ?? []);
  const [{ type, standard }] = all as [Subject];
  const suffix = units.some(({ redo }) => redo) ? ' (amended)' : '';
  return {
    type,
    id: all.map(({ id }) => id).join(','),
    title: all.map(({ title }) => title).join('; ') + suffix,
    standard: standard && prefix + all.map((subject) => subject.standard).join('; ') + suffix,
  };
}
