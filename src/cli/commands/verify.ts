import type { Project } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { verifyJson, verifyText } from '../../views/verify.ts';
import { type Selection, select, selectedUnits } from '../../workflows/phase/selection.ts';
import { isRecorded, type VerifyOptions, verifyAlone } from '../../workflows/verify/run.ts';
import type { SharedFlags } from '../flags.ts';
import { switches } from '../flags.ts';
import { session } from '../session.ts';
import { runPhases } from './phase.ts';

export function verify(targets: string[], given: SharedFlags & Partial<VerifyOptions>): Promise<number> {
  if (given.dryRun) return runPhases(targets, given);
  const flags = { ...given, unattended: true };
  const options = { base: flags.base, ...switches(flags, 'fix', 'sync', 'strict') };
  const selectionIn = (project: Project): Selection => {
    const [selection, ...more] = select(project.workspaceRoot, targets);
    if (selection && more.length === 0) return selection;
    throw new UserError('usage', {
      message: 'These sprints are of several phases.',
      hint: 'Verify one phase at a time.',
    });
  };
  return session(flags, {
    workflow: 'verify',
    preflight(project) {
      const selection = selectionIn(project);
      selectedUnits(selection, selection.source.read());
    },
    recorded: (state) => isRecorded(options, state),
    work: async (run) => verifyAlone(run, selectionIn(run.project), options),
    result: (summary) => (flags.json ? `${JSON.stringify(verifyJson(summary))}\n` : verifyText(summary)),
  });
}
