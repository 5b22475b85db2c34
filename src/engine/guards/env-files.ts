import { rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isEnvFile } from '../../gates/scope/kinds.ts';
import { fileSizes, MAX_TEXT_BYTES } from '../../git/snapshots/objects.ts';
import { namesIn } from '../../project/folders.ts';
import { checkoutJob } from '../../state/state.ts';
import { isInside, readIfExists, relativePath, writeAtomic } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { unique } from '../../system/text.ts';
import { jobOf, type Run } from '../run.ts';
import type { Guard } from './guard.ts';

// An ignored env file is in no snapshot, so `cp .env.example .env` or `git clean -x` would lose it unseen.
// Each file is copied to the store during a call, so the copy survives a kill. It is kept only if the file lost lines.

interface Copies {
  version: 1;
  /** By absolute path, in base64. */
  files: Record<string, string>;
  /** The root of the pooled workspace that the call ran in. */
  workspace?: string;
}

const FOLDER = 'held-env-files';

export const envFilesGuard: Guard = {
  beginCall(run, { id, role, modules }) {
    if (role === 'review') return undefined;
    const copies: Copies = { version: 1, files: {}, workspace: run.checkoutRoot && run.tree.root };
    for (const file of envFiles(run, modules)) {
      const bytes = readable(file);
      if (bytes) copies.files[file] = bytes.toString('base64');
    }
    if (Object.keys(copies.files).length === 0) return undefined;
    const path = join(run.store.folder(FOLDER), `${digest(run.id, id)}.json`);
    writeAtomic(path, JSON.stringify(copies));
    return { end: () => release(run, path) };
  },
  async recover(run) {
    const folder = join(run.store.dir, FOLDER);
    for (const name of namesIn(folder)) {
      if (name.endsWith('.json')) await release(run, join(folder, name));
      else rmSync(join(folder, name));
    }
  },
};

/** Warns of each env file that differs from its copy in `path`, then deletes the copies. */
async function release(run: Run, path: string): Promise<void> {
  const { files, workspace }: Copies = JSON.parse(readIfExists(path)?.toString() ?? '{"files":{}}');
  const seen = run.guards.reportedEnvFiles;
  for (const [file, content] of Object.entries(files)) {
    const [bytes, now] = [Buffer.from(content, 'base64'), readable(file)];
    const id = digest(file, bytes);
    if (now?.equals(bytes) || seen.has(id)) continue;
    seen.add(id);
    if (await isCaptured(run, file)) continue;
    const name = `${id.slice(0, 8)}-${basename(file)}`;
    if (workspace && isInside(workspace, file)) {
      if (now) reportNotLanding(run, relativePath(workspace, file), name, now);
      continue;
    }
    const copy = losesLines(bytes, now) ? join(run.store.folder('runs', run.id, 'env-files'), name) : undefined;
    if (copy) writeFileSync(copy, bytes, { mode: 0o600 });
    run.emit({ type: 'notice', notice: { kind: 'env-file-changed', file, deleted: now === null, copy } });
  }
  rmSync(path, { force: true });
}

/** The user's own file is safe. But the work may depend on the change, which is lost when the workspace is reused. */
function reportNotLanding(run: Run, path: string, name: string, changed: Buffer): void {
  const copy = join(run.store.folder('runs', run.id, 'env-files'), name);
  writeFileSync(copy, changed, { mode: 0o600 });
  const message = `An agent changed its workspace's copy of ${path}. Git ignores that file, so the change will not land.`;
  run.emit({ type: 'notice', notice: { kind: 'warning', problem: { message, hint: `Its version is in ${copy}.` } } });
}

/** The env files in the roots, and in the folders between them and `modules`. */
export function envFiles({ tree, project }: Run, modules: string[]): string[] {
  const folders = [tree.root, project.workspaceRoot, project.appRoot];
  for (const module of modules) {
    for (let at = join(project.appRoot, module); at !== tree.root && isInside(tree.root, at); at = dirname(at))
      folders.push(at);
  }
  return unique(folders).flatMap((folder) =>
    namesIn(folder).flatMap((name) => (isEnvFile(name) ? join(folder, name) : [])),
  );
}

/** Secret managers serve `.env` as a named pipe, which must not be read, and Python keeps environments in a folder of that name. */
function readable(file: string): Buffer | null {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_TEXT_BYTES ? readIfExists(file) : null;
  } catch {
    return null;
  }
}

/** Whether the job's base holds the file, in which case the scope check reports the change. */
async function isCaptured(run: Run, file: string): Promise<boolean> {
  const [{ tree }, job] = [run, jobOf(run) ?? checkoutJob(run.state)];
  if (!tree.repo || !job || !isInside(tree.root, file)) return false;
  const [size] = await fileSizes(tree.repo, [`${job.base.start}:${relativePath(tree.root, file)}`]);
  return typeof size === 'number';
}

function losesLines(before: Buffer, after: Buffer | null): boolean {
  const lines = (bytes: Buffer | null): string[] => bytes?.toString('latin1').split(/\r?\n/) ?? [];
  const kept = new Set(lines(after));
  return lines(before).some((line) => line.trim() !== '' && !kept.has(line));
}
