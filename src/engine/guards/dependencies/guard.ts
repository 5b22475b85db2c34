import { join, posix } from 'node:path';
import { finding, inGroups } from '../../../gates/findings.ts';
import { workingFiles } from '../../../git/worktrees/detached.ts';
import type { Finding } from '../../../model/records.ts';
import { checkoutJob } from '../../../state/state.ts';
import { readIfExists, writeAtomic } from '../../../system/files.ts';
import { digest } from '../../../system/hash.ts';
import { parseJson } from '../../../system/json.ts';
import { jobOf, type Run } from '../../run.ts';
import type { Guard } from '../guard.ts';
import { dependencyFolders, type InstalledFile, readInstalled } from './files.ts';
import { explainedFiles, touchedFiles } from './installs.ts';

/** What is known of one workspace's installed dependencies. It is stored, so it survives a kill and serves later runs. */
interface Ledger {
  version: 1;
  /** The job that `working` belongs to. */
  job?: string;
  files: [string, InstalledFile][];
  /** By path. An edit outlasts its job, as the file does. */
  edits: Record<string, Edit>;
  /** The units whose agents have been at work since `files` was read. */
  working: string[];
}

interface Edit {
  /** The hash before the first edit, or null if there was no such file. */
  original: string | null;
  /** The latest job that changed the file, and its units. */
  job?: string;
  units: string[];
}

const FOLDER = 'dependencies';

/** Finds edits that implementers make to installed dependencies. No diff shows them, and no other machine has them. */
export const dependenciesGuard: Guard = {
  async begin(run, work) {
    if (!work) return undefined;
    await update(run, readLedger(run), work.units);
    return { end: () => update(run, { ...readLedger(run), working: work.units }, []) };
  },
  async findings(run) {
    const stored = readLedger(run);
    if (stored.working.length + Object.keys(stored.edits).length === 0) return [];
    // The user may have mended them meanwhile.
    const edits = Object.entries((await update(run, stored, [])).edits);
    const patched = edits.length > 0 ? await patchedFiles(run) : [];
    const unpatched = edits.filter(([path]) => !patched.some((name) => `/${path}`.endsWith(`/${name}`)));
    return inGroups(
      unpatched.map(([path, { job, units }]) => editFinding(path, job === jobId(run) ? units : null)),
      5,
    );
  },
};

/** Charges what has changed to the units that were at work, if any, and notes that `working` now begin. */
async function update(run: Run, ledger: Ledger, working: string[]): Promise<Ledger> {
  const { root, repo } = run.tree;
  const before = new Map(ledger.files);
  const after = await readInstalled(root, await dependencyFolders(root, run.project.appRoot, Boolean(repo)), before);
  const { edits, job } = ledger;
  if (ledger.working.length + Object.keys(edits).length > 0) {
    const touched = touchedFiles({ root, before, after });
    const explained = explainedFiles({ root, before, after }, touched);
    for (const path of touched) {
      const original = edits[path] ? edits[path].original : (before.get(path)?.[1] ?? null);
      const now = after.get(path)?.[1] ?? null;
      // An install that leaves an edited file as it is has not mended it.
      const isReinstalled = explained.has(path) && now !== before.get(path)?.[1];
      const isNewEdit = !edits[path] || (edits[path].job !== job && now !== (before.get(path)?.[1] ?? null));
      if (now === original || isReinstalled) delete edits[path];
      else if (ledger.working.length > 0 && isNewEdit) edits[path] = { original, job, units: ledger.working };
    }
  }
  const updated = { ...ledger, job: jobId(run), files: [...after], working };
  if (before.size + after.size > 0)
    writeAtomic(join(run.store.folder(FOLDER), ledgerName(run)), JSON.stringify(updated));
  return updated;
}

function jobId(run: Run): string | undefined {
  return (jobOf(run) ?? checkoutJob(run.state))?.id;
}

function readLedger(run: Run): Ledger {
  const text = readIfExists(join(run.store.dir, FOLDER, ledgerName(run)))?.toString() ?? '';
  const stored = parseJson(text) as Ledger | undefined;
  return stored?.version === 1 ? stored : { version: 1, job: jobId(run), files: [], edits: {}, working: [] };
}

function ledgerName({ tree }: Run): string {
  return `${digest(tree.root)}.json`;
}

/** The files that the project's patch-package patches name, each from its `node_modules` on. Every install repeats those edits. */
async function patchedFiles({ tree: { root, repo } }: Run): Promise<string[]> {
  const patches = (repo ? await workingFiles(root) : []).filter((path) => posix.extname(path) === '.patch');
  return patches.flatMap(
    (path) =>
      readIfExists(join(root, path))
        ?.toString()
        .match(/(?<=^(?:--- a|\+\+\+ b)\/)node_modules\/[^\t\r\n]+/gm) ?? [],
  );
}

/** `units` is null for an edit that earlier work left: the user is told, and nobody is charged. */
function editFinding(file: string, units: string[] | null): Finding {
  const mend = file.includes('node_modules/')
    ? "delete the package's folder and install again"
    : 'reinstall the package';
  if (!units)
    return finding('', {
      check: 'integrity',
      kind: 'dependency-edited-earlier',
      blocking: false,
      units: [],
      file,
      message: `${file} is an installed dependency that was edited during earlier work, so the checks may pass on this machine only; ${mend}`,
    });
  return finding('', {
    check: 'integrity',
    kind: 'dependency-edited',
    blocking: true,
    // It may be the output of a generator, so the reviewer may dismiss it.
    flag: 'suspect',
    units,
    file,
    message: `${file} is an installed dependency and was edited directly, so no other machine will have the change; undo it, or ${mend}`,
  });
}
