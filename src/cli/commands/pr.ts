import { type RecordedRun, readRecords, workingRuns } from '../../commands/status/runs.ts';
import { readHead } from '../../git/history/head.ts';
import { hostedAt } from '../../git/remotes/github.ts';
import { findRemote, knownDefault } from '../../git/remotes/remote.ts';
import { openRepo } from '../../git/repo.ts';
import type { PlanRef } from '../../model/plan-reports.ts';
import { gatherFacts } from '../../publish/facts.ts';
import { UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { planBody } from '../../views/pull-request/body.ts';
import type { SharedFlags } from '../flags.ts';
import { type Location, locateForReading } from '../location.ts';
import { journalsOf, plansOn, withPullRequest } from '../pull-request.ts';
import { session } from '../session.ts';

/** Opens or updates the pull request of a phase, or of the plan that was last worked on, in the tree that holds the work. */
export async function pr(phase: number | undefined, flags: SharedFlags): Promise<number> {
  const runs = workingRuns(readRecords(await locateForReading()));
  const plansIn = (run: RecordedRun): PlanRef[] =>
    plansOf(run).filter((plan) => phase === undefined || plan.phase === phase);
  const last = runs.findLast((run) => plansIn(run).length > 0);
  if (!last)
    throw new UserError('usage', {
      message: `No run has worked on ${phase === undefined ? 'a phase or a task list' : `phase ${phase}`} here.`,
      hint: `Build it and open its pull request with \`phase-run ${phase ?? 1} --pr\`, or \`work-phase --pr\`.`,
    });
  const { tree, started } = last;
  return session(
    { ...flags, cwd: tree.here || !tree.root ? undefined : started.root, pr: true },
    {
      workflow: 'phase',
      preflight: () => {},
      async work(run) {
        await withPullRequest(
          run,
          plansIn(last).map(({ path }) => path),
          async () => ({ kind: 'published', done: true }),
        );
        const status = run.state.summary.pullRequest?.status;
        return { kind: 'published', done: status === 'created' || status === 'updated' };
      },
    },
  );
}

/** The body that the pull request of a run's plans would have now. Null unless they are phases or a task list. It uses no network. */
export async function bodyFor(
  run: RecordedRun,
  location: Location,
  trees: RecordedRun['tree'][],
  limit: number,
): Promise<string | null> {
  const own = plansOf(run);
  if (own.length === 0) return null;
  const journals = journalsOf(run.tree, trees);
  const [{ root, entries }] = journals;
  const repo = location.repo && (await openRepo(root));
  const { head = null, branch = null } = repo ? await readHead(repo) : {};
  const remote = repo && branch && (await findRemote(repo, branch));
  const facts = await gatherFacts({
    repo: head ? repo : null,
    journals,
    app: relativePath(location.treeRoot, location.project.appRoot),
    plans: unique([...plansOn(entries, branch), ...own.map(({ path }) => relativePath(root, path))]),
    ...(repo && remote && { base: await knownDefault(repo, remote, branch), web: (await hostedAt(repo, remote)).web }),
  });
  return planBody(facts, limit);
}

function plansOf({ started, entries }: RecordedRun): PlanRef[] {
  if (started.workflow !== 'phase' && started.workflow !== 'queue') return [];
  return entries.flatMap((entry) => (entry.type === 'plan.scheduled' ? entry.schedule.plan : []));
}
