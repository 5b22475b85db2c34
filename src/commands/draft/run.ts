import type { Goal } from '../../agents/prompts/plan.ts';
import type { Run } from '../../engine/index.ts';
import { prepareAgents, refuseIfOpen } from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { PhaseOptions } from '../../workflows/phase/options.ts';
import { schedulePhases } from '../../workflows/phase/schedule.ts';
import { select } from '../../workflows/phase/selection.ts';
import { draftFiles, lintDraft, openDraft } from './draft.ts';
import { keepMemo, readMemo } from './memo.ts';
import { watchOtherChanges } from './other-changes.ts';
import { planner } from './planner.ts';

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
  prepareAgents(run, ['plan']);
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
  if (reads) keepMemo(store, null);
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
