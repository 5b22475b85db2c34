import { commitsSince } from '../../git/commits/commit.ts';
import { isAncestor, readHead } from '../../git/history/head.ts';
import type { Repo } from '../../git/repo.ts';
import { existsOnDisk } from '../../git/run/names.ts';
import type { Finding } from '../../model/records.ts';
import { trailerOf } from '../../project/commit-messages.ts';
import { changedTexts } from '../changed-texts.ts';
import type { GateInput } from '../gate.ts';
import { secretFindings } from '../secrets.ts';
import { ownershipOf } from '../work.ts';
import { commitFailure, sinceHead } from './commit.ts';

/** What is wrong with the commits that were made since the base, by an agent or by phase-run. */
export async function commitHistoryFindings(input: GateInput): Promise<Finding[]> {
  const trailer = trailerOf(input.project);
  const repo = input.tree.repo as Repo;
  // This moves the base past the user's commits, which are not judged.
  const snapshot = await input.snapshot();
  const { head, ownCommits = [] } = input.base();
  const from = head as string;
  if ((await readHead(repo)).head === from && ownCommits.length === 0) return [];
  if (!(await isAncestor(repo, from, 'HEAD')))
    return [commitFailure(input, 'history-rewritten', 'commits from before the task are no longer on the branch')];
  const commits = await commitsSince(repo, from);
  for (const id of ownCommits)
    if (await isAncestor(repo, id, from)) commits.push(...(await commitsSince(repo, `${id}^`, id)));
  const bare = commits.filter(({ message }) => trailer && !message.toLowerCase().includes(trailer.toLowerCase()));
  const unseen = (await sinceHead(input, snapshot.tree)).filter(
    ({ path, after }) => !after && existsOnDisk(repo.root, path),
  );
  return [
    ...(await committedSecrets(input, commits)),
    ...bare.map(({ id }) =>
      commitFailure(input, 'no-trailer', `the commit ${id.slice(0, 7)} lacks the trailer "${trailer}"`),
    ),
    ...unseen.map(({ path }) =>
      commitFailure(
        input,
        'ignored-file-committed',
        `${path} is ignored, so it was never reviewed, and yet it was committed`,
      ),
    ),
  ];
}

/** Verify sees only the net change, and a credential that a later commit removes is still in the history. */
async function committedSecrets(input: GateInput, commits: { id: string }[]): Promise<Finding[]> {
  const { tree, waived } = input;
  const ownership = ownershipOf(input);
  const found: Finding[] = [];
  for (const { id } of commits) {
    found.push(
      ...(await secretFindings(await changedTexts(tree.repo as Repo, await tree.changes(`${id}^`, id)), ownership)),
    );
  }
  return found.filter(({ id }) => !waived.includes(id));
}
