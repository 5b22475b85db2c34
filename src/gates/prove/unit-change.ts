import { join } from 'node:path';
import type { Repo } from '../../git/repo.ts';
import { overlayTree } from '../../git/snapshots/diff.ts';
import { storeFile } from '../../git/snapshots/objects.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import { isManifest } from '../../plans/modules.ts';
import { changedTexts } from '../changed-texts.ts';
import type { FileChange } from '../integrity/flag.ts';
import { addsLines, type FileKind, kindOf, needsOldManifests } from './files.ts';
import { splitInlineTests } from './inline-tests.ts';

/** One unit's changes, sorted into its tests and the rest. */
export interface UnitChange {
  /** The files in which it wrote tests, helpers or fixtures. */
  tests: Change[];
  /** What is put back for the proof. */
  undone: Change[];
  /** For a source file with inline tests: its old source with its new tests. */
  grafts: Map<string, string>;
}

/** Null unless the changes hold both source and tests. `inApp` gives a path from the app root. */
export async function sortChanges(
  repo: Repo,
  changes: Change[],
  inApp: (path: string) => string,
): Promise<UnitChange | null> {
  const ofKind = (...kinds: FileKind[]): Change[] => changes.filter(({ path }) => kinds.includes(kindOf(inApp(path))));
  const source = ofKind('source');
  const rust = source.filter(({ path }) => path.endsWith('.rs'));
  const testFiles = ofKind('test', 'fixture').filter(({ after }) => after);
  if (source.length === 0 || testFiles.length + rust.length === 0) return null;

  const texts = new Map((await changedTexts(repo, changes)).map((file) => [file.path, file]));
  const textsOf = (some: Change[]): FileChange[] => some.flatMap(({ path }) => texts.get(path) ?? []);
  // A binary fixture has no text.
  const tests = testFiles.filter((change) => textsOf([change]).every(addsLines));
  const grafts = new Map<string, string>();
  let changedSource = source.length - rust.length;
  for (const change of rust) {
    const { before = null, after = null } = texts.get(change.path) ?? {};
    const [old, now] = [await splitInlineTests(before ?? ''), await splitInlineTests(after ?? '')];
    if (old.source.replace(/\s/g, '') !== now.source.replace(/\s/g, '')) changedSource++;
    if (!addsLines({ before: old.tests, after: now.tests })) continue;
    tests.push(change);
    if (before !== null) grafts.set(change.path, old.source + now.tests);
  }
  if (changedSource === 0 || tests.length === 0) return null;

  const manifests = ofKind('setup').filter(({ path }) => isManifest(path));
  const oldManifests = needsOldManifests(textsOf(manifests), textsOf(source)) ? manifests : [];
  return { tests, grafts, undone: [...ofKind('source', 'other'), ...oldManifests] };
}

/** The tree `work`, with the unit's source as it was. `dir` is for scratch files. */
export async function withOldSource(
  repo: Repo,
  work: string,
  { undone, grafts }: UnitChange,
  dir: string,
): Promise<string> {
  const reversed: Pick<Change, 'path' | 'after'>[] = [];
  for (const { path, before } of undone) {
    const graft = grafts.get(path);
    const old = graft === undefined ? before : await storeFile(repo, path, Buffer.from(graft), dir);
    reversed.push({ path, after: old });
  }
  return overlayTree(repo, join(dir, 'old-source-index'), work, reversed);
}
