import { cpSync, lstatSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ignoredAmong, untrackedEnvFiles, untrackedFiles } from '../../git/files.ts';
import type { WorktreeRecord } from '../../journal/worktrees.ts';
import { DRAFT_SUFFIX } from '../../system/files.ts';
import { unique } from '../../system/text.ts';

export interface Copies {
  copied: string[];
  /** Env files that the worktree's rules do not ignore. A commit there would take them in. */
  withheld: string[];
}

/** Copies the ignored env files and the untracked files that match `globs`. A file that is there already stays. */
export async function copyLocalFiles({ mainRoot, path }: WorktreeRecord, globs: string[]): Promise<Copies> {
  const isMissing = (file: string): boolean =>
    statSync(join(mainRoot, file), { throwIfNoEntry: false })?.isFile() === true &&
    !lstatSync(join(path, file), { throwIfNoEntry: false });
  const env = await ignoredAmong(mainRoot, (await untrackedEnvFiles(mainRoot)).filter(isMissing));
  const named = (await untrackedFiles(mainRoot, globs)).filter(isMissing);

  const copied = unique([...(await ignoredAmong(path, env)), ...named]);
  for (const file of copied) {
    const draft = join(path, file + DRAFT_SUFFIX);
    mkdirSync(dirname(draft), { recursive: true });
    rmSync(draft, { force: true });
    cpSync(join(mainRoot, file), draft, { dereference: true });
    renameSync(draft, join(path, file));
  }
  return { copied, withheld: env.filter((file) => !copied.includes(file)) };
}
