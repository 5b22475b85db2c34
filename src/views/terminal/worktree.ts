import type { Findings } from '../../commands/worktree/findings.ts';
import type { SetupStep } from '../../commands/worktree/prepare.ts';
import type { Problem } from '../../model/problem.ts';
import { oneLine } from '../../system/text.ts';
import type { WorktreeId } from '../../workspace/shared-store.ts';
import type { WorktreeRecord } from '../../workspace/worktree-record.ts';
import { problemText } from '../problems.ts';
import { setupWarnings, stepText, submoduleWarning, withheldWarning } from '../wording/worktree.ts';

/** Shows the steps of a set-up. They go to stderr, as the run's own output may be JSON. */
export function showSetup(record: WorktreeRecord, step: SetupStep): void {
  if (step.kind === 'withheld') showWarning(withheldWarning(step.files));
  else if (step.kind === 'submodule-failed') showWarning(submoduleWarning(step.path, step.said));
  else process.stderr.write(`• ${oneLine(stepText(record, step), 4096)}\n`);
}

export function showFindings(findings: Findings, id: WorktreeId): void {
  setupWarnings(findings, id).forEach(showWarning);
}

export async function askToMake(): Promise<boolean> {
  const { confirm } = await import('@clack/prompts');
  return (
    (await confirm({ message: 'Make the worktree all the same?', initialValue: false, output: process.stderr })) ===
    true
  );
}

function showWarning(problem: Problem): void {
  process.stderr.write(`${problemText(problem, 'warning', process.cwd())}\n`);
}
