import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Store, storeFor } from '../journal/store/store.ts';

/** A phase's number, or the name of a task list. It is what `finish` takes. */
export type WorktreeId = number | string;

/** The name of the worktree's folder, and of its records. */
export function worktreeName(id: WorktreeId): string {
  return `${typeof id === 'number' ? 'phase' : 'queue'}-${id}`;
}

/** Where the records are that all working trees of a repository share. They lie in the main checkout's store. */
export class SharedStore {
  private readonly dir: string;
  /** Its lock is held while a worktree is added. */
  readonly setup: Store;
  /** Holds the finish lock, the memos and the checks' output. */
  readonly finish: Store;

  constructor(commonDir: string) {
    this.dir = storeFor(commonDir, '').dir;
    this.setup = new Store(join(this.dir, 'setup'));
    this.finish = new Store(join(this.dir, 'finish'));
  }

  record(id: WorktreeId): string {
    return join(this.dir, 'worktrees', `${worktreeName(id)}.json`);
  }

  /** The worktrees that have a record: the phases in order, then the task lists. */
  ids(): WorktreeId[] {
    const names = namesIn(join(this.dir, 'worktrees'));
    const phases = names.flatMap((name) => /^phase-(\d+)\.json$/.exec(name)?.[1] ?? []).map(Number);
    return [...phases.sort((a, b) => a - b), ...names.flatMap((name) => /^queue-(.+)\.json$/.exec(name)?.[1] ?? [])];
  }

  /** The lock and the install logs of one worktree's set-up. */
  setupOf(id: WorktreeId): Store {
    return new Store(join(this.setup.dir, worktreeName(id)));
  }

  /** The output of the hooks and checks of one worktree's finish. */
  finishOf(id: WorktreeId): Store {
    return new Store(join(this.finish.dir, worktreeName(id)));
  }

  memo(id: WorktreeId): string {
    return join(this.finish.dir, `${worktreeName(id)}.json`);
  }

  /** Where a worktree is moved to be deleted. */
  trash(id: WorktreeId): string {
    return join(this.finish.dir, `trash-${id}`);
  }

  /** What is kept of a worktree that was removed at `tip`. */
  archive(id: WorktreeId, tip: string): string {
    return join(this.finish.dir, 'kept', `${worktreeName(id)}-${tip.slice(0, 8)}`);
  }

  archives(): string[] {
    const kept = join(this.finish.dir, 'kept');
    return namesIn(kept).map((name) => join(kept, name));
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}
