import { join } from 'node:path';
import type { Repo } from '../../git/repo.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import type { Proof } from '../../model/proof.ts';
import type { CheckResult, Finding } from '../../model/records.ts';
import { readIfExists } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import { unique } from '../../system/text.ts';
import { writtenTests } from '../checks/changed-tests.ts';
import { applyWaivers, finding, stopsReview } from '../findings.ts';
import { type GateInput, NoWorkspace } from '../gate.ts';
import type { Ownership } from '../ownership.ts';
import { kindOf } from './files.ts';
import { testCommand } from './test-command.ts';
import { type Outcome, type Trial, tryOnOldSource } from './trial.ts';
import { sortChanges, type UnitChange, withOldSource } from './unit-change.ts';

/** The work, once its checks have run. */
interface CheckedWork {
  snapshot: { tree: string };
  changes: Change[];
  checks: CheckResult[];
  findings: Finding[];
}

/** Adds a proof for each unit that changed both source and tests, and a flag where its tests pass on the old source too. */
export async function withProof<T extends CheckedWork>(
  input: GateInput,
  work: T,
  ownership: Ownership,
): Promise<T & { proof?: Proof[] }> {
  if (work.findings.some(stopsReview)) return work;
  const { repo } = input.tree;
  const inApp = (path: string): string => ownership.inApp(path);
  const proof: Proof[] = [];
  const flags: Finding[] = [];
  for (const unit of ownership.everyone) {
    const changes = work.changes.filter(({ path }) => ownership.charged(path).includes(unit));
    if (!repo) {
      const kinds = changes.map(({ path }) => kindOf(inApp(path)));
      const why = 'outside git there is no copy of the old source';
      if (kinds.includes('source') && kinds.includes('test')) proof.push({ unit, outcome: 'unknown', why });
      continue;
    }
    const change = await sortChanges(repo, changes, inApp);
    if (!change) continue;
    const result = proofOf(unit, await tryChecks(input, repo, work, unit, change));
    // In a wave, a file that is in no Module cell and that no agent was seen to write may be another unit's.
    const isOwn = ({ path }: Change): boolean => ownership.changedBy(unit, [path]);
    if (result.outcome !== 'proved' && !(change.tests.some(isOwn) && change.undone.some(isOwn))) continue;
    proof.push(result);
    if (result.outcome === 'unproved') flags.push(unprovedFlag(unit, change.tests.filter(isOwn)));
  }
  return proof.length === 0
    ? work
    : { ...work, proof, findings: [...work.findings, ...applyWaivers(flags, input.waived)] };
}

async function tryChecks(
  input: GateInput,
  repo: Repo,
  work: CheckedWork,
  unit: string,
  change: UnitChange,
): Promise<Outcome[]> {
  const trees = {
    'old-source': await withOldSource(repo, work.snapshot.tree, change, input.checks.context.dir),
    base: input.base().tree,
    work: work.snapshot.tree,
  };
  const written = await writtenTests(repo, work.changes);
  const shared: Pick<Trial, 'input' | 'files' | 'written' | 'absent' | 'run'> = {
    input,
    files: change.tests,
    written: written.filter(({ side }) => change.tests.some(({ path }) => path === side.path)),
    absent: change.undone.flatMap(({ path, before }) => (before ? [] : path)),
    run: (on, command) => input.checks.runInSpareWorkspace({ unit, on, tree: trees[on], command }),
  };
  const scripts = scriptsIn(input.project.appRoot);
  const othersOnly = checksOfOthers(input, unit);
  const outcomes: Outcome[] = [];
  try {
    for (const check of work.checks.filter(({ ok, command }) => ok && !othersOnly.includes(command))) {
      const command = testCommand(check.command, scripts, check.tests !== undefined);
      if (command) outcomes.push(await tryOnOldSource({ ...shared, ...command, check }));
    }
  } catch (error) {
    if (!(error instanceof NoWorkspace)) throw error;
    outcomes.push({ kind: 'unknown', why: `no workspace could be prepared: ${error.message}` });
  }
  return outcomes;
}

/** The commands that only other units of the wave name. */
function checksOfOthers({ work, checks }: GateInput, id: string): string[] {
  const own = work.find(({ unit }) => unit.id === id)?.unit.checks.map(({ command }) => command) ?? [];
  const kept = own.length > 0 ? own : checks.ofProject();
  return work.flatMap(({ unit }) => unit.checks.map(({ command }) => command)).filter((one) => !kept.includes(one));
}

function scriptsIn(appRoot: string): Record<string, string> {
  const manifest = parseJson(readIfExists(join(appRoot, 'package.json'))?.toString() ?? '');
  const scripts = Object.entries((manifest as { scripts?: object } | undefined)?.scripts ?? {});
  return Object.fromEntries(scripts.filter(([, body]) => typeof body === 'string'));
}

function proofOf(unit: string, outcomes: Outcome[]): Proof {
  const named = outcomes.filter((outcome) => outcome.kind === 'tests');
  const tests = unique(named.flatMap((outcome) => outcome.tests));
  const notLoaded = unique(named.flatMap((outcome) => outcome.notLoaded));
  const commands = outcomes.flatMap((outcome) => (outcome.kind === 'command' ? outcome.command : []));
  if (tests.length + commands.length > 0) return { unit, outcome: 'proved', tests, notLoaded, commands };
  const why = outcomes.find((outcome) => outcome.kind === 'unknown')?.why;
  if (!why && outcomes.some(({ kind }) => kind === 'passed')) return { unit, outcome: 'unproved' };
  return { unit, outcome: 'unknown', why: why ?? 'no passing check is known to run the changed tests' };
}

function unprovedFlag(unit: string, tests: Change[]): Finding {
  const file = tests[0]?.path;
  return finding(unit, {
    check: 'integrity',
    kind: 'tests-prove-nothing',
    blocking: true,
    flag: 'suspect',
    units: [unit],
    file,
    message: `the added and changed tests also pass on the source as it was, so none of them tests this change — ${file}`,
    detail: 'Unless the change is a refactoring that keeps behaviour as it is, it needs a test that fails without it.',
  });
}
