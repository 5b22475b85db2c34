import { rmSync, statSync } from 'node:fs';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import type { Fingerprint } from './installed-files.ts';

/** What the pool knows of one workspace. It is a file beside the workspace's folder. */
export interface WorkspaceRecord {
  version: 1;
  /** The git directory of the checkout whose pool it is in. */
  owner?: string;
  /**
   * - `filling`: it is being made or reset, and holds no work
   * - `in-use`: it may hold work that exists nowhere else
   * - `released`: all that it held when this record was written is kept elsewhere, or is not worth keeping
   */
  status: 'filling' | 'in-use' | 'released';
  /** The commit that it was filled with. */
  commit?: string;
  /** Its HEAD when it was released. */
  head?: string | null;
  /** The files that it took from the checkout although the user hides their edits from git. */
  privateFiles?: string[];
  installed?: {
    /** A digest of the manifests and the install commands. */
    inputs: string;
    /** Absent if the install ran among a job's work, so that the next job must not reuse it. */
    files?: Fingerprint;
  };
}

/** A workspace whose record is missing or unreadable may hold anything. */
export function readRecord(root: string): WorkspaceRecord {
  const record = parseJson(readIfExists(recordFile(root))?.toString() ?? '') as WorkspaceRecord | null | undefined;
  return record?.version === 1 && record.status ? record : { version: 1, status: 'in-use' };
}

export function updateRecord(root: string, changes: Partial<WorkspaceRecord>): void {
  writeAtomic(recordFile(root), `${JSON.stringify({ ...readRecord(root), ...changes })}\n`);
}

/** When the record was last written, by the file system's clock. */
export function recordTime(root: string): number {
  return statSync(recordFile(root)).mtimeMs;
}

export function removeRecord(root: string): void {
  rmSync(recordFile(root), { force: true });
}

function recordFile(root: string): string {
  return `${root}.json`;
}
