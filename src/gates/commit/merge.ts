import { concludeMerge, mergeHead, withMarkers } from '../../git/commits/open-merge.ts';
import { mergesSince } from '../../git/history/log.ts';
import type { Repo } from '../../git/repo.ts';
import type { Subject } from '../../model/commits.ts';
import type { CommitSpec } from '../../model/job.ts';
import type { Finding } from '../../model/records.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { unique } from '../../system/text.ts';
import { runQualityGates } from '../checks/quality.ts';
import type { GateInput } from '../gate.ts';
import { workChanges } from '../work.ts';
import { commitFailure, commitWork, refusalFindings, sinceHead } from './commit.ts';

/** Commits the open merge, once no conflict is left and the checks pass. */
export async function commitMerge(
  input: GateInput,
  { ref, conflicts }: NonNullable<CommitSpec['merge']>,
  subject: Subject,
  body?: string,
): Promise<Finding[]> {
  const repo = input.tree.repo as Repo;
  const fail = (kind: string, message: string): Finding[] => [commitFailure(input, kind, message)];
  const gaveUp = input.work[0]?.claim.reasons[1];
  if (gaveUp !== undefined) return fail('gave-up', `the agent gave up: ${gaveUp}`);
  // The agent may have committed the merge itself.
  const [made] = mergeHead(repo) ? [] : await mergesSince(repo, input.base().head as string);
  if (!made && !mergeHead(repo)) return fail('merge-gone', 'the merge was given up during the call');
  const snapshot = await input.snapshot();
  const touched = (await sinceHead(input, snapshot.tree)).map(({ path }) => path);
  const marked = await withMarkers(repo, unique([...conflicts, ...touched]), made?.parents);
  if (marked.length > 0) return fail('markers', `conflict markers remain in ${marked.join(', ')}`);
  const { failures } = await runQualityGates(input);
  if (failures.length > 0) return failures;
  if (made) {
    const [title, standard] = [`finish the merge of ${ref}`, `Finish the merge of ${ref}`];
    return commitWork(input, { ...subject, title, standard }, { body });
  }
  const edited = (await workChanges(input, await input.snapshot())).map(({ path }) => path);
  const { context } = input.checks;
  const paths = unique([...conflicts, ...edited]);
  return refusalFindings(input, await concludeMerge(repo, paths, commitMessages(input.project, subject), context));
}
