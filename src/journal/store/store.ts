import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { orElse, UserError } from '../../system/errors.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { parseJson } from '../../system/json.ts';

/** The folder that holds one working tree's journal, lock, prompts, transcripts and saved copies. */
export class Store {
  readonly dir: string;
  readonly journal: string;

  constructor(dir: string) {
    this.dir = dir;
    this.journal = join(dir, 'journal.jsonl');
  }

  /** A folder of the store, made if need be, readable by the user only. */
  folder(...parts: string[]): string {
    const path = join(this.dir, ...parts);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }

  /** Keeps a copy of these bytes, and returns its name. */
  save(bytes: Buffer): string {
    const name = digest(bytes);
    const path = join(this.folder('copies'), name);
    if (!existsSync(path)) writeAtomic(path, bytes);
    return name;
  }

  has(name: string): boolean {
    return existsSync(join(this.dir, 'copies', name));
  }

  load(name: string): Buffer {
    return readFileSync(join(this.dir, 'copies', name));
  }
}

/** The store is in the git directory, where `git clean` cannot delete it and `git status` does not show it. */
export function storeFor(gitDir: string | null, workspaceRoot: string): Store {
  return new Store(gitDir ? join(gitDir, 'phase-run') : join(workspaceRoot, 'docs', 'phases', '.runs'));
}

/** Reads a JSON file of a store; null if there is none. One that `fits` refuses is an error that names `what` it is. */
export function readStored<T>(file: string, fits: (value: T) => boolean, what: string, hint: string): T | null {
  const text = readIfExists(file)?.toString();
  if (text === undefined) return null;
  const value = parseJson(text) as T;
  if (value !== undefined && orElse(() => fits(value), false)) return value;
  throw new UserError('usage', { file, message: `${what} is damaged, or comes from a newer phase-run.`, hint });
}
