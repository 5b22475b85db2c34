import { lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Base } from '../../model/records.ts';
import { serial } from '../../system/serial.ts';
import { ignoredAmong } from '../files/queries.ts';
import { readHead } from '../history/head.ts';
import type { Repo } from '../repo.ts';
import { diskPath } from '../run/names.ts';
import { isLinkedWorktree } from '../worktrees/worktrees.ts';
import { listChanges, overlayTree } from './diff.ts';
import { alsoIgnoring, buildFolders, freezeRules, mayHideIgnoreFiles } from './ignore.ts';
import { filesAmong, MAX_FOLDER_ENTRIES } from './left-out.ts';
import { pin } from './objects.ts';
import { PrivateIndex } from './private-index.ts';
import { type Change, MAX_NEW_FILES, type Snapshot, TooManyFiles, type WorkTree } from './work-tree.ts';

/** A larger file in a build folder counts as build output, and is not saved. */
const MAX_BUILD_FILE_BYTES = 5 * 2 ** 20;

/** Snapshots of a git working tree, untracked files included, made without touching the user's index. */
export class GitTree implements WorkTree {
  readonly root: string;
  readonly repo: Repo;
  sources: string[] = [];
  exposed: ReadonlySet<string> = new Set();
  included: ReadonlySet<string> = new Set();
  buildOutput: string[] = [];
  /** The part of `buildOutput` that is in folders called `build`, where people also keep scripts. */
  private inBuildFolders: string[] = [];
  private readonly scratch: string;
  private readonly index: PrivateIndex;
  /** Overlays share one scratch index, and several jobs use the checkout's tree at once. */
  private readonly inOverlayIndex = serial();
  /** The tree that the index holds; null before the first snapshot. */
  private current: string | null = null;
  /** Paths that have left the index since it was seeded. One that comes back is captured even if it is ignored. */
  private removed = new Set<string>();
  /** The rules in the exclude file. */
  private written: string | null = null;
  /** The ignore files that the last base found, their rules, and the user's index as it then was. */
  private seeded: { ignoreFiles: string[]; rules: string; index: string } | null = null;

  constructor(repo: Repo, scratch: string) {
    this.root = repo.root;
    this.repo = repo;
    this.scratch = scratch;
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    this.index = new PrivateIndex(repo, join(scratch, 'index'));
  }

  async openBase(rulesFrom?: string): Promise<{ base: Base; snapshot: Snapshot }> {
    const [[snapshot, ignoreRules], { head, branch, operation }] = await Promise.all([
      this.captureBase(rulesFrom),
      readHead(this.repo),
    ]);
    const { tree, nested, buildFiles } = snapshot;
    const base: Base = { tree, start: tree, head, branch, operation, confidence: 'high', ignoreRules, nested };
    return { base: { ...base, buildFiles, takenAt: rulesFrom ? undefined : this.fileSystemTime() }, snapshot };
  }

  async snapshot(base: Base): Promise<Snapshot> {
    if (this.current === null) {
      await this.index.seed();
      this.removed = await this.missingFrom(base);
      await this.index.reset(base.start);
    }
    return this.capture(base.ignoreRules, true);
  }

  restart(): void {
    this.current = null;
    this.seeded = null;
  }

  async leftOut(): Promise<string[]> {
    const ignored = await this.index.ignored(join(this.scratch, 'exclude'));
    return [...new Set([...filesAmong(this.root, ignored, this.sources), ...this.inBuildFolders])];
  }

  changes(from: string, to: string): Promise<Change[]> {
    return from === to ? Promise.resolve([]) : listChanges(this.repo, from, to);
  }

  async overlay(onto: string, from: string, paths: string[]): Promise<string> {
    const wanted = new Set(paths);
    const changes = (await this.changes(onto, from)).filter((change) => wanted.has(change.path));
    if (changes.length === 0) return onto;
    return this.inOverlayIndex(() => overlayTree(this.repo, join(this.scratch, 'overlay'), onto, changes));
  }

  pin(trees: Record<string, string>): Promise<void> {
    return pin(this.repo, trees);
  }

  close(): void {
    rmSync(this.scratch, { recursive: true, force: true });
  }

  /** The tracked files that were deleted when the base was taken. */
  private async missingFrom({ head, start }: Base): Promise<Set<string>> {
    const missing = (await this.changes(head ?? start, start)).filter(({ after }) => !after).map(({ path }) => path);
    const tracked = new Set(missing.length > 0 ? await this.index.files() : []);
    return new Set(missing.filter((path) => tracked.has(path)));
  }

  private async captureBase(rulesFrom?: string): Promise<[Snapshot, rules: string]> {
    const { seeded } = this;
    // Starting afresh walks the tree twice and hashes every uncommitted file again. That is needed only if the rules or the user's index changed.
    if (seeded && !rulesFrom && seeded.index === this.index.userIndexStamp()) {
      const snapshot = (await this.rulesHold(seeded.rules)) && (await this.capture(seeded.rules, true));
      if (snapshot && this.seeded) return [snapshot, seeded.rules];
    }
    const index = this.index.userIndexStamp();
    const ignoreFiles = await this.index.seed();
    const rules = await this.rulesOf(ignoreFiles, rulesFrom);
    Object.assign(this, { current: null, seeded: null });
    this.removed.clear();
    const snapshot = await this.capture(rules, rulesFrom !== undefined);
    if (!rulesFrom && !mayHideIgnoreFiles(rules)) this.seeded = { ignoreFiles, rules, index };
    return [snapshot, rules];
  }

