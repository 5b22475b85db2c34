import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../engine/run.ts';
import type { Drafted } from '../../journal/draft.ts';
import { findPhases } from '../../plans/phase/find.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import type { Problem } from '../../system/errors.ts';
import { readIfExists, relativePath, writeAtomic } from '../../system/files.ts';
import { shellQuote } from '../../system/text.ts';

const NAMED = 20;

export interface Strays {
  /** The snapshot from before. */
  tree: string;
  found: Drafted['changed'];
  /** Reports what has changed beside the draft, and puts back what later runs trust. */
  settle(): Promise<void>;
}

/**
 * Other files stay as they are, since the user may have been editing them meanwhile.
 * `unreported` is the snapshot of an earlier run that was killed before it could settle.
 */
export async function watchStrays(run: Run, own: () => string[], unreported: string | undefined): Promise<Strays> {
  const { tree, store, project } = run;
  const warn = (problem: Problem): void => run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
  const { base } = await tree.openBase();
  await tree.pin({ [`${run.id}/draft`]: base.tree });
  const changedBetween = async (from: string, to: string): Promise<string[]> => {
    const ours = own();
    return (await tree.changes(from, to))
      .map(({ path }) => join(tree.root, path))
      .filter((path) => !ours.includes(path));
  };
  if (unreported) {
    // That snapshot may have been pruned since.
    const paths = await changedBetween(unreported, base.tree).catch((): string[] => []);
    if (paths.length > 0) warn(leftInPlace(run, 'Changed since an earlier planner was killed', paths, unreported));
  }

  const before = new Map(trustedFiles(run, own()).map((path) => [path, readIfExists(path)]));
  const found: Strays['found'] = [];
  const settle = async (): Promise<void> => {
    for (const [at, [path, bytes]] of [...before].entries()) {
      const now = readIfExists(path);
      if (now === bytes || (now && bytes?.equals(now))) continue;
      const name = `${at}-${relativePath(project.workspaceRoot, path).replaceAll('/', '-')}`;
      const copy = join(store.folder('runs', run.id, 'put-back'), name);
      if (now) writeAtomic(copy, now);
      if (bytes) writeAtomic(path, bytes);
      else rmSync(path);
      found.push({ path, putBack: true });
      warn({
        file: path,
        message: `This file was ${now ? 'changed' : 'deleted'} while the planner worked, and has been put back.`,
        hint: now
          ? `To have the change after all: cp ${shellQuote(copy)} ${shellQuote(path)}`
          : 'Delete it again if that was you.',
      });
    }
    const after = await tree.snapshot(base);
    const unseen = [...after.hidden, ...after.nested.filter((path) => !base.nested.includes(path))];
    const paths = [...(await changedBetween(base.tree, after.tree)), ...unseen.map((path) => join(tree.root, path))];
    const left = paths.filter((path) => !before.has(path));
    found.push(...left.map((path) => ({ path, putBack: false })));
    if (left.length > 0) warn(leftInPlace(run, 'Changed beside the draft while the planner worked', left, base.tree));
  };
  return { tree: base.tree, found, settle };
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

function leftInPlace({ tree, project }: Run, lead: string, paths: string[], snapshot: string): Problem {
  const names = paths.slice(0, NAMED).map((path) => relativePath(project.workspaceRoot, path));
  const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : '';
  const undo = tree.repo
    ? `\nTo put one back: git restore --source=${snapshot.slice(0, 12)} -- FILE (or delete it, if it is new)`
    : '';
  return {
    message: `${lead}, and left so: ${names.join(', ')}${more}.`,
    hint: `Look at them before you build.${undo}`,
  };
}
