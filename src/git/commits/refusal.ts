import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { CommitRefusal } from '../../model/commits.ts';
import { orElse } from '../../system/errors.ts';
import type { Repo } from '../repo.ts';
import { gitLine } from '../run/run.ts';

const HOOK_CAUSES: Record<string, CommitRefusal['cause']> = {
  'pre-commit': 'files',
  'pre-merge-commit': 'files',
  'prepare-commit-msg': 'message',
  'commit-msg': 'message',
};

/** What a shell exits with when a program cannot be started, or is not found. */
const CANNOT_RUN = [126, 127];

/** The fields that are read of an event in git's trace2 format. */
interface TraceEvent {
  event?: string;
  sid?: string;
  child_id?: number;
  hook_name?: string;
  code?: number;
}

/** Why a git command made no commit. `trace` is what it wrote to GIT_TRACE2_EVENT, so no wording or language matters. */
export async function explainRefusal(repo: Repo, trace: string, said: string): Promise<CommitRefusal> {
  const failed = failedChildren(trace);
  if (failed.some(({ hook_name, code }) => hook_name && CANNOT_RUN.includes(code ?? 0))) return { cause: 'hook', said };
  const byHook = failed.map(({ hook_name }) => HOOK_CAUSES[hook_name ?? '']).find(Boolean);
  if (byHook) return { cause: byHook, said };
  const locked = lockedIndex(repo);
  if (locked) return locked;
  if (!(await hasIdentity(repo))) return { cause: 'identity', said };
  const signs = await gitLine(repo.root, ['config', '--type=bool', 'commit.gpgSign'], { allow: [1, 128] });
  return { cause: signs === 'true' && failed.some(({ hook_name }) => !hook_name) ? 'signer' : 'git', said };
}

export async function hasCommitHooks(root: string): Promise<boolean> {
  const folder = resolve(root, await gitLine(root, ['rev-parse', '--git-path', 'hooks']));
  return Object.keys(HOOK_CAUSES).some((name) => existsSync(join(folder, name)));
}

export function lockedIndex(repo: Repo): CommitRefusal | null {
  const lock = join(repo.gitDir, 'index.lock');
  return existsSync(lock) ? { cause: 'lock', said: '', paths: [lock] } : null;
}

export async function hasIdentity(repo: Repo): Promise<boolean> {
  const known = (name: string): Promise<string> => gitLine(repo.root, ['var', name], { allow: [128] });
  return (await Promise.all([known('GIT_AUTHOR_IDENT'), known('GIT_COMMITTER_IDENT')])).every(Boolean);
}

/** The programs that git started and that failed or never ended, each with its exit code. */
function failedChildren(trace: string): TraceEvent[] {
  const all = trace.split('\n').flatMap((line): TraceEvent[] => {
    return orElse(() => [JSON.parse(line)], []);
  });
  // Git commands that a hook runs write to the same file, under other session ids.
  const own = all.filter(({ sid }) => sid === all[0]?.sid);
  const codes = new Map(
    own.filter(({ event }) => event === 'child_exit').map(({ child_id, code }) => [child_id, code]),
  );
  return own
    .filter(({ event }) => event === 'child_start')
    .map((start) => ({ ...start, code: codes.get(start.child_id) }))
    .filter(({ code }) => code !== 0);
}
