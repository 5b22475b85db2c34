import { readHead } from '../git/history/head.ts';
import { type Commit, commitsWith, commonAncestor, isOnBranch, mergesSince } from '../git/history/log.ts';
import { type Repo, treeOf } from '../git/repo.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import type { Subject } from '../model/commits.ts';
import type { Unit } from '../model/unit.ts';
import type { Feature } from '../plans/feature/feature.ts';
import type { Project } from '../project/project.ts';
import { subjectsFor } from '../project/subject.ts';
import { planStateOf, type State } from './state.ts';

// What the branch's commits say of a feature. They are the record of what is built, so no journal is needed.

export function groupSubject({ id }: Feature, { title }: Unit): Subject {
  return { type: 'feat', id, title };
}

/** A line for the message's body that names the feature, where `commit.subject` does not. */
export function featureLine({ config }: Project, id: string): string | undefined {
  return config.commit?.subject?.includes('{id}') === false ? `Feature: ${id}` : undefined;
}

/** The ids of the groups that are committed on this branch, and not reverted. */
export async function committedGroups(
  project: Project,
  repo: Repo | null,
  state: State,
  feature: Feature,
): Promise<Set<string>> {
  if (!repo || !(await readHead(repo)).head) return new Set();
  const [commits, reverts] = await Promise.all([commitsOf(repo, feature), commitsWith(repo, 'This reverts commit ')]);
  const all = [...new Map([...commits, ...reverts].map((commit) => [commit.id, commit])).values()];
  const { unchanged } = planStateOf(state, feature.plan.path).feature;
  const journalled = [...unchanged, ...groupTitles(await wavesOnBranch(repo, state, feature), feature)];
  const seen = new Map<string, number>();
  const committed = feature.groups.filter(({ unit }) => {
    const subjects = groupSubjects(project, feature, unit);
    const made = commits.filter(({ subject }) => subjects.includes(subject));
    const reverted = revertsOf(made, all, (subject) => `Revert "${subject}"`);
    const reapplied = revertsOf(reverted, all, (subject) => subject.replace(/^Revert/, 'Reapply'));
    const built =
      made.length === 0
        ? journalled.filter((title) => title === unit.title).length
        : made.length - reverted.length + reapplied.length;
    // Of two groups with one subject, the second is committed once there are two such commits.
    const key = made[0]?.subject ?? unit.title;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return built >= (seen.get(key) ?? 1);
  });
  return new Set(committed.map(({ unit }) => unit.id));
}

/** Every subject that a group's commit may have. `commit.subject` may have been set since it was made. */
function groupSubjects({ config }: Project, feature: Feature, group: Unit): string[] {
  return [config.commit?.subject, undefined].flatMap((form) => subjectsFor(form, groupSubject(feature, group)));
}

/** The commits that name the feature, oldest first. */
async function commitsOf(repo: Repo, { id }: Feature): Promise<Commit[]> {
  return (await commitsWith(repo, id)).filter(
    ({ subject, body }) =>
      subject
        .split(id)
        .slice(1)
        .some((rest) => !/^\d/.test(rest)) || body.split('\n').includes(`Feature: ${id}`),
  );
}

/** A revert names its commit's id in the body. After a rebase, only git's subject for it still fits. */
function revertsOf(commits: Commit[], among: Commit[], subjectOfRevert: (subject: string) => string): Commit[] {
  return among.filter(
    (other) =>
      !commits.includes(other) &&
      commits.some(
        ({ id, subject }) =>
          other.body.includes(`This reverts commit ${id}`) || other.subject === subjectOfRevert(subject),
      ),
  );
}

function isFix({ subject, body }: Commit, { id }: Feature): boolean {
  if (body.includes('This reverts commit ')) return false;
  return subject.startsWith(`fix(${id}): `) || (/\bcycle \d+ — /.test(subject) && !/^Re(vert|apply) "/.test(subject));
}

/** The groups that these jobs worked on. A group is known by its title, since an inserted one takes another's number. */
export function groupTitles(waves: State['past'], { id, plan }: Feature): string[] {
  return waves
    .filter((job) => job.plan.path === plan.path)
    .flatMap(({ titles }) => [...(titles ?? [])])
    .flatMap(([unit, title]) => (title !== undefined && /^\.\d+$/.test(unit.slice(id.length)) ? title : []));
}

export async function countFixes({ repo }: WorkTree, feature: Feature): Promise<number> {
  return (await commitsOf(repo as Repo, feature)).filter((commit) => isFix(commit, feature)).length;
}

/** The tree as it would be without the feature: that of the commit before its first, with what was merged in since. */
export async function treeWithout(
  run: { project: Project; tree: WorkTree; state: State },
  feature: Feature,
  head: string,
): Promise<string> {
  const repo = run.tree.repo as Repo;
  const subjects = feature.groups.flatMap(({ unit }) => groupSubjects(run.project, feature, unit));
  const own = (await commitsOf(repo, feature)).find(
    (commit) =>
      subjects.includes(commit.subject) || commit.subject.startsWith(`feat(${feature.id}): `) || isFix(commit, feature),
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

/** The feature's jobs that made commits here. The journal knows them even if an agent made the commits itself. */
async function wavesOnBranch(repo: Repo, state: State, feature: Feature): Promise<State['past']> {
  const found: State['past'] = [];
  for (const job of state.past) {
    const { plan, outcome, commits } = job;
    if (plan.path !== feature.plan.path || outcome === 'undone' || !commits || commits.from === commits.to) continue;
    if (await isOnBranch(repo, commits.to)) found.push(job);
  }
  return found;
}

/** Whether the branch has changed nothing but these files since a commit. */
export async function isUnchangedSince(tree: WorkTree, commit: string, but: ReadonlySet<string>): Promise<boolean> {
  const repo = tree.repo as Repo;
  if (!(await isOnBranch(repo, commit))) return false;
  return (await tree.changes(commit, (await readHead(repo)).head as string)).every(({ path }) => but.has(path));
}
