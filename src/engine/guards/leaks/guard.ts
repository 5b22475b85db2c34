import { lstatSync, statSync, utimes } from 'node:fs';
import { join } from 'node:path';
import type { Adapter } from '../../../agents/adapter.ts';
import { finding, inGroups } from '../../../gates/findings.ts';
import { openRepo, type Repo } from '../../../git/repo.ts';
import { TooManyFiles } from '../../../git/snapshots/work-tree.ts';
import type { Finding } from '../../../model/records.ts';
import { errorMessage, orElse, UserError } from '../../../system/errors.ts';
import { type WorktreeRecord, worktreeAt } from '../../../workspace/worktree-record.ts';
import { jobOf, type Run } from '../../run.ts';
import type { Guard } from '../guard.ts';
import { type Ledger, readLedger, type WatchWindow, writeLedger } from './ledger.ts';
import {
  committedByAgents,
  type MainCheckoutState,
  placesNamed,
  readMain,
  stillChanged,
  uncommittedChanges,
} from './main-checkout.ts';

interface LeakCheck {
  run: Run;
  record: WorktreeRecord;
  main: Repo;
  file: string;
  ledger: Ledger;
}

export const HEARTBEAT_MS = 1000;
/** How long the agents of a killed run may outlive its last heartbeat. */
export const ORPHAN_GRACE_MS = 7000;

/** Under --worktree, finds the files that its implementers changed in the main checkout. */
export const leakGuard: Guard = {
  async begin(run, work) {
    const check = work && (await openCheck(run));
    const before = check && (await orWarn(run, () => read(check)));
    if (!work || !check || !before) return undefined;
    const window: WatchWindow = { units: work.units, before, named: [], blind: false };
    check.ledger.open = window;
    save(check);
    run.guards.recordCall = (adapter) => recordCall(check, window, adapter);
    const heartbeat = setInterval(() => utimes(check.file, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
    return {
      end() {
        clearInterval(heartbeat);
        run.guards.recordCall = undefined;
        return close(check, Number.POSITIVE_INFINITY);
      },
    };
  },
  beginCall(run, { adapter }) {
    const record = run.guards.recordCall?.(adapter);
    return { onTool: record, onWrite: record };
  },
  findings: leakFindings,
};

function recordCall(check: LeakCheck, window: WatchWindow, adapter: Adapter): (toolCall: string) => void {
  window.blind ||= adapter.streams === false;
  save(check);
  return (text) => {
    const fresh = placesNamed(text, check.run.project.appRoot, check.record).filter((at) => !window.named.includes(at));
    if (fresh.length === 0) return;
    window.named.push(...fresh);
    save(check);
  };
}

/** A leak is reported until the file is restored, or the user commits it in the main checkout. */
async function leakFindings(run: Run): Promise<Finding[]> {
  const check = await openCheck(run);
  if (!check) return [];
  const findings: Finding[] = [];
  let now: MainCheckoutState | undefined;
  for (const { before, leaks, notes, committed = [], units: all } of check.ledger.closed) {
    const units = all.filter((id) => jobOf(run)?.units.has(id));
    if (units.length === 0) continue;
    findings.push(...notes.map((file) => note(file, units)));
    if (leaks.length + committed.length === 0) continue;
    now ??= await read(check);
    const changed = await uncommittedChanges(check.main, check.record.branch, before, now);
    findings.push(...leaks.filter((file) => changed.includes(file)).map((file) => leak(file, units)));
    findings.push(...(await stillChanged(check.main, committed, before, now)).map((file) => leak(file, units, true)));
  }
  return inGroups(findings, 10);
}

/** Null outside such a worktree. Closes the window that a killed run left open. */
async function openCheck(run: Run): Promise<LeakCheck | null> {
  const [{ repo }, job] = [run.tree, jobOf(run)];
  if (!repo || repo.gitDir === repo.commonDir || !job) return null;
  const record = worktreeAt(repo.commonDir, repo.root);
  if (!record) return null;
  const file = join(run.store.dir, 'leaks.json');
  const ledger = readLedger(file, job.id);
  const check = { run, record, main: await openRepo(record.mainRoot), file, ledger };
  if (ledger.open) await close(check, statSync(file).mtimeMs + ORPHAN_GRACE_MS);
  return check;
}

/** Records what changed during the open window. A file written after `until` is not the agents' doing. */
async function close(check: LeakCheck, until: number): Promise<void> {
  const { main, record, ledger } = check;
  const window = ledger.open as WatchWindow;
  const { before, named, blind } = window;
  await orWarn(check.run, async () => {
    let now = await read(check);
    if (now.tree === before.tree) return;
    // The first read may have caught a merge halfway through a file.
    now = await read(check);
    const otherRun = before.busy || now.busy || before.journalSize !== now.journalSize;
    const earlier = ledger.closed.flatMap(({ committed = [] }) => committed);
    const committed = otherRun
      ? []
      : (await committedByAgents(main, before, now)).filter((path) => !earlier.includes(path));
    const known = [...ledger.closed.flatMap(({ leaks }) => leaks), ...earlier, ...committed];
    const changed = (await uncommittedChanges(main, record.branch, before, now)).filter(
      (path) => !known.includes(path) && changedAt(join(main.root, path)) <= until,
    );
    const leaks = changed.filter((path) => (otherRun ? named.includes(path) : blind || named.length > 0));
    const noted = ledger.closed.flatMap(({ notes }) => notes);
    const notes = otherRun ? [] : changed.filter((path) => !leaks.includes(path) && !noted.includes(path));
    ledger.closed.push({ ...window, leaks, notes, committed });
  });
  ledger.open = undefined;
  save(check);
}

function changedAt(path: string): number {
  return orElse(() => lstatSync(path).mtimeMs, 0);
}

function read({ run, main }: LeakCheck): Promise<MainCheckoutState> {
  return readMain(main, join(run.store.dir, 'scratch', 'main-checkout'));
}

function save({ file, ledger }: LeakCheck): void {
  writeLedger(file, ledger);
}

/** A main checkout that cannot be read gives a warning, and does not stop the run in the worktree. */
export async function orWarn<T>(run: Run, work: () => Promise<T>): Promise<T | null> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof TooManyFiles || (error instanceof UserError && error.kind === 'git'))) throw error;
    const message = `The leak check is SKIPPED, as the main checkout cannot be read: ${errorMessage(error)}`;
    run.emit({ type: 'notice', notice: { kind: 'warning', problem: { message } } });
    return null;
  }
}

function leak(file: string, units: string[], isCommitted = false): Finding {
  const rest = isCommitted
    ? ', and an agent committed it there. It fails until that change is undone'
    : '. It fails until that change is undone or committed there';
  const message = `${file} changed in the main checkout, outside this worktree${rest}`;
  return finding('', { check: 'leak', kind: 'leak', blocking: true, units, file, message });
}

function note(file: string, units: string[]): Finding {
  const message = `${file} changed in the main checkout meanwhile, but no agent's tool call points to it`;
  return finding('', { check: 'leak', kind: 'main-changed', blocking: false, units, file, message });
}
