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
  /** The job that `edits` and `working` belong to. */
  job?: string;
  files: [string, InstalledFile][];
  /** By path. `original` is the hash before the first edit, or null if there was no such file. */
  edits: Record<string, { original: string | null; units: string[] }>;
  /** The units whose agents have been at work since `files` was read. */
  working: string[];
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
      unpatched.map(([path, { units }]) => editFinding(path, units)),
      5,
    );
  },
};

/** Charges what has changed to the units that were at work, if any, and notes that `working` now begin. */
async function update(run: Run, ledger: Ledger, working: string[]): Promise<Ledger> {
  const { root, repo } = run.tree;
  const before = new Map(ledger.files);
  const after = await readInstalled(root, await dependencyFolders(root, run.project.appRoot, Boolean(repo)), before);
  const { edits } = ledger;
  if (ledger.working.length + Object.keys(edits).length > 0) {
    const touched = touchedFiles({ root, before, after });
    const explained = explainedFiles({ root, before, after }, touched);
    for (const path of touched) {
      const original = edits[path] ? edits[path].original : (before.get(path)?.[1] ?? null);
      const now = after.get(path)?.[1] ?? null;
      // An install that leaves an edited file as it is has not mended it.
      const isReinstalled = explained.has(path) && now !== before.get(path)?.[1];
      if (now === original || isReinstalled) delete edits[path];
      else if (ledger.working.length > 0) edits[path] ??= { original, units: ledger.working };
    }
  }
  const updated = { ...ledger, files: [...after], working };
  if (before.size + after.size > 0)
    writeAtomic(join(run.store.folder(FOLDER), ledgerName(run)), JSON.stringify(updated));
  return updated;
}

function readLedger(run: Run): Ledger {
  const job = (jobOf(run) ?? checkoutJob(run.state))?.id;
  const text = readIfExists(join(run.store.dir, FOLDER, ledgerName(run)))?.toString() ?? '';
  const stored = parseJson(text) as Ledger | undefined;
  if (stored?.version === 1 && stored.job === job) return stored;
  return { version: 1, job, files: stored?.version === 1 ? stored.files : [], edits: {}, working: [] };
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

function editFinding(file: string, units: string[]): Finding {
  const mend = file.includes('node_modules/')
    ? "delete the package's folder and install again"
    : 'reinstall the package';
  return finding('', {
    check: 'integrity',
    kind: 'dependency-edited',
    blocking: true,
    // It may be the output of a generator, so the reviewer may dismiss it.
    flag: 'suspect',
    units,
    file,
    message: `${file} is an installed dependency and was changed by no install, so no other machine will have the change; undo it, or ${mend}`,
  });
}
