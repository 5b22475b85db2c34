import { join, resolve } from 'node:path';
import { citationsIn } from '../gates/review/citations.ts';
import { commitsBetween, commitsTouching, isOnBranch, subjectOfCommit } from '../git/history/log.ts';
import type { Repo } from '../git/repo.ts';
import { readTexts, treeIds } from '../git/snapshots/objects.ts';
import type { Entry } from '../model/events.ts';
import type { PlanRef } from '../model/plan-reports.ts';
import type { Plan } from '../model/unit.ts';
import { sourceFor } from '../plans/formats.ts';
import { readablePlan } from '../plans/source.ts';
import { type PassedJob, type PlanHistory, planHistory } from '../state/plan-history.ts';
import { isInside, relativePath } from '../system/files.ts';
import { closesIssue } from '../system/github-text.ts';

/** A working tree's journal, with its paths under `root`. */
export interface TreeJournal {
  root: string;
  entries: Entry[];
}

export interface Source {
  repo: Repo | null;
  /** The tree that holds the work comes first. */
  journals: [TreeJournal, ...TreeJournal[]];
  /** The app's folder and the plans, as paths of the tree. */
  app: string;
  plans: string[];
  /** The default branch's commit, and the repository's web address, where they are known. */
  base?: string;
  web?: string | null;
}

export interface Place {
  path: string;
  /** Absent if the file is no longer as it was judged. */
  line?: number;
}

export interface BuiltUnit {
  id: string;
  job: PassedJob;
  /** The commit of this branch that holds its work. */
  commit?: string;
  /** The jobs that this one amends, oldest first. */
  amended: Pick<BuiltUnit, 'job' | 'commit'>[];
  /** The place that each piece of evidence cites, at that commit. */
  places: Map<string, Place>;
}

/** What the body of a pull request tells. */
export interface Facts extends Omit<PlanHistory, 'passed' | 'phases'> {
  plans: (Plan & PlanRef)[];
  built: BuiltUnit[];
  /** The units that the default branch already has. */
  merged: string[];
  /** The commits whose messages would close an issue. */
  closing: string[];
  web: string | null;
}

export async function gatherFacts(source: Source): Promise<Facts> {
  const { repo, journals, base } = source;
  const [{ root }] = journals;
  const histories = journals.map((tree) =>
    planHistory(tree.entries, ({ path }) => source.plans.includes(relativePath(tree.root, path))),
  );
  const [own] = histories as [PlanHistory];
  const ahead = repo && base ? await commitsBetween(repo, base, 'HEAD') : null;
  const plans = source.plans.flatMap((path) => {
    const plan = readablePlan(sourceFor(join(root, path), root));
    return plan ? { ...plan, phase: own.phases.get(plan.path) } : [];
  });
  const untouched = plans
    .flatMap(({ units }) => units)
    .filter(({ tasks }) => tasks.length > 0 && tasks.every(({ status }) => status === 'open'));
  const latest = new Map<string, Pick<BuiltUnit, 'job' | 'commit' | 'amended'>>();
  for (const job of histories.flatMap(({ passed }) => passed).sort((a, b) => a.ts.localeCompare(b.ts))) {
    const commit = repo ? await commitOf(repo, job) : undefined;
    // Another tree's work counts once it has reached this branch.
    if (!own.passed.includes(job) && !(repo && (await isMergedIn(repo, job)))) continue;
    for (const id of job.past.units.keys()) {
      const before = job.past.redo === undefined ? undefined : latest.get(id);
      latest.set(id, { job, commit, amended: before ? [...before.amended, before] : [] });
    }
  }
  const built: BuiltUnit[] = [];
  const merged: string[] = [];
  for (const [id, { job, commit, amended }] of latest) {
    // The plan is the truth: this work was done on another branch, or has been reopened.
    if (untouched.some((unit) => unit.id === id)) continue;
    if (commit && ahead && !ahead.some((one) => one.id === commit)) merged.push(id);
    else
      built.push({
        id,
        job,
        commit,
        amended,
        places: repo && commit ? await placesOf(repo, source.app, job, id, commit) : new Map(),
      });
  }
  return {
    plans,
    built,
    merged,
    closing: (ahead ?? []).filter(({ subject, body }) => closesIssue(`${subject}\n${body}`)).map(({ id }) => id),
    parked: own.parked,
    unfinished: own.unfinished,
    runs: histories.reduce((sum, { runs }) => sum + runs, 0),
    calls: histories.flatMap(({ calls }) => calls),
    flaky: histories.flatMap(({ flaky }) => flaky),
    web: source.web ?? null,
  };
}

export function changedBy({ results }: PassedJob): string[] {
  return results.find(({ gate }) => gate === 'verify')?.changed ?? [];
}

/** The commit that was made for a job. If a person committed, rebased or squashed the work, the one that now holds it. */
export async function commitOf(repo: Repo, job: PassedJob): Promise<string | undefined> {
  if (job.commit && (await isOnBranch(repo, job.commit))) return job.commit;
  const paths = changedBy(job);
  const later = paths.length > 0 ? await commitsTouching(repo, paths, job.ts) : [];
  const subject = job.commit && (await subjectOfCommit(repo, job.commit));
  return (later.find((commit) => commit.subject === subject) ?? later[0])?.id;
}

/** `finish` commits a worktree's work as it is, so that leaves no commit in the journal. */
async function isMergedIn(repo: Repo, job: PassedJob): Promise<boolean> {
  if (job.commit) return isOnBranch(repo, job.commit);
  const tree = job.past.tree;
  const [path] = changedBy(job);
  if (!path) return false;
  const [judged, now] = await readTexts(repo, [`${tree}:${path}`, `HEAD:${path}`]);
  return judged !== null && judged === now;
}

async function placesOf(
  repo: Repo,
  app: string,
  job: PassedJob,
  unit: string,
  commit: string,
): Promise<Map<string, Place>> {
  const places = new Map<string, Place>();
  for (const { verdicts, tree } of job.results) {
    const cited = verdicts
      .filter((verdict) => verdict.unit === unit && verdict.subject === 'criterion')
      .flatMap(({ evidence }) =>
        citationsIn(evidence).flatMap(({ path, line }) =>
          [resolve(repo.root, app, path), resolve(repo.root, path)]
            .filter((file) => isInside(repo.root, file) && !/\p{Cc}/u.test(file))
            .map((file) => ({ evidence, line, path: relativePath(repo.root, file) })),
        ),
      );
    if (cited.length === 0) continue;
    const textsIn = (where: string): Promise<(string | null)[]> =>
      readTexts(
        repo,
        cited.map(({ path }) => `${where}:${path}`),
      );
    const [committed, judged, [isKept]] = await Promise.all([textsIn(commit), textsIn(tree), treeIds(repo, [tree])]);
    for (const [at, { evidence, path, line }] of cited.entries()) {
      if (committed[at] === null || places.has(evidence)) continue;
      // A pruned run's snapshot is gone, and then only the job's own commit is taken to be what was judged.
      const isAsJudged = isKept ? judged[at] === committed[at] : commit === job.commit;
      places.set(evidence, { path, line: isAsJudged ? line : undefined });
    }
  }
  return places;
}
