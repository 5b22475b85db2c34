import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { excludeLocally } from '../../git/files/private-files.ts';
import { addWorktree, completeCheckout, listWorktrees } from '../../git/worktrees/worktrees.ts';
import { type Waiting, waitForLock } from '../../journal/locks/lock.ts';
import { namesIn, realOrSame } from '../../project/folders.ts';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { SharedStore } from '../../workspace/shared-store.ts';
import { type WorktreeRecord, writeWorktreeRecord } from '../../workspace/worktree-record.ts';
import type { WorktreeLocation } from './location.ts';

const TURN_WAIT_MS = 10 * 60_000;

/** Makes whatever is missing of the worktree, and deletes nothing. Every step can be repeated after a kill. */
export async function ensureWorktree(
  location: WorktreeLocation,
  command: string,
  waiting: Waiting,
): Promise<{ record: WorktreeRecord; made: boolean }> {
  const { repo } = location;
  const { path, branch } = location.record;
  // Two `git worktree add` commands must not run at once, and git has no lock for that.
  const { dir } = new SharedStore(repo.commonDir).setup;
  const turn = await waitForLock(dir, { command }, { deadline: Date.now() + TURN_WAIT_MS, ...waiting });
  try {
    const trees = await listWorktrees(repo);
    const listed = trees.find((tree) => tree.path === realOrSame(path));
    const made = !listed || !existsSync(join(path, '.git'));
    if (made && namesIn(path).length > 0) {
      const hint = 'Move it away, or set worktree.dir.';
      throw inTheWay(path, 'holds files, and is not a worktree of this repository', hint);
    }
    if (!made && listed.branch !== branch) {
      throw inTheWay(path, `is on ${listed.branch ?? 'a detached HEAD'}`, `Switch it back to ${branch}.`);
    }
    if (made) mkdirSync(path, { recursive: true });
    const record = { ...location.record, path: realOrSame(path), installed: location.record.installed && !made };
    if (isInside(repo.root, record.path)) excludeLocally(repo, `${relativePath(repo.root, record.path)}/`);
    writeWorktreeRecord(repo.commonDir, record);
    if (made) await addWorktree(repo, record.path, branch, listed !== undefined);
    await completeCheckout(record.path);
    return { record, made };
  } finally {
    turn.release();
  }
}

function inTheWay(path: string, why: string, hint: string): UserError {
  return new UserError('tree', { message: `${path} ${why}.`, hint });
}
