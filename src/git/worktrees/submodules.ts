import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CommitContext } from '../commits/commit.ts';
import { openRepo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { git, gitLine, gitList } from '../run/run.ts';
import { GIT, supervised } from '../run/supervised.ts';

export interface Submodule {
  name: string;
  path: string;
  /** The commit that the index records. */
  commit: string;
}

/** The submodules that both the index and `.gitmodules` name. HEAD stands in for a damaged index. */
export async function listSubmodules(root: string): Promise<Submodule[]> {
  if (!existsSync(join(root, '.gitmodules'))) return [];
  const query = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const settings = await gitList(root, query, { allow: [1, 128] });
  const entries = await gitList(root, ['ls-files', '-z', '--stage']).catch(() =>
    gitList(root, ['ls-tree', '-r', '-z', 'HEAD']),
  );
  const commits = new Map(
    entries.flatMap((entry) => {
      const [, commit = '', path] = /^160000 (?:commit )?(\w+)(?: 0)?\t(.*)$/s.exec(entry) ?? [];
      return path ? [[path, commit] as const] : [];
    }),
  );
  return settings.flatMap((setting) => {
    const [, name = '', path = ''] = /^submodule\.(.*?)\.path\n(.*)$/s.exec(setting) ?? [];
    const commit = commits.get(path);
    return commit ? { name, path, commit } : [];
  });
}

export function hasRepository(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}

/** Git writes the index last, so a repository without one was cut off before its files were there. */
export async function isCheckedOut(folder: string): Promise<boolean> {
  return hasRepository(folder) && existsSync(join((await openRepo(folder)).gitDir, 'index'));
}

/** Checks a submodule out at its recorded commit, from the repository `local` or else from its remote. Returns git's message if it cannot. */
export async function checkOutSubmodule(
  root: string,
  { name, path, commit }: Submodule,
  local: string | null,
  context: CommitContext,
): Promise<string | null> {
  const folder = join(root, path);
  const repo = await openRepo(root);
  const update = async (settings: string[], ...flags: string[]): Promise<string | null> => {
    const force = hasRepository(folder) && !(await isCheckedOut(folder)) ? ['--force'] : [];
    const config = settings.flatMap((setting) => ['-c', setting]);
    const command = [
      ...GIT,
      ...config,
      'submodule',
      '--quiet',
      'update',
      ...flags,
      ...force,
      '--',
      `:(literal)${path}`,
    ];
    const answer = await supervised(repo, command, context);
    return 'refusal' in answer ? answer.refusal : null;
  };
  if (!local) return update([], '--init');

  const settings = [`submodule.${name}.url=${local}`, `submodule.${name}.active=true`];
  // Git refuses a submodule from a local path, since `.gitmodules` could name any. This one is the user's own checkout.
  const allowLocal = 'protocol.file.allow=always';
  const fetch = (...args: string[]): Promise<string> =>
    directGit(folder, ['-c', allowLocal, 'fetch', '--quiet', '--no-recurse-submodules', '--no-auto-gc', ...args], {
      allow: [1, 128],
    });
  if (hasRepository(folder)) await fetch(local, commit);
  const refusal = await update([...settings, allowLocal], '--checkout', '--no-fetch');
  if (!hasRepository(folder)) return refusal;
  const [origin, realOrigin] = await Promise.all([originOf(folder), originOf(local)]);
  if (origin === local && realOrigin) {
    await fetch('--prune', local, '+refs/remotes/origin/*:refs/remotes/origin/*');
    await directGit(folder, ['config', 'remote.origin.url', realOrigin]);
  }
  // The local repository may be behind the recorded commit.
  return refusal && update(settings, '--checkout');
}

/** Whether the last merge, pull or rebase moved this submodule's recorded commit and left its checkout where it was. */
export async function isLeftBehind(root: string, { path, commit }: Submodule): Promise<boolean> {
  const [current, earlier] = await Promise.all([resolve(join(root, path), 'HEAD'), resolve(root, `ORIG_HEAD:${path}`)]);
  return current !== commit && current === earlier;
}

/** Whether a repository has uncommitted edits, or commits that are neither on a remote nor in the repository `other`. */
export async function holdsOwnWork(folder: string, other: string | null): Promise<boolean> {
  if (await git(folder, ['status', '--porcelain', '--untracked-files=no', '--ignore-submodules=untracked']))
    return true;
  const unpushed = await git(folder, ['rev-list', '--all', '--not', '--remotes']);
  if (!unpushed || !other) return unpushed !== '';
  // It fails on a commit that `other` has never seen.
  const missing = directGit(other, ['rev-list', '-1', '--stdin', '--not', '--all'], { input: unpushed });
  return missing.then(Boolean, () => true);
}

function originOf(folder: string): Promise<string> {
  return gitLine(folder, ['config', 'remote.origin.url'], { allow: [1] });
}

function resolve(folder: string, name: string): Promise<string> {
  return gitLine(folder, ['rev-parse', '--verify', '--quiet', name], { allow: [1, 128] });
}
