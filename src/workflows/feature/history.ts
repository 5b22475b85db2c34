import { memoryOf, type State } from '../../engine/state.ts';
import { commitMessage } from '../../git/commit.ts';
import { commitsWith, commonAncestor, isOnBranch, mergesSince } from '../../git/log.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Feature } from '../../plans/feature/feature.ts';
import type { Unit } from '../../plans/unit.ts';
import type { FeatureJob } from './job.ts';

// What the branch's commits say of a feature. They are the record of what is built, so no journal is needed.

export function groupSubject({ id }: Feature, group: Unit): string {
  return commitMessage(`feat(${id}): ${group.title}`, null).trim();
}

/** The ids of the groups that are committed on this branch, and not reverted. */
export async function committedGroups(repo: Repo, state: State, feature: Feature): Promise<Set<string>> {
  const subjects = (await commitsWith(repo, `feat(${feature.id}): `)).map(({ subject }) => subject);
  const times = (subject: string): number => subjects.filter((one) => one === subject).length;
  const { unchanged } = memoryOf(state, feature.plan.path).feature;
  const journalled = [...unchanged, ...groupTitles(await wavesOnBranch(repo, state, feature), feature)];
  const seen = new Map<string, number>();
  const committed = feature.groups.filter(({ unit }) => {
    // Of two groups with one title, the second is committed once there are two such commits.
    const subject = groupSubject(feature, unit);
    seen.set(subject, (seen.get(subject) ?? 0) + 1);
    const built =
      times(subject) === 0
        ? journalled.filter((title) => title === unit.title).length
        : times(subject) - times(`Revert "${subject}"`) + times(`Reapply "${subject}"`);
    return built >= (seen.get(subject) ?? 1);
  });
  return new Set(committed.map(({ unit }) => unit.id));
}

/** The groups that these waves worked on. A group is known by its title, since an inserted one takes another's number. */
export function groupTitles(waves: State['past'], { id, plan }: Feature): string[] {
  return waves
    .filter((wave) => wave.plan.path === plan.path)
    .flatMap(({ titles }) => [...(titles ?? [])])
    .flatMap(([unit, title]) => (title !== undefined && /^\.\d+$/.test(unit.slice(id.length)) ? title : []));
}

export async function countFixes(repo: Repo, { id }: Feature): Promise<number> {
  return (await commitsWith(repo, `fix(${id}): `)).filter(({ subject }) => subject.startsWith(`fix(${id}): `)).length;
}

/** The tree as it would be without the feature: that of the commit before its first, with what was merged in since. */
export async function treeWithout({ run, repo, setting: { feature } }: FeatureJob, head: string): Promise<string> {
  const own = (await commitsWith(repo, `(${feature.id}): `)).find(({ subject }) =>
    ['feat', 'fix'].some((type) => subject.startsWith(`${type}(${feature.id}): `)),
  );
  const starts = (await wavesOnBranch(repo, run.state, feature)).flatMap(({ commits }) => commits?.from ?? []);
  const start = (await commonAncestor(repo, [head, ...(own?.parents.slice(0, 1) ?? []), ...starts])) ?? head;
  let tree = await treeOf(repo, start);
  for (const { parents } of await mergesSince(repo, start)) {
    const [theirs, fork] = [parents[1] as string, await commonAncestor(repo, parents)];
    const brought = await run.tree.changes(await treeOf(repo, fork), theirs);
    tree = await run.tree.overlay(
      tree,
      theirs,
      brought.map(({ path }) => path),
    );
  }
  return tree;
}

/** The feature's waves that made commits here. The journal knows them even if an agent made the commits itself. */
async function wavesOnBranch(repo: Repo, state: State, feature: Feature): Promise<State['past']> {
  const found: State['past'] = [];
  for (const wave of state.past) {
    const { plan, outcome, commits } = wave;
    if (plan.path !== feature.plan.path || outcome === 'undone' || !commits || commits.from === commits.to) continue;
    if (await isOnBranch(repo, commits.to)) found.push(wave);
  }
  return found;
}