  /** Whether the known ignore files still give these frozen rules. */
  private async rulesHold(rules: string): Promise<boolean> {
    return this.seeded?.rules === rules && (await this.rulesOf(this.seeded.ignoreFiles)) === rules;
  }

  private async rulesOf(ignoreFiles: string[], rulesFrom?: string): Promise<string> {
    return alsoIgnoring(await freezeRules(this.repo, ignoreFiles, rulesFrom), [...this.exposed]);
  }

  private async capture(rules: string, sinceBase: boolean): Promise<Snapshot> {
    const excludeFile = join(this.scratch, 'exclude');
    if (rules !== this.written) writeFileSync(excludeFile, `${rules}\n`);
    this.written = rules;
    const { changed, untracked } = await this.index.differences(excludeFile);
    const nested = untracked
      .filter((path) => path.endsWith('/') && !isLinkedWorktree(this.repo, path))
      .map((path) => path.slice(0, -1));
    const files = untracked.filter((path) => !path.endsWith('/'));
    const output = await this.outputFolders(files);
    const isOutput = (path: string): boolean => folders(path).some((folder) => output.has(folder));
    const fresh = output.size === 0 ? files : files.filter((path) => !isOutput(path));
    this.buildOutput = output.size === 0 ? [] : files.filter((path) => isOutput(path) && !this.included.has(path));
    const listed = new Set(this.buildOutput);
    const walked = filesAmong(
      this.root,
      [...output].map((folder) => `${folder}/`),
    );
    this.inBuildFolders = walked.filter((path) => listed.has(path));
    const isNewIgnoreFile = (path: string): boolean =>
      /(^|\/)\.gitignore$/.test(path) && !this.seeded?.ignoreFiles.includes(path);
    if (untracked.some(isNewIgnoreFile) || (fresh.length > 0 && !(await this.rulesHold(rules)))) this.seeded = null;
    const unknown = sinceBase && !this.seeded ? fresh.filter((path) => !this.removed.has(path)) : [];
    const hidden = new Set(await ignoredAmong(this.root, unknown, '--no-index'));
    const added = new Set(fresh.filter((path) => !hidden.has(path)));
    if (added.size > MAX_NEW_FILES) throw new TooManyFiles(fullestFolder([...added]), added.size);
    for (const path of await this.includedOnDisk()) added.add(path);
    for (const path of this.removed) if (this.isBack(path) && this.removed.delete(path)) added.add(path);
    for (const path of changed) if (!this.index.exists(path)) this.removed.add(path);
    // Git refuses a path below a folder that became a symlink; adding the link replaces it anyway.
    const paths = [...changed.filter((path) => !folders(path).some((folder) => added.has(folder))), ...added];
    const unreadable = await this.index.add(paths);
    if (paths.length > 0 || this.current === null) this.current = await this.index.writeTree();
    return { tree: this.current, hidden: [...hidden], nested, unreadable, buildFiles: await this.captureBuildFiles() };
  }

  private async includedOnDisk(): Promise<string[]> {
    const present = [...this.included].filter((path) => this.isBack(path));
    const ignored = new Set(await ignoredAmong(this.root, present));
    return present.filter((path) => !ignored.has(path));
  }

  private async captureBuildFiles(): Promise<string | undefined> {
    const size = (path: string): number => lstatSync(diskPath(this.root, path), { throwIfNoEntry: false })?.size ?? 0;
    const paths = this.inBuildFolders.filter((path) => size(path) <= MAX_BUILD_FILE_BYTES).slice(0, MAX_FOLDER_ENTRIES);
    if (paths.length === 0) return undefined;
    const file = join(this.scratch, 'build-index');
    rmSync(file, { force: true });
    const index = new PrivateIndex(this.repo, file);
    await index.add(paths);
    return index.writeTree();
  }

  /** The current time by the file system's clock, which runs a little behind the process's. */
  private fileSystemTime(): number {
    const file = join(this.scratch, 'now');
    writeFileSync(file, 'now');
    return statSync(file).ctimeMs;
  }

  /** Whether the file exists. One that is reached through a symlink that replaced its folder does not count. */
  private isBack(path: string): boolean {
    return this.index.exists(path) && !folders(path).some((up) => lstatSync(diskPath(this.root, up)).isSymbolicLink());
  }

  private async outputFolders(paths: string[]): Promise<Set<string>> {
    const output = new Set<string>();
    for (const folder of buildFolders(this.root, paths)) {
      if (this.sources.some((path) => `${path}/`.startsWith(`${folder}/`))) continue;
      if ((await this.index.filesIn(folder)).every((path) => this.included.has(path))) output.add(folder);
    }
    return output;
  }
}

function folders(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(1).map((_, depth) => parts.slice(0, depth + 1).join('/'));
}

/** The deepest folder that holds most of the paths. */
function fullestFolder(paths: string[]): string {
  const counts = new Map<string, number>();
  for (const folder of paths.flatMap(folders)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1] || b[0].length - a[0].length);
  return ranked[0]?.[0] ?? '.';
}
