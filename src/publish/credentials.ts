import type { Run } from '../engine/index.ts';
import { changedTexts } from '../gates/changed-texts.ts';
import { Ownership } from '../gates/ownership.ts';
import { secretFindings } from '../gates/secrets.ts';
import { unpushedCommits } from '../git/remotes/remote.ts';
import { type Repo, treeOf } from '../git/repo.ts';
import { listChanges } from '../git/snapshots/diff.ts';
import type { Finding } from '../model/records.ts';

/** A push publishes every commit, so a credential counts even if a later commit removed it. */
export async function credentialInHistory(
  run: Run,
  remote: string,
  branch: string,
): Promise<{ detail: string; rewrite: string[] } | null> {
  const repo = run.tree.repo as Repo;
  const places: string[] = [];
  let from: string | undefined;
  for (const { id, parents } of await unpushedCommits(repo, remote, branch)) {
    run.signal.throwIfAborted();
    for (const found of await addedBy(repo, id, parents)) {
      if (run.settings.waived.includes(found.id)) continue;
      from ??= parents[0]?.slice(0, 12) ?? '--root';
      places.push(`Commit ${id.slice(0, 7)} adds a credential at ${found.file}:${found.line} (${found.id}).`);
    }
  }
  if (!from) return null;
  const more = places.length > 5 ? [`There are ${places.length - 5} more.`] : [];
  const advice = 'Take it out of the history first. If it is no secret, add its id to `waive` in the config.';
  return {
    detail: [...places.slice(0, 5), ...more, advice].join('\n'),
    rewrite: ['git', 'rebase', '--interactive', '--rebase-merges', from],
  };
}

/** A merge adds only what none of its parents had. */
async function addedBy(repo: Repo, commit: string, parents: string[]): Promise<Finding[]> {
  const nobody = new Ownership([], repo.root, repo.root);
  const sides = parents.length > 0 ? parents : [await treeOf(repo, null)];
  const changes = await Promise.all(sides.map((side) => listChanges(repo, side, commit)));
  const paths = changes.map((side) => new Set(side.map(({ path }) => path)));
  let found: Finding[] | undefined;
  for (const side of changes) {
    const own = side.filter(({ path }) => paths.every((other) => other.has(path)));
    const here = await secretFindings(await changedTexts(repo, own), nobody);
    found = here.filter(({ file, line }) => found?.some((one) => one.file === file && one.line === line) ?? true);
  }
  return found ?? [];
}
