import { copyFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, errorMessage, UserError } from '../../system/errors.ts';
import type { Repo } from '../repo.ts';
import { type DirectOptions, directGit, directList } from '../run/direct.ts';
import { existsOnDisk, nulList } from '../run/names.ts';
import { DEPENDENCY_FOLDERS } from './ignore.ts';
import type { Snapshot } from './work-tree.ts';

/** About 5,000 files. Above this, two commands are faster than one, as `diff-files` uses every core and `ls-files` one. */
export const LARGE_INDEX_BYTES = 400_000;

/** An index file of phase-run's own, so that the user's is never written. */
export class PrivateIndex {
  private readonly repo: Repo;
  private readonly index: string;

  constructor(repo: Repo, path: string) {
    this.repo = repo;
    this.index = path;
  }

  /** Copies the user's index, so that git need not hash every file. Returns the tree's ignore files. */
  async seed(): Promise<string[]> {
    this.copyUserIndex();
    const entries = await this.listAll().catch(async () => {
      // The user's index is unreadable. Starting from HEAD is slower, but gives the same result.
      rmSync(this.index, { force: true });
      await this.run(['read-tree', 'HEAD'], { allow: [128] });
      return this.listAll();
    });
    // Git does not look at files marked assume-unchanged (a lower-case tag) or skip-worktree (S).
    const assumed = entries.filter((entry) => /^[a-z] /.test(entry)).map((entry) => entry.slice(2));
    const skipped = entries.filter((entry) => /^s /i.test(entry)).map((entry) => entry.slice(2));
    await this.update(['--no-assume-unchanged'], assumed);
    await this.update(
      ['--no-skip-worktree'],
      skipped.filter((path) => this.exists(path)),
    );
    return entries.filter((entry) => /^. (.*\/)?\.gitignore$/s.test(entry)).map((entry) => entry.slice(2));
  }

  /** Makes the index hold `tree`, keeping the stat data of the entries that match. */
  async reset(tree: string): Promise<void> {
    await this.run(['read-tree', '--reset', '-i', tree]);
  }

  /** The files that differ from the index, and those it lacks that the rules in `excludeFile` let through. */
  async differences(excludeFile: string): Promise<{ changed: string[]; untracked: string[] }> {
    const others = ['ls-files', '-z', '--others', `--exclude-from=${excludeFile}`];
    if ((statSync(this.index, { throwIfNoEntry: false })?.size ?? 0) > LARGE_INDEX_BYTES) {
      // This also names a file that was only touched, and adding that changes no tree.
      const [changed, untracked] = await Promise.all([
        this.list(['diff-files', '-z', '--name-only', '--no-renames', '--ignore-submodules=dirty']),
        this.list(others),
      ]);
      return { changed: [...new Set(changed)], untracked };
    }
    const entries = await this.list([...others, '-t', '--modified']);
    const paths = (untracked: boolean): string[] => [
      ...new Set(entries.filter((entry) => entry.startsWith('?') === untracked).map((entry) => entry.slice(2))),
    ];
    return { changed: paths(false), untracked: paths(true) };
  }

  /** Brings these paths up to date. Returns the ones that git could not read. */
  async add(paths: string[]): Promise<Snapshot['unreadable']> {
    try {
      await this.update(['--add', '--remove', '--replace'], paths);
      return [];
    } catch (error) {
      if (!(error instanceof UserError) || error.kind === 'disk') throw error;
      if (paths.length === 1) return [{ path: paths[0] as string, cause: errorMessage(error) }];
      const half = paths.length >> 1;
      return [...(await this.add(paths.slice(0, half))), ...(await this.add(paths.slice(half)))];
    }
  }

  files(): Promise<string[]> {
    return this.list(['ls-files', '-z']);
  }

  filesIn(folder: string): Promise<string[]> {
    return this.list(['ls-files', '-z', '--', `:(literal)${folder}/`]);
  }

  /** What the rules in `excludeFile` keep out. An ignored folder is one entry, ending in a slash, and is not entered. */
  ignored(excludeFile: string): Promise<string[]> {
    return this.list(['ls-files', '-z', '--others', '--ignored', '--directory', `--exclude-from=${excludeFile}`]);
  }

  writeTree(): Promise<string> {
    return this.run(['write-tree']);
  }

  /** Changes whenever the user's index is written, since git replaces the file. */
  userIndexStamp(): string {
    const stats = statSync(join(this.repo.gitDir, 'index'), { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}` : '';
  }

  exists(path: string): boolean {
    return existsOnDisk(this.repo.root, path);
  }

  private copyUserIndex(): void {
    const source = join(this.repo.gitDir, 'index');
    try {
      // Git re-reads files as young as the index itself. A copy with a newer time would
      // hide an edit that kept the size and was made in the same second.
      const { atime, mtime } = statSync(source);
      copyFileSync(source, this.index);
      utimesSync(this.index, atime, mtime);
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
      rmSync(this.index, { force: true });
    }
  }

  private listAll(): Promise<string[]> {
    // `!.gitignore` also shows an ignore file that ignores itself.
    const excludes = [...DEPENDENCY_FOLDERS.map((name) => `${name}/`), '!.gitignore'].map(
      (rule) => `--exclude=${rule}`,
    );
    const args = ['ls-files', '-z', '-v', '--cached', '--others', '--exclude-standard', ...excludes];
    return this.list(args);
  }

  private list(args: string[]): Promise<string[]> {
    return directList(this.repo.root, args, { index: this.index });
  }

  private async update(flags: string[], paths: string[]): Promise<void> {
    if (paths.length > 0) await this.run(['update-index', ...flags, '-z', '--stdin'], { input: nulList(paths) });
  }

  private run(args: string[], options: DirectOptions = {}): Promise<string> {
    return directGit(this.repo.root, args, { ...options, index: this.index });
  }
}
