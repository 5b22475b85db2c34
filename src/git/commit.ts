import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProcess } from '../system/process/run.ts';
import { OUR_REFLOG } from './head.ts';
import { encodeNames, nulList } from './names.ts';
import type { Repo } from './repo.ts';
import { git, gitLine, gitList, REDIRECTING_VARIABLES } from './run.ts';

export interface CommitContext {
  /** A folder for the message and the hooks' output. */
  dir: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** Commits these paths as they are on disk, and nothing else that is staged. The user's hooks run. Returns their words if they refuse. */
export async function commitOnly(
  repo: Repo,
  paths: string[],
  message: string,
  context: CommitContext,
): Promise<{ refusal: string } | null> {
  const [messageFile, pathFile] = [join(context.dir, 'commit-message'), join(context.dir, 'commit-paths')];
  writeFileSync(messageFile, message);
  writeFileSync(pathFile, encodeNames(nulList(paths.map((path) => `:(literal)${path}`))));
  const only = [`--pathspec-from-file=${pathFile}`, '--pathspec-file-nul'];
  await git(repo.root, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: nulList(paths) });
  // Supervised like a check, since a hook may hang or leave a process behind.
  const result = await runProcess({
    command: [
      'git',
      '-c',
      'gc.auto=0',
      '-c',
      'maintenance.auto=false',
      'commit',
      '-q',
      '--cleanup=whitespace',
      '-F',
      messageFile,
      '--only',
      ...only,
    ],
    cwd: repo.root,
    env: { ...Object.fromEntries(REDIRECTING_VARIABLES.map((name) => [name, undefined])), ...OUR_REFLOG },
    timeoutMs: context.timeoutMs,
    signal: context.signal,
  });
  // After a refusal the paths are still staged, and after a hook's `git add` they are staged as they were before it.
  await git(repo.root, ['reset', '-q', ...only]);
  if (result.end === 'exit' && result.exitCode === 0) return null;
  context.signal.throwIfAborted();
  return {
    refusal: result.end === 'timeout' ? 'It timed out.' : `${result.stdout}\n${result.stderr}`.trim().slice(-4000),
  };
}

/** Makes the index hold HEAD again. The working files are not touched. */
export async function unstageAll(repo: Repo): Promise<void> {
  await git(repo.root, ['reset', '-q']);
}

/** The commits after `from` up to HEAD, oldest first. */
export async function commitsSince(repo: Repo, from: string | null): Promise<{ id: string; message: string }[]> {
  const args = [
    'log',
    '-z',
    '--reverse',
    '--no-show-signature',
    '--format=%H%B',
    'HEAD',
    ...(from ? [`^${from}`] : []),
    '--',
  ];
  const length = from?.length ?? 40;
  return (await gitList(repo.root, args)).map((entry) => ({
    id: entry.slice(0, length),
    message: entry.slice(length),
  }));
}

export async function hasIdentity(repo: Repo): Promise<boolean> {
  const known = (name: string): Promise<string> => gitLine(repo.root, ['var', name], { allow: [128] });
  return (await Promise.all([known('GIT_AUTHOR_IDENT'), known('GIT_COMMITTER_IDENT')])).every(Boolean);
}

/** A subject from a plan's text, on one line, and the trailer. */
export function commitMessage(subject: string, trailer: string | null): string {
  return `${subject.replace(/[\s\p{Cc}]+/gu, ' ').trim()}\n${trailer ? `\n${trailer}\n` : ''}`;
}
