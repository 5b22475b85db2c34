import { join } from 'node:path';
import { readHead } from '../../git/history/head.ts';
import type { Repo } from '../../git/repo.ts';
import { treeOf } from '../../git/repo.ts';
import { readObjects } from '../../git/snapshots/objects.ts';
import type { Base } from '../../model/records.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { readPhase } from '../../plans/phase/read.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import { checkoutJob } from '../../state/state.ts';
import { collecting, UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import type { Run } from '../run.ts';
import { withUserCommits } from '../user-work/commits.ts';
import { withUserEdits } from '../user-work/edits.ts';

/** The tree before the plan's first job, where the journal still has it; else HEAD, at low confidence. */
export async function baseOfPlan(run: Run, plan: Plan): Promise<Pick<Base, 'tree' | 'confidence'>> {
  const { state, tree } = run;
  const { repo } = tree;
  if (!repo) return { tree: (await tree.openBase()).base.tree, confidence: 'low' };
  const first = state.past.find((wave) => wave.plan.path === plan.path && wave.units.has(plan.units[0]?.id ?? ''));
  const [kept] = first ? await readObjects(repo, [first.base.tree]) : [];
  return first && kept
    ? { tree: await withUserCommits(run, first.base.tree, plan.path), confidence: 'high' }
    : { tree: await treeOf(repo, (await readHead(repo)).head), confidence: 'low' };
}

/** The base for judging work that exists already: against `commit`, else the plan's open job, else HEAD. */
export async function baseOfExistingWork(run: Run, plan: Plan, units: Unit[], commit?: string): Promise<Base> {
  const { tree } = run;
  const open = checkoutJob(run.state);
  if (commit === undefined && open?.plan.path === plan.path) {
    return withUserEdits(run, open);
  }
  if (!tree.repo) {
    if (commit !== undefined) throw new UserError('usage', { message: '--base needs a git repository.' });
    return { ...(await tree.openBase()).base, confidence: 'low' };
  }
  const against = await treeOf(tree.repo, commit ?? (await readHead(tree.repo)).head).catch(() => {
    throw new UserError('usage', {
      message: `--base ${commit} is not a commit of this repository.`,
      hint: 'Give a branch, a tag or a commit. In a shallow clone, fetch it first.',
    });
  });
  const { base } = await tree.openBase(against);
  const config = join(run.project.workspaceRoot, CONFIG_FILE);
  if ((await tree.changes(against, base.start)).some(({ path }) => join(tree.root, path) === config)) {
    run.emit({ type: 'notice', notice: { kind: 'config-differs', file: config } });
  }
  const reworded = commit === undefined ? [] : await rewordedSince(tree.repo, against, plan, units);
  if (reworded.length > 0)
    run.emit({ type: 'notice', notice: { kind: 'plan-differs', file: plan.path, units: reworded } });
  return { ...base, tree: against, confidence: commit === undefined ? 'low' : 'high' };
}

/** The selected sprints whose text, and so perhaps whose criteria or checks, is not what it is in `tree`. */
async function rewordedSince(repo: Repo, tree: string, plan: Plan, selected: Unit[]): Promise<string[]> {
  const [old] = isInside(repo.root, plan.path)
    ? await readObjects(repo, [`${tree}:${relativePath(repo.root, plan.path)}`])
    : [];
  if (!old) return [];
  // If the old file does not read, every sprint differs.
  const units = collecting([], () => readPhase(old.content, plan.path).plan.units) ?? [];
  const digests = new Map(units.map(({ id, digest }) => [id, digest]));
  return selected.flatMap(({ id, digest }) => (digests.get(id) === digest ? [] : id));
}
