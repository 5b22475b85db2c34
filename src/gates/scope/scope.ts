import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { diskPath } from '../../git/run/names.ts';
import type { Finding } from '../../model/records.ts';
import { moduleCovers } from '../../plans/modules.ts';
import { relativePath } from '../../system/files.ts';
import { finding, inGroups } from '../findings.ts';
import type { Work } from '../gate.ts';
import type { FileChange } from '../integrity/flag.ts';
import type { Ownership } from '../ownership.ts';
import type { MechanicalInput } from '../work.ts';
import { isAlwaysAllowed, sensitivity } from './kinds.ts';

/** What each plan format calls the entries that set a unit's scope. */
const ENTRIES: Record<string, string> = { phase: 'Module cell', steps: 'path under ## Files' };

/** File times come from a coarser clock than the journal's. */
const SLACK_MS = 20;

/** Changes outside every unit's scope: notes, unless they are of a kind that blocks. */
export function scopeFindings(input: MechanicalInput, files: FileChange[]): Promise<Finding[]> {
  const { changes, ownership, project, plan } = input;
  const entry = ENTRIES[plan.format] ?? 'listed path';
  const texts = new Map(files.map((file) => [file.path, file]));
  const { allow = [], protect = [] } = project.config.scope ?? {};
  const found = changes.flatMap((change): Finding[] => {
    const { path } = change;
    if (ownership.owners(path).length > 0) return [];
    const local = ownership.inApp(path);
    const spellings = [local, relativePath(project.workspaceRoot, join(project.appRoot, local))];
    const listedIn = (globs: string[]): boolean =>
      globs.some((glob) => spellings.some((one) => moduleCovers(glob, one)));
    if (listedIn(allow) && !listedIn(protect)) return [];
    const guarded = listedIn(protect) ? 'a protected path' : sensitivity(path);
    if (!guarded && isAlwaysAllowed(change, local, texts.get(path))) return [];

    const where = ownership.declared
      ? `outside every ${entry} (nearest: ${ownership.nearest(path)})`
      : `with no ${entry} to allow it`;
    const common = { check: 'scope', units: ownership.charged(path), file: path } as const;
    if (change.status === 'deleted') {
      const message = `${path} was deleted, ${where}; put it back`;
      return [finding('', { ...common, kind: 'deleted', blocking: true, flag: 'certain', message })];
    }
    if (guarded) {
      const message = `${path} is ${guarded}, and was ${change.status} ${where}; undo that`;
      return [finding('', { ...common, kind: 'sensitive', blocking: true, flag: 'certain', message })];
    }
    const message = `${path} was ${change.status} ${where}`;
    return ownership.declared ? [finding('', { ...common, kind: 'out-of-scope', blocking: false, message })] : [];
  });
  return withRestoreHints(inGroups(found, 60), input);
}

/** If a note is about a file that held uncommitted work, adds the command that shows its earlier content. */
async function withRestoreHints(findings: Finding[], { tree, base, snapshot }: MechanicalInput): Promise<Finding[]> {
  const { head, start } = base;
  const isNote = ({ kind }: Finding): boolean => kind === 'out-of-scope';
  if (!head || !findings.some(isNote)) return findings;
  const dirty = new Map((await tree.changes(head, start)).map(({ path, after }) => [path, after?.id]));
  const worked = new Set((await tree.changes(start, snapshot.tree)).map(({ path }) => path));
  return findings.map((item) => {
    const blob = isNote(item) && worked.has(item.file ?? '') && dirty.get(item.file ?? '');
    if (!blob) return item;
    const hint = `It held uncommitted work: \`git show ${blob.slice(0, 12)}\` has it as it was`;
    return { ...item, message: `${item.message}. ${hint}` };
  });
}

/**
 * Files that two units of a job both wrote. That shows in their agents' tool calls, or else in a file's time:
 * it was written while its owner's agent was not running and another's was. Call it before any check rewrites a file.
 */
export function sharedFindings(root: string, paths: string[], work: Work[], ownership: Ownership): Finding[] {
  if (work.length < 2) return [];
  return paths.flatMap((path) => {
    const owners = ownership.owners(path);
    const time = lstatSync(diskPath(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const running = work
      .filter(({ spans }) => spans.some(([from, to]) => time >= from - SLACK_MS && time <= to + SLACK_MS))
      .map(({ unit }) => unit.id);
    const intruded = owners.length > 0 && running.length > 0 && !running.some((id) => owners.includes(id));
    const writers = intruded ? [...owners, ...running] : ownership.writers(path);
    const units = ownership.everyone.filter((id) => writers.includes(id));
    if (units.length < 2) return [];
    const message = `${path} was written by more than one of ${units.join(', ')}; one may have undone another's change`;
    return [finding('', { check: 'scope', kind: 'shared-file', blocking: false, units, file: path, message })];
  });
}
