import { constants } from 'node:os';
import { Halt } from '../engine/index.ts';
import { TooManyFiles } from '../git/snapshots/work-tree.ts';
import { type Ending, isPause } from '../model/endings.ts';
import type { Problem } from '../model/problem.ts';
import { errorCode, errorMessage, UserError } from '../system/errors.ts';
import { InstallFailed } from '../workspace/pool/dependencies.ts';

/** How a run ends when `error` is thrown. */
export function endingOf(error: unknown): Ending {
  if (error instanceof Halt) return error.ending;
  if (error instanceof InstallFailed) return { kind: 'install-failed', ...error.failure };
  if (error instanceof TooManyFiles) return { kind: 'too-many-files', folder: error.folder, count: error.count };
  const known = asUserError(error);
  return { kind: 'error', error: known?.kind ?? 'internal', problems: known?.problems ?? [internalProblem(error)] };
}

/** `worked` is whether an agent was called. Exit code 2 means that none was. */
export function exitCodeOf(ending: Ending, worked: boolean): number {
  if (isPause(ending)) return 3;
  switch (ending.kind) {
    case 'done':
    case 'nothing-open':
    case 'abandoned':
    case 'undone':
    case 'max-reached':
    case 'groups-built':
    case 'checkpoint':
      return 0;
    case 'published':
      return ending.done ? 0 : 1;
    case 'drafted':
      return ending.errors.length > 0 ? 1 : 0;
    case 'finalized':
      return ending.completed ? 0 : 1;
    case 'feature':
      return ending.outcome === 'success' ? 0 : ending.outcome === 'manual-pending' ? 3 : 1;
    case 'stopped':
      return ending.anyParked ? 1 : 0;
    case 'verified':
      return ending.passed ? 0 : 1;
    case 'red-baseline':
    case 'attempts-used':
    case 'agent-failed':
    case 'skipped':
    case 'sync-failed':
    case 'git-moved':
    case 'undo-refused':
    case 'park-failed':
    case 'parked':
    case 'tests-red':
      return 1;
    case 'signal':
      return 128 + constants.signals[ending.signal];
    case 'error':
      return worked || ending.error === 'internal' ? 1 : new UserError(ending.error, ending.problems).exitCode;
  }
}

export function asUserError(error: unknown): UserError | null {
  if (error instanceof UserError) return error;
  const code = errorCode(error) ?? '';
  const full = code === 'ENOSPC' || code === 'EDQUOT';
  if (!full && !['EFBIG', 'EROFS', 'EACCES', 'EPERM'].includes(code)) return null;
  return new UserError('disk', {
    message: `${full ? 'The disk is full' : 'A file cannot be read or written'}: ${errorMessage(error)}`,
    hint: `${full ? 'Free some space' : 'Fix that'}, then run the same command again. The plan is not damaged.`,
  });
}

export function internalProblem(error: unknown): Problem {
  return {
    message: `phase-run failed unexpectedly: ${errorMessage(error)}`,
    hint: `Please report it, with this:\n${error instanceof Error ? error.stack : ''}`,
  };
}
