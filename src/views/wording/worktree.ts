import type { Problem } from '../../system/errors.ts';
import { list } from '../format.ts';

interface SetupFindings {
  dirty: string[];
  pickups: { file: string; tool: string; line: string }[];
  sharedDatabase: string[];
}

export function setupWarnings({ dirty, pickups, sharedDatabase }: SetupFindings, phase: number): Problem[] {
  const uncommitted = {
    message: `Phase ${phase} will not see the uncommitted work in the main checkout: ${list(dirty)}`,
    hint: 'Commit it first if the phase needs it.',
  };
  return [
    ...(dirty.length > 0 ? [uncommitted] : []),
    ...pickups.map(({ file, tool, line }) => ({
      file,
      message: `In the main checkout, ${tool} would pick up the worktree's files too.`,
      hint: `Add to its config: ${line}`,
    })),
    ...sharedDatabase.map((path) => ({
      message: `Phase ${phase} and the worktree ${path} both involve migrations or a schema, and they share a database.`,
      hint: 'Give one of them a database of its own in its .env, or run them one after the other.',
    })),
  ];
}

export function withheldWarning(files: string[]): Problem {
  return {
    message: `Not copied, because git would not ignore them in the worktree: ${list(files)}`,
    hint: "Add them to the worktree's .gitignore, then run the same command again.",
  };
}
