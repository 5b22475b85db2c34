import { rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unstageAll } from '../../git/commits/commit.ts';
import { abortMerge, concludeMerge, mergeHead, withMarkers } from '../../git/commits/open-merge.ts';
import { restoreFiles } from '../../git/files/restore.ts';
import { moveHead } from '../../git/history/branches.ts';
import { readHead } from '../../git/history/head.ts';
import { treeOf } from '../../git/repo.ts';
import { listChanges } from '../../git/snapshots/diff.ts';
import { fileBytes, pin } from '../../git/snapshots/objects.ts';
import { SUBMODULE } from '../../git/snapshots/work-tree.ts';
import { isManifest } from '../../plans/modules.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import { unique } from '../../system/text.ts';
import { runInstalls } from '../../workspace/install.ts';
import { regenerationsFor } from '../../workspace/install-commands.ts';
import { mergeDependencyFiles } from '../../workspace/lockfiles.ts';
import { idOf } from '../../workspace/worktree-record.ts';
import { planFilesOf } from '../worktree/plan.ts';
import { installBeforeChecks } from './dependencies.ts';
import { mergedList } from './list.ts';
import { closeResolverJob, runResolver } from './resolver.ts';
import { type Failure, type Resolving, readMemo, remember } from './state.ts';
import { contextOf, type Finishing, noticesOf, refusalFailure, sortDirty, withWorkTree } from './work.ts';

/** In an open merge, the phase's branch is stage 2 and the branch that it started from is stage 3. */
const STAGES = { base: ':1', work: ':2', target: ':3' };

/** Commits the open merge into `head`, once its conflicts are resolved. Otherwise takes it back, unless the agent paused. */
export async function resolveConflicts(
  finish: Finishing,
  head: string,
  conflicts: string[],
  messages: string[],
): Promise<Failure | null> {
  const { tree, record } = finish;
  const context = contextOf(finish);
  const list = record.list && conflicts.includes(record.plan) ? await mergedList(finish, STAGES) : null;
  const { files, lockfiles, unresolved, manifestsMerged } = await mergeDependencyFiles(
    tree,
    conflicts.filter((path) => !list || path !== record.plan),
    STAGES,
    context.dir,
  );
  if (list) files.set(record.plan, list);
  const conflict = { status: 'CONFLICT', reason: 'conflict', files: conflicts } as const;
  const planFiles = planFilesOf(record);
  const isGuarded = unresolved.some((path) => planFiles.includes(path) || posix.basename(path) === CONFIG_FILE);
  if (unresolved.length > 0 && (!finish.resolve || isGuarded)) {
    await abortMerge(tree);
    remember(finish, { merging: undefined });
    return isGuarded ? { ...conflict, said: 'no agent may edit the plan or the config' } : conflict;
  }

  const resolving: Resolving = { step: 'dependencies', head, conflicts };
  remember(finish, { resolving });
  const giveUp = async (failure: Failure): Promise<Failure> => {
    finish.tell({ kind: 'merge-taken-back', saved: await takeBack(finish, resolving) });
    return failure;
  };
  for (const [path, entry] of files) {
    rmSync(join(tree.root, path), { force: true });
    writeFileSync(join(tree.root, path), await fileBytes(tree, path, entry));
  }
  const install = await runInstalls(manifestsMerged ? regenerationsFor(tree.root, lockfiles) : [], {
    ...context,
    onStart: ({ command }) => finish.tell({ kind: 'regenerating', command }),
  });
  finish.signal.throwIfAborted();
  if (install && !finish.resolve) return giveUp({ ...conflict, install });
  // A package manager may also tidy a manifest.
  const resolved = unique([...conflicts, ...(await sortDirty(finish)).work.filter(isManifest)]);
  const left = [...unresolved, ...(install || !manifestsMerged ? lockfiles : [])];
  if (left.length === 0) {
    const refusal = await concludeMerge(tree, resolved, messages, context);
    if (refusal) return giveUp(refusalFailure(refusal));
    remember(finish, { merging: undefined, resolving: undefined });
    return null;
  }
  const notInstalled = left.some(isManifest) ? null : await installBeforeChecks(finish, head);
  return notInstalled ? giveUp(notInstalled) : handToAgent(finish, { step: 'agent', head, conflicts: resolved, left });
}

/** Goes on with the conflicts that a killed or paused finish was resolving, or else takes that merge back. */
export async function recoverConflicts(finish: Finishing): Promise<Failure | null> {
  const { tree, record } = finish;
  const { merging, resolving } = readMemo(tree.commonDir, idOf(record));
  const { branch, head } = await readHead(tree);
  if (resolving && branch !== record.branch)
    return { status: 'BLOCKED', reason: 'other-branch', folder: tree.root, on: branch, wanted: record.branch };
  const isOpen = mergeHead(tree) === merging;
  if (resolving?.step === 'agent' && isOpen && finish.resolve) return handToAgent(finish, resolving);
  await closeResolverJob(finish);
  if (!resolving) return null;
  // A merge that was committed meanwhile stands, and is checked like one made by hand.
  const sides = [resolving.head, merging ?? resolving.head];
  const isSpoiled = head !== resolving.head && (await withMarkers(tree, resolving.conflicts, sides)).length > 0;
  if (isOpen || isSpoiled || resolving.step === 'taking-back') {
    const saved = await takeBack(finish, resolving);
    finish.tell({ kind: 'merge-taken-back', saved });
  } else remember(finish, { resolving: undefined });
  return null;
}

async function handToAgent(finish: Finishing, resolving: Resolving): Promise<Failure | null> {
  remember(finish, { resolving });
  const result = await runResolver(finish, resolving);
  if (result.kind === 'resolved') {
    remember(finish, { merging: undefined, resolving: undefined });
    return null;
  }
  finish.signal.throwIfAborted();
  if (result.kind === 'stopped') return { status: 'BLOCKED', reason: 'resolver', paused: result.paused };
  const saved = await takeBack(finish, resolving);
  return { status: 'CONFLICT', reason: 'conflict', files: resolving.left ?? [], said: result.why, saved };
}

/**
 * Puts the worktree back to where the merge began, and returns the ref that holds what it was. All work was committed
 * by then, so every change is the merge's. `git merge --abort` would keep an agent's edits to other files.
 */
async function takeBack(finish: Finishing, resolving: Resolving): Promise<string> {
  const { tree: repo } = finish;
  const { head } = resolving;
  const { leftOut } = await sortDirty(finish);
  const tip = (await readHead(repo)).head as string;
  // Under the ignore rules of `head`, so that a local file which the merged rules expose stays.
  const now = await withWorkTree(finish, async (tree) => (await tree.openBase(await treeOf(repo, head))).base.start);
  const name = `saved/${now.slice(0, 12)}`;
  const saved = resolving.saved ?? `refs/phase-run/${name}`;
  await pin(repo, { [name]: now, ...(tip !== head && { [`dropped/${tip}`]: tip }) });
  remember(finish, { resolving: { ...resolving, step: 'taking-back', saved } });

  const changes = (await listChanges(repo, now, head)).filter(
    ({ path, before, after }) => !leftOut.includes(path) && ![before?.mode, after?.mode].includes(SUBMODULE),
  );
  const files = new Map(changes.map(({ path, after }) => [path, after]));
  await restoreFiles(repo, join(contextOf(finish).dir, 'index'), files, { keptIn: now, emit: noticesOf(finish) });
  if (tip !== head) await moveHead(repo, tip, head);
  await unstageAll(repo);
  remember(finish, { merging: undefined, resolving: undefined });
  return saved;
}
