import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { SteeringRequest } from '../model/steering.ts';
import { readIfExists, writeAtomic } from '../system/files.ts';
import { parseJson } from '../system/json.ts';
import { type Store, storeFor } from './store/store.ts';

const FOLDER = 'requests';
const VERSION = 1;

const to = z.object({ run: z.string(), store: z.string() });
const unit = { plan: z.string(), unit: z.string() };
const stored = z.object({
  version: z.literal(VERSION),
  request: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('stop'), to, now: z.boolean() }),
    z.object({ kind: z.literal('skip'), to, ...unit }),
    z.object({ kind: z.literal('note'), text: z.string(), ...unit }),
  ]),
});

export interface InboxItem {
  id: string;
  file: string;
  /** Missing if the file is damaged, or comes from a newer phase-run. */
  request?: SteeringRequest;
}

/**
 * The requests that wait for a run to act on them, one file each. All worktrees of a repository share one inbox, so a
 * note finds its unit wherever that is built.
 */
export class Inbox {
  private readonly store: Store;

  constructor(commonDir: string | null, workspaceRoot: string) {
    this.store = storeFor(commonDir, workspaceRoot);
  }

  post(request: SteeringRequest): void {
    const name = `${Date.now()}-${randomBytes(4).toString('hex')}.json`;
    writeAtomic(join(this.store.folder(FOLDER), name), JSON.stringify({ version: VERSION, request }));
  }

  /** Oldest first. */
  list(): InboxItem[] {
    const dir = join(this.store.dir, FOLDER);
    const names = existsSync(dir) ? readdirSync(dir).filter((name) => name.endsWith('.json')) : [];
    return names.sort().flatMap((id) => {
      const file = join(dir, id);
      // Another worktree's run may have just taken it.
      const text = readIfExists(file)?.toString();
      return text === undefined ? [] : { id, file, request: stored.safeParse(parseJson(text)).data?.request };
    });
  }

  remove({ file }: InboxItem): void {
    rmSync(file, { force: true });
  }
}
