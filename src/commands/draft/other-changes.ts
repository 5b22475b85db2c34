import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../engine/index.ts';
import { watchEdits } from '../../engine/index.ts';
import type { Drafted } from '../../model/draft.ts';
import { findPhases } from '../../plans/phase/find.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import { relativePath, writeAtomic } from '../../system/files.ts';

const NAMED = 20;

export interface OtherChanges {
  /** The snapshot from before. */
  tree: string;
  found: Drafted['changed'];
  endGuards(): Promise<unknown>;
  /** Reports changes to files other than the draft, and restores the other plans, the config and the prompts. */
  settle(): Promise<void>;
}

/**
 * Other files stay as they are, since the user may have been editing them meanwhile.
 * `unreported` is the snapshot of an earlier run that was killed before it could settle.
 */
export async function watchOtherChanges(
  run: Run,
  own: () => string[],
  unreported: string | undefined,
): Promise<OtherChanges> {
  const { tree, store, project } = run;
  const tellOf = (by: 'planner' | 'killed-planner', paths: string[], before: string): void => {
    if (paths.length === 0) return;
    const names = paths.slice(0, NAMED).map((path) => relativePath(project.workspaceRoot, path));
    const snapshot = tree.repo ? before : undefined;
    run.emit({ type: 'notice', notice: { kind: 'strays-left', by, names, count: paths.length, snapshot } });
  };
  const besideOwn = (paths: string[]): string[] => {
    const ours = own();
    return paths.filter((path) => !ours.includes(path));
  };
  const trusted = trustedFiles(run, own());
  const { base, edited, changed, endGuards } = await watchEdits(run, () => trusted);
  await tree.pin({ [`${run.id}/draft`]: base.tree });
  if (unreported) {
    // That snapshot may have been pruned since.
    const changes = await tree.changes(unreported, base.tree).catch(() => []);
    tellOf('killed-planner', besideOwn(changes.map(({ path }) => join(tree.root, path))), unreported);
  }

  const found: OtherChanges['found'] = [];
  const settle = async (): Promise<void> => {
    for (const { path, before, now } of edited()) {
      const name = `${trusted.indexOf(path)}-${relativePath(project.workspaceRoot, path).replaceAll('/', '-')}`;
      const copy = join(store.folder('runs', run.id, 'put-back'), name);
      if (now) writeAtomic(copy, now);
      if (before) writeAtomic(path, before);
      else rmSync(path);
      found.push({ path, putBack: true });
      run.emit({ type: 'notice', notice: { kind: 'stray-put-back', file: path, copy: now ? copy : undefined } });
    }
    const { paths, unseen } = await changed();
    const left = [...besideOwn(paths), ...unseen].filter((path) => !trusted.includes(path));
    found.push(...left.map((path) => ({ path, putBack: false })));
    tellOf('planner', left, base.tree);
  };
  return { tree: base.tree, found, endGuards, settle };
}

/** The other phase files, the config and the prompt overrides, whether or not they exist. */
function trustedFiles({ project: { workspaceRoot }, skills }: Run, own: string[]): string[] {
  return [
    ...[...findPhases(workspaceRoot).values()].flat().filter((path) => !own.includes(path)),
    join(workspaceRoot, CONFIG_FILE),
    ...[...skills.keys()]
      .filter((name) => name.endsWith('/SKILL.md'))
      .map((name) => join(workspaceRoot, '.phase-run', 'skills', name)),
  ];
}
