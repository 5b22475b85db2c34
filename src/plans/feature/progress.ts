import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import type { Problem } from '../../model/problem.ts';
import { errorMessage, UserError } from '../../system/errors.ts';
import { writeAtomic } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import { type Document, decode, readPlanBytes, splice } from '../document.ts';
import { type Json, jsonOf, valueAt } from '../tasks/json.ts';
import { idNumber } from './names.ts';

export const PROGRESS_FILE = 'prd_progress.json';

export type Progress =
  | { ok: true; status: string; prdPath: string | null; waitsFor: { id: string; status: string }[] }
  | { ok: false; problem: Problem; prdPath: string | null };

export interface ProgressChange {
  status: 'implementing' | 'implemented' | 'done' | 'fail' | 'pr-blocked';
  cycles?: number;
  reportPath?: string;
  failureReason?: string;
  started?: boolean;
}

const FOLDERS_ABOVE = 4;
const FILE = z.object({ schema_version: z.literal([1, '1']).optional(), features: z.record(z.string(), z.unknown()) });
const ENTRY = z.object({ status: z.string(), dependencies: z.array(z.string()).nullish() });
const UNTOUCHED = 'Until then, progress is not recorded in it.';

/** `given` if there is one, else the nearest progress file at or above the feature's folder. */
export function findProgress(folder: string, given?: string): string | null {
  if (given !== undefined) return resolve(given);
  for (let at = resolve(folder), up = 0; up <= FOLDERS_ABOVE; at = dirname(at), up++) {
    if (existsSync(join(at, PROGRESS_FILE))) return join(at, PROGRESS_FILE);
  }
  return null;
}

export function readProgress(path: string | null, id: string): Progress {
  if (path === null) {
    const message = `There is no ${PROGRESS_FILE} near the feature, so its progress is not recorded.`;
    return { ok: false, problem: { message, hint: 'Name one with --progress-path.' }, prdPath: null };
  }
  let prdPath: string | null = null;
  try {
    const { json } = open(path);
    const named = valueAt(json.value, ['prd_path']) ?? valueAt(json.value, ['project', 'prd']);
    prdPath = typeof named === 'string' && named ? named : null;
    const { features, entry } = entryOf(json, path, id);
    const needed = (entry.dependencies ?? []).map((other) => {
      const status = valueAt(features, [keyOf(features, other) ?? other, 'status']);
      return { id: other, status: typeof status === 'string' ? status : 'not listed' };
    });
    return { ok: true, status: entry.status, prdPath, waitsFor: needed.filter(({ status }) => status !== 'done') };
  } catch (error) {
    return { ok: false, problem: problemOf(error, path, 'read'), prdPath };
  }
}

/** Changes this feature's entry and no other byte. Returns what kept it from doing so. */
export function updateProgress(path: string, id: string, change: ProgressChange, now: Date): Problem | null {
  try {
    const { document, json } = open(path);
    const at = ['features', entryOf(json, path, id).key];
    const time = now.toISOString().replace(/\.\d+Z$/, 'Z');
    const fields = Object.entries({
      status: change.status,
      cycles: change.cycles,
      failure_reason: change.failureReason ? oneLine(change.failureReason, 200) : null,
      report_path: change.reportPath,
      started_at: change.started ? time : undefined,
      updated_at: time,
      completed_at: change.status === 'done' ? time : null,
    }).filter(([, value]) => value !== undefined);
    const edits = fields.map(([key, value]) => {
      const old = valueAt(json.value, [...at, key]);
      if (typeof old === 'object' && old !== null) throw new Error(`${key} of ${id} is not a plain value`);
      // `set` takes neither numbers nor null, so the value replaces a stand-in.
      const edit = json.set(at, key, true);
      return { ...edit, text: String(edit.text).replace(/true(?=,?$)/, () => JSON.stringify(value)) };
    });
    const bytes = splice(document, edits);
    const written = JSON.parse(decode(bytes, path).text);
    if (fields.some(([key, value]) => valueAt(written, [...at, key]) !== value))
      throw new Error(`it lists ${id} twice`);
    // A rename would replace a read-only file without complaint.
    accessSync(path, constants.W_OK);
    writeAtomic(path, bytes);
    return null;
  } catch (error) {
    return problemOf(error, path, 'write');
  }
}

function open(file: string): { document: Document; json: Json } {
  const document = decode(readPlanBytes(file), file);
  const json = jsonOf(document, file);
  if (!json) throw new Error('it is not JSON');
  return { document, json };
}

function entryOf(json: Json, file: string, id: string) {
  const refuse = (at: string[], message: string, hint: string): UserError =>
    new UserError('plan', { file, line: json.lineOf(at), message, hint: `${hint} ${UNTOUCHED}` });
  const features = FILE.safeParse(json.value).data?.features;
  if (!features) {
    const hint = 'Use schema_version 1, where "features" maps each id to its entry.';
    throw refuse(['features'], 'The progress file has an unknown schema.', hint);
  }
  const key = keyOf(features, id);
  if (key === undefined) throw refuse(['features'], `The progress file has no entry for ${id}.`, 'Add one.');
  const entry = ENTRY.safeParse(features[key]).data;
  if (!entry) {
    const hint = 'Make its "status" a string, and its "dependencies" a list of ids.';
    throw refuse(['features', key], `The progress file's entry for ${id} has an unknown schema.`, hint);
  }
  return { features, key, entry };
}

function keyOf(features: Record<string, unknown>, id: string): string | undefined {
  if (Object.hasOwn(features, id)) return id;
  return Object.keys(features).find((key) => idNumber(id) !== null && idNumber(key) === idNumber(id));
}

function problemOf(error: unknown, file: string, verb: 'read' | 'write'): Problem {
  const problem = error instanceof UserError ? error.problems[0] : undefined;
  // The shared readers call every file a plan or a task list in their messages.
  if (problem)
    return {
      ...problem,
      message: oneLine(problem.message, 300).replace(/(?<=^The |^Cannot read the )(?:plan|task list)/, 'progress file'),
    };
  const message = `Cannot ${verb} the progress file: ${errorMessage(error)}.`;
  return { file, message, hint: 'Check the file, its permissions and the room on the disk.' };
}
