import type { Parsed } from '../../agents/blocks/block.ts';
import { planInAnswer } from '../../agents/blocks/plan.ts';
import { type Goal, mendPlanPrompt, type PlanFindings, planPrompt } from '../../agents/prompts/plan.ts';
import { compose } from '../../agents/prompts/skills.ts';
import { prepareAgents, type Request, type Run, refuseIfOpen, request } from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { UnitJson } from '../../model/unit.ts';
import { projectChecks } from '../../project/checks.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import type { PhaseOptions } from '../../workflows/phase/options.ts';
import { schedulePhases } from '../../workflows/phase/schedule.ts';
import { select } from '../../workflows/phase/selection.ts';
import { type Draft, draftFiles, lintDraft, nameDraft, openDraft } from './draft.ts';
import { keepMemo, readMemo } from './memo.ts';
import { watchOtherChanges } from './other-changes.ts';

const ROUNDS = 3;

export interface DraftOptions {
  goal: Goal;
  /** The options of the run that would build the draft. */
  phase: PhaseOptions;
  buildCommand(phase: number): string;
}

/** Has the planner draft the next phase file, and mend what `check` finds in it. */
export async function runDraft(run: Run, options: DraftOptions): Promise<Ending> {
  refuseIfOpen(run);
  await prepareAgents(run, ['plan']);
  const { project, store } = run;
  const memo = readMemo(store);
  const draft = openDraft(project, options.goal, memo);
  const { phase, key } = draft;
  const otherChanges = await watchOtherChanges(run, () => draftFiles(draft), memo?.unreported);
  keepMemo(store, { key, phase, unreported: otherChanges.tree });

  const ask = planner(run, draft);
  let findings = lintDraft(draft);
  let rounds = 0;
  let failed: Ending | null = null;
  try {
    do {
      failed = await ask(findings);
      rounds++;
      await otherChanges.endGuards();
      findings = lintDraft(draft);
    } while (!failed && rounds < ROUNDS && findings.errors.length + findings.warnings.length > 0);
  } finally {
    await otherChanges.settle();
    keepMemo(store, { key, phase });
  }
  if (failed) return failed;

  const reads = findings.errors.length === 0;
  if (reads) {
    nameDraft(draft);
    // Warnings name the file.
    findings = lintDraft(draft);
    keepMemo(store, null);
  }
  const [scheduled] = reads
    ? schedulePhases(project, select(project.workspaceRoot, [String(phase)]), options.phase)
    : [];
  return {
    kind: 'drafted',
    phase,
    path: draftFiles(draft)[0] ?? draft.path,
    rounds,
    ...findings,
    schedule: scheduled?.schedule ?? null,
    changed: otherChanges.found,
    build: options.buildCommand(phase),
  };
}

/** Each call of the function that it returns is one round, and gives an ending if the agent failed. */
function planner(run: Run, draft: Draft): (findings: PlanFindings) => Promise<Ending | null> {
  const { project, skills } = run;
  const { phase, goal, earlier } = draft;
  const unit = unitOf(draft);
  const file = (): string => draftFiles(draft)[0] ?? draft.path;
  let thread: Omit<NonNullable<Request<null>['followUp']>, 'prompt'> | undefined;
  let round = 0;
  let attempt = 1;

  return async (findings) => {
    const [path, before] = [file(), readIfExists(file())];
    round++;
    const [problem, ...others] = [...findings.errors, ...findings.warnings];
    if (problem) run.emit({ type: 'notice', notice: { kind: 'draft-mending', problem, more: others.length, round } });
    const parse = (answer: string): Parsed<null> => {
      const now = readIfExists(file());
      const wroteNone = !now || before?.equals(now);
      const isEcho = answer.includes(compose(skills, 'plan', []).trim());
      const given = wroteNone && !isEcho ? planInAnswer(answer) : null;
      if (given) writeAtomic(file(), given);
      if (given || now) return { ok: true, value: null };
      return { ok: false, problem: `there is no phase file at ${path}, and none in the answer` };
    };
    const { appRoot, conventionFiles } = project;
    const checks = projectChecks(project).map(({ command }) => command);
    const brief = { goal, phase, earlier, appRoot, conventionFiles, checks, notes: run.settings.notes };
    const details = { phase, path, description: goal.description, from: goal.source?.path ?? null, round, findings };
    const reply = await request(run, {
      role: 'plan',
      key: `round ${round}`,
      units: [unit],
      prompt: () => planPrompt(skills, { ...brief, path: file(), begun: draftFiles(draft).length > 0 }, findings),
      followUp: thread && { ...thread, prompt: mendPlanPrompt(skills, path, findings) },
      attempt,
      extras: { details, mayBeSilent: true },
      parse,
    });
    if (!reply.ok)
      return {
        kind: 'agent-failed',
        role: 'plan',
        units: [unit.id],
        agent: run.agentsFor('plan')[0].adapter.name,
        failure: reply.failure,
      };
    attempt += reply.calls;
    thread = reply.conversation && { agent: reply.agent, conversation: reply.conversation };
    return null;
  };
}

function unitOf({ phase, goal }: Draft): UnitJson {
  const title = oneLine(goal.description);
  return { id: `Phase ${phase}`, title, state: 'open', ui: false, dependsOn: [], tasks: [], criteria: [], checks: [] };
}
