import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { unitDiff } from '../../commands/unit-diff.ts';
import { openRepo, type Repo } from '../../git/repo.ts';
import { writePatch } from '../../git/snapshots/diff.ts';
import { GitTree } from '../../git/snapshots/git-tree.ts';
import type { Project } from '../../project/project.ts';
import type { PastJob } from '../../state/history.ts';
import { pastJob } from '../../state/history.ts';
import { foldState } from '../../state/state.ts';
import { errorMessage } from '../../system/errors.ts';
import { readPart } from '../../system/files.ts';
import { oneLine, unique } from '../../system/text.ts';
import type { UnitView } from '../run-view/types.ts';
import type { Patch } from './diff.ts';

const MAX_BYTES = 400_000;
const MAX_KEPT = 20;

const kept = new Map<string, Promise<Patch>>();

/**
 * A unit's changes up to the last snapshot that its run recorded, in the working tree at `root`.
 * Taking a fresh snapshot, as `phase-run diff` does, would write objects into the repository.
 */
export function patchOf(unit: UnitView, root: string | null, home: { repo: Repo; project: Project }): Promise<Patch> {
  const { job } = unit;
  if (!job) return Promise.resolve({ problem: 'No work on it has begun.' });
  const wave = pastJob(job, 'open', job.tree);
  // A unit that was skipped or parked has left its job.
  if (!wave.units.has(unit.id)) wave.units.set(unit.id, []);
  const key = [root, unit.id, wave.base.tree, wave.tree, unit.history.length].join('\n');
  if (kept.size > MAX_KEPT) kept.clear();
  const patch =
    kept.get(key) ??
    read(unit, wave, root ?? home.repo.root, home).catch((error) => ({
      problem: `Its snapshots cannot be compared: ${oneLine(errorMessage(error))}`,
    }));
  kept.set(key, patch);
  return patch;
}

async function read(
  unit: UnitView,
  wave: PastJob,
  root: string,
  home: { repo: Repo; project: Project },
): Promise<Patch> {
  if (![wave.base.tree, wave.tree].every((id) => /^[0-9a-f]{40,64}$/.test(id))) throw new Error('they have no ids');
  const repo = root === home.repo.root ? home.repo : await openRepo(root);
  const project = { ...home.project, appRoot: join(root, relative(home.repo.root, home.project.appRoot)) };
  const scratch = mkdtempSync(join(tmpdir(), 'phase-run-watch-'));
  const clear = (): void => rmSync(scratch, { recursive: true, force: true });
  process.once('exit', clear);
  try {
    const found = await unitDiff({ ...foldState([]), past: [wave] }, new GitTree(repo, scratch), project, unit.id);
    const withheld = filesWithSecrets(unit, wave).filter((path) => found.own.includes(path));
    const file = join(scratch, 'patch');
    await writePatch(repo, found.range, [...found.others, ...withheld], file);
    const bytes = readPart(file, 0, MAX_BYTES);
    return { text: bytes.toString(), cut: bytes.length === MAX_BYTES, shared: found.shared, withheld };
  } finally {
    process.off('exit', clear);
    clear();
  }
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
