import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasIdentity } from '../commits/refusal.ts';
import { unmergedPaths } from '../files/unmerged.ts';
import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { nulList } from '../run/names.ts';
import { git } from '../run/run.ts';

// Saving work on a branch, with no hook run and with the user's index, HEAD and files left alone.

export const FALLBACK_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'phase-run'],
    [`GIT_${who}_EMAIL`, 'phase-run@example.invalid'],
  ]),
);

/** Each local branch and its commit. */
export async function listBranches(repo: Repo): Promise<Map<string, string>> {
  const lines = await git(repo.root, ['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads']);
  return new Map(
    lines
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' ') as [string, string]),
  );
}

/** `prefix/id`, made safe as a ref name, with `-2` and so on where it is taken. */
export function freeBranchName(prefix: string, id: string, taken: Iterable<string>): string {
  const safe =
    id
      .replace(/[^\p{L}\p{N}_.-]+|\.{2,}/gu, '-')
      .slice(0, 60)
      .replace(/^[.-]+|\.(lock)?$/g, '') || 'unit';
  const names = new Set([...taken].map((name) => name.toLowerCase()));
  for (let n = 1; ; n++) {
    const name = `${prefix}/${safe}${n > 1 ? `-${n}` : ''}`;
    if (!names.has(name.toLowerCase())) return name;
  }
}

/** Fails rather than move a branch that exists. */
export async function createBranch(repo: Repo, name: string, commit: string): Promise<void> {
  await directGit(repo.root, ['update-ref', '--stdin'], { input: `create refs/heads/${name} ${commit}\n` });
}

/** Fails if the branch is no longer at `tip`. */
export async function deleteBranch(repo: Repo, name: string, tip: string): Promise<void> {
  await directGit(repo.root, ['update-ref', '-d', `refs/heads/${name}`, tip]);
}

/** Moves the current branch, if it is still at `from`. */
export async function moveHead(repo: Repo, from: string, to: string, why = 'phase-run: back'): Promise<void> {
  await directGit(repo.root, ['update-ref', '-m', why, 'HEAD', to, from]);
}

export async function commitTree(repo: Repo, tree: string, parent: string | null, message: string): Promise<string> {
  const env = (await hasIdentity(repo)) ? {} : FALLBACK_IDENTITY;
  return directGit(repo.root, ['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree], {
    input: message,
    env,
  });
}

/** The tree with these working files added. `index` is a scratch file. */
export async function withFiles(repo: Repo, index: string, tree: string, paths: string[]): Promise<string> {
  if (paths.length === 0) return tree;
  await directGit(repo.root, ['read-tree', tree], { index });
  await directGit(repo.root, ['update-index', '--add', '--replace', '-z', '--stdin'], { index, input: nulList(paths) });
  return directGit(repo.root, ['write-tree'], { index });
}

/** What the user's index holds, without the unmerged paths, which no tree can hold. `index` is a scratch file. */
export async function stagedTree(repo: Repo, index: string): Promise<string> {
  const unmerged = await unmergedPaths(repo);
  rmSync(index, { force: true });
  if (existsSync(join(repo.gitDir, 'index'))) copyFileSync(join(repo.gitDir, 'index'), index);
  if (unmerged.length > 0)
    await directGit(repo.root, ['update-index', '--force-remove', '-z', '--stdin'], {
      index,
      input: nulList(unmerged),
    });
  return directGit(repo.root, ['write-tree'], { index });
}

/** Switches to a branch that is at HEAD's commit, so no file changes. With `createAt`, it is made first. */
export async function switchAtHead(repo: Repo, name: string, createAt?: string): Promise<void> {
  if (createAt) await createBranch(repo, name, createAt);
  await directGit(repo.root, ['symbolic-ref', '-m', `phase-run: moving to ${name}`, 'HEAD', `refs/heads/${name}`]);
}
