import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { unitDiff } from '../../commands/unit-diff.ts';
import { holdsCredential } from '../../gates/secrets.ts';
import { openRepo, type Repo } from '../../git/repo.ts';
import { type FileDiff, fileDiffs } from '../../git/snapshots/file-diffs.ts';
import { GitTree } from '../../git/snapshots/git-tree.ts';
import { readTexts } from '../../git/snapshots/objects.ts';
import type { Entry } from '../../model/events.ts';
import type { Project } from '../../project/project.ts';
import { type PastJob, pastJob } from '../../state/history.ts';
import { foldState } from '../../state/state.ts';
import { errorMessage } from '../../system/errors.ts';
import { oneLine, unique } from '../../system/text.ts';
import { createRunView } from '../run-view/run-view.ts';
import type { UnitView } from '../run-view/types.ts';
import { citedFiles } from './citations.ts';
import { arranged, type Patch, type ShownFile, shownFile } from './shown-files.ts';

/** The repository and the project in which the command was given. */
interface Home {
  repo: Repo;
  project: Project;
}

const MAX_KEPT = 20;
/** Their secrets follow no pattern, so a citation alone does not put one of these on a page. */
const ENV_FILE = /(?:^|\/)\.env[^/]*$/;

const kept = new Map<string, Promise<Patch>>();

/**
 * A unit's changes up to the last snapshot that its run recorded, in the working tree at `root`.
 * Taking a fresh snapshot, as `phase-run diff` does, would write objects into the repository.
 */
export function patchOf(unit: UnitView, root: string | null, home: Home): Promise<Patch> {
  const { job } = unit;
  if (!job) return Promise.resolve({ problem: 'No work on it has begun.' });
  const wave = unit.parkedJob ?? pastJob(job, 'open', job.tree);
  // A unit that was skipped has left its job.
  if (!wave.units.has(unit.id)) wave.units.set(unit.id, []);
  const key = [root, job.id, unit.id, wave.base.tree, wave.tree, unit.history.length].join('\n');
  if (kept.size > MAX_KEPT) kept.clear();
  const patch =
    kept.get(key) ??
    read(unit, wave, root ?? home.repo.root, home).catch((error) => ({
      problem: `Its snapshots cannot be compared: ${oneLine(errorMessage(error))}`,
    }));
  kept.set(key, patch);
  return patch;
}

/** The changes of every unit that a run worked on, by the unit's id. `earlier` are the entries of the runs before it. */
export async function patchesOf(
  entries: Entry[],
  earlier: Entry[],
  root: string | null,
  home: Home,
): Promise<Map<string, Patch>> {
  const { runView, add } = createRunView(() => earlier);
  add(entries);
  const patches = new Map<string, Patch>();
  for (const unit of runView.units.values()) if (unit.job) patches.set(unit.id, await patchOf(unit, root, home));
  return patches;
}

async function read(unit: UnitView, wave: PastJob, root: string, home: Home): Promise<Patch> {
  if (![wave.base.tree, wave.tree].every((id) => /^[0-9a-f]{40,64}$/.test(id))) throw new Error('they have no ids');
  const repo = root === home.repo.root ? home.repo : await openRepo(root);
  const project = { ...home.project, appRoot: join(root, relative(home.repo.root, home.project.appRoot)) };
  const scratch = mkdtempSync(join(tmpdir(), 'phase-run-watch-'));
  const clear = (): void => rmSync(scratch, { recursive: true, force: true });
  process.once('exit', clear);
  try {
    const found = await unitDiff({ ...foldState([]), past: [wave] }, new GitTree(repo, scratch), project, unit.id);
    const secret = filesWithSecrets(unit, wave);
    const withheld = secret.filter((path) => found.own.includes(path));
    const cited = citedFiles(unit, [project.appRoot, root], wave.workspace);
    const files: ShownFile[] = [];
    const add = async (file: FileDiff): Promise<void> => {
      const citation = cited.get(file.path);
      const needsText = citation && file.lines.length === 0 && !file.opaque;
      const shown = shownFile(needsText ? await withText(repo, wave.tree, file) : file, citation);
      // No gate may have seen this snapshot, and none looks at removed or unchanged lines.
      const searched = (file.status === 'unchanged' ? file : shown).lines.map(({ text }) => text).join('\n');
      if (await holdsCredential(file.path, searched)) withheld.push(file.path);
      else files.push(shown);
    };
    for await (const file of fileDiffs(repo, found.range, [...found.others, ...withheld], scratch)) await add(file);
    const others = [...cited.keys()].filter(
      (path) => !found.own.includes(path) && !secret.includes(path) && !ENV_FILE.test(path),
    );
    const texts = await readTexts(
      repo,
      others.map((path) => `${wave.tree}:${path}`),
    );
    for (const [at, path] of others.entries()) {
      const text = texts[at];
      if (text) await add({ path, status: 'unchanged', lines: linesOf(text) });
    }
    return { files: arranged(files), shared: found.shared, withheld };
  } finally {
    process.off('exit', clear);
    clear();
  }
}

/** A patch has no lines for a file that was only renamed, or given another mode. */
async function withText(repo: Repo, tree: string, file: FileDiff): Promise<FileDiff> {
  const [text] = await readTexts(repo, [`${tree}:${file.path}`]);
  return text ? { ...file, lines: linesOf(text) } : file;
}

function linesOf(text: string): FileDiff['lines'] {
  const lines = text.replace(/\n$/, '').split('\n');
  return lines.map((line, at) => ({ before: at + 1, after: at + 1, text: line }));
}

/** Masking knows only the environment's secrets; the gate finds the others. */
function filesWithSecrets({ history }: UnitView, { tree }: PastJob): string[] {
  const verified = history.flatMap((one) => (one.kind === 'gate' && one.result.gate === 'verify' ? one.result : []));
  const judged = verified.filter((result) => result.tree === tree);
  const findings = (judged.length > 0 ? judged : verified).flatMap((result) => result.findings);
  return unique(
    findings.flatMap(({ check, kind, file }) => (check === 'secret' && kind !== 'unreadable' && file) || []),
  );
}
