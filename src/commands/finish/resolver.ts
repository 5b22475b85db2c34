import { resolvePhasePrompt } from '../../agents/prompts/feature.ts';
import {
  abandonKeeping,
  coordinate,
  currentChecks,
  type JobSequence,
  jobSpec,
  mergeRules,
  oneAtATime,
  parseFixClaim,
  prepareAgents,
  type Run,
  recoverPlan,
  whyUnresolved,
} from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import { blankUnit, type Unit } from '../../model/unit.ts';
import { isManifest } from '../../plans/modules.ts';
import { checkoutJob } from '../../state/state.ts';
import { relativePath } from '../../system/files.ts';
import { shellQuote, unique } from '../../system/text.ts';
import { canRegenerate, regenerationsFor, reinstallsFor } from '../../workspace/install-commands.ts';
import { worktreeName } from '../../workspace/shared-store.ts';
import { idOf, labelOf } from '../../workspace/worktree-record.ts';
import { planSourceOf } from '../worktree/plan.ts';
import { type Resolving, readMemo } from './state.ts';
import { checksOf, type Finishing, mergeSubject } from './work.ts';

/** A resolver that `stopped` leaves the merge and its job open. */
export type ResolverResult =
  { kind: 'resolved' } | { kind: 'failed'; why: string } | { kind: 'stopped'; paused: boolean };

const UNIT = 'merge';
const PAUSED = 3;

/** Has an agent resolve the open merge, as a job in the worktree's journal. The job commits the merge if it passes. */
export async function runResolver(finish: Finishing, resolving: Resolving): Promise<ResolverResult> {
  let result: ResolverResult | undefined;
  const exitCode = await inWorktree(finish, (run) =>
    resolve(finish, run, resolving, (why) => {
      result = why === null ? { kind: 'resolved' } : { kind: 'failed', why };
    }),
  );
  return result ?? { kind: 'stopped', paused: exitCode === PAUSED };
}

/** Closes the job of a resolver that is not to go on. */
export async function closeResolverJob(finish: Finishing): Promise<void> {
  if (!checkoutJob(finish.state)) return;
  await inWorktree(finish, async (run) => {
    const job = checkoutJob(run.state);
    if (job) await abandonKeeping(run, job, planSourceOf(finish.record));
    return { kind: 'verified', status: 'FAIL', passed: false };
  });
}

function inWorktree(finish: Finishing, work: (run: Run) => Promise<Ending>): Promise<number> {
  return finish.startRun((run) => {
    // What the job's checks leave behind must not be committed afterwards.
    finish.state = run.state;
    return work(run);
  });
}

async function resolve(
  finish: Finishing,
  run: Run,
  { conflicts, left = conflicts }: Resolving,
  report: (why: string | null) => void,
): Promise<Ending> {
  const { phase, title, startedFrom: ref } = finish.record;
  const source = planSourceOf(finish.record);
  recoverPlan(run, source);
  await prepareAgents(run, ['resolve-conflict']);
  const plan = { ...source.read(), phase };
  const commands = (): string[] => unique([...installCommands(finish, run, left), ...currentChecks(run)]);
  const text = `Resolve the conflicts with ${ref}`;
  const unit: Unit = {
    ...blankUnit(),
    id: UNIT,
    title: `Merge ${ref}`,
    text,
    digest: UNIT,
    line: 1,
    tasks: [{ n: 1, text, status: 'open', modules: [], references: [], line: 1 }],
    checks: checksOf(commands(), plan).filter(({ optional }) => !optional),
  };
  const prompt = resolvePhasePrompt(run.skills, {
    ...run.project,
    subject: labelOf(idOf(finish.record)),
    title,
    plan: source.path,
    ref,
    conflicts: left,
    gates: unique(unit.checks.map(({ command }) => command)),
    notes: run.settings.notes,
  });
  async function* job(): JobSequence<Ending> {
    const subject = { ...mergeSubject(finish), id: worktreeName(idOf(finish.record)) };
    const { outcome } = yield jobSpec(run, source, plan, [unit], {
      ...mergeRules({ subjects: { [UNIT]: subject }, merge: { ref, conflicts } }),
      workflow: 'finish',
      resumes: checkoutJob(run.state)?.id,
      onFailure: { kind: 'stop' },
    });
    const why = whyUnresolved(outcome);
    report(why);
    return { kind: 'verified', status: why === null ? 'PASS' : 'FAIL', passed: why === null };
  }
  return coordinate(run, {
    ...oneAtATime(job()),
    settle: (_, failure) => (failure ? 'abandon' : 'record'),
    extensions: { assign: async () => ({ prompt, details: { conflicts: left }, parse: parseFixClaim }) },
  });
}

/** Nothing can be locked or installed while a manifest is in conflict, so those commands come first among the checks. */
function installCommands({ tree, record }: Finishing, { project }: Run, conflicts: string[]): string[] {
  if (!conflicts.some(isManifest)) return [];
  const { appRoot, config } = project;
  const { manifests = [] } = readMemo(tree.commonDir, idOf(record));
  return [
    ...regenerationsFor(tree.root, conflicts.filter(canRegenerate)),
    ...reinstallsFor({ root: tree.root, appRoot, config, isWorktree: true }, [...conflicts, ...manifests]),
  ]
    .filter(({ manual }) => !manual)
    .map(({ command, cwd }) =>
      cwd === appRoot ? command : `cd ${shellQuote(`./${relativePath(appRoot, cwd)}`)} && ${command}`,
    );
}
