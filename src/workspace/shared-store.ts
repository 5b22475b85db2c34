import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Store, storeFor } from '../journal/store/store.ts';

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

  record(phase: number): string {
    return join(this.dir, 'worktrees', `phase-${phase}.json`);
  }

  /** The phases that have a record, in order. */
  phases(): number[] {
    return namesIn(join(this.dir, 'worktrees'))
      .flatMap((name) => /^phase-(\d+)\.json$/.exec(name)?.[1] ?? [])
      .map(Number)
      .sort((a, b) => a - b);
  }

  /** The lock and the install logs of one phase's set-up. */
  setupOf(phase: number): Store {
    return new Store(join(this.setup.dir, `phase-${phase}`));
  }

  /** The output of the hooks and checks of one phase's finish. */
  finishOf(phase: number): Store {
    return new Store(join(this.finish.dir, `phase-${phase}`));
  }

  memo(phase: number): string {
    return join(this.finish.dir, `phase-${phase}.json`);
  }

  /** Where a worktree is moved to be deleted. */
  trash(phase: number): string {
    return join(this.finish.dir, `trash-${phase}`);
  }

  /** What is kept of a worktree that was removed at `tip`. */
  archive(phase: number, tip: string): string {
    return join(this.finish.dir, 'kept', `phase-${phase}-${tip.slice(0, 8)}`);
  }

  archives(): string[] {
    const kept = join(this.finish.dir, 'kept');
    return namesIn(kept).map((name) => join(kept, name));
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}
