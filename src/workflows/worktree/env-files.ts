import { cpSync, lstatSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DEPENDENCY_FOLDERS } from '../../git/ignore.ts';
import { nulList } from '../../git/names.ts';
import { gitList } from '../../git/run.ts';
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
  const missing = async (args: string[]): Promise<string[]> =>
    (await gitList(mainRoot, ['ls-files', '-z', '--others', ...args])).filter(
      (file) =>
        statSync(join(mainRoot, file), { throwIfNoEntry: false })?.isFile() &&
        !lstatSync(join(path, file), { throwIfNoEntry: false }),
    );
  const skipped = DEPENDENCY_FOLDERS.map((name) => `:(exclude,glob)**/${name}/**`);
  const env = await missing([
    '--ignored',
    '--exclude-standard',
    '--',
    ':(glob)**/.env',
    ':(glob)**/.env.*',
    ...skipped,
  ]);
  const named = globs.length > 0 ? await missing(['--', ...globs.map((glob) => `:(glob)${glob}`)]) : [];
  const input = nulList(env.map((file) => `./${file}`));
  const ignored = env.length > 0 ? await gitList(path, ['check-ignore', '-z', '--stdin'], { input, allow: [1] }) : [];

  const copied = unique([...ignored.map((file) => file.slice(2)), ...named]);
  for (const file of copied) {
    const draft = join(path, file + DRAFT_SUFFIX);
    mkdirSync(dirname(draft), { recursive: true });
    rmSync(draft, { force: true });
    cpSync(join(mainRoot, file), draft, { dereference: true });
    renameSync(draft, join(path, file));
  }
  return { copied, withheld: env.filter((file) => !copied.includes(file)) };
}
