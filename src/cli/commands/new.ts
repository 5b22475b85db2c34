import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Goal } from '../../agents/prompts/plan.ts';
import { runDraft } from '../../commands/draft/run.ts';
import { hasFlag } from '../../state/resume-command.ts';
import { decodeText } from '../../system/encoding.ts';
import { errorCode, errorMessage, UserError } from '../../system/errors.ts';
import { mask } from '../../system/mask.ts';
import { shellJoin } from '../../system/text.ts';
import { draftJson } from '../../views/start/draft.ts';
import type { SharedFlags } from '../flags.ts';
import { requireAgents } from '../role-agents.ts';
import { session } from '../session.ts';
import { optionsFrom, phaseArgv } from './phase.ts';

const MAX_SOURCE_BYTES = 2 * 2 ** 20;

export async function draftPhase(words: string[], flags: SharedFlags & { from?: string }): Promise<number> {
  const goal: Goal = {
    description: words.join(' ').trim(),
    source: flags.from === undefined ? undefined : readSource(flags.from),
  };
  if (!goal.description && !goal.source) {
    throw new UserError('usage', {
      message: 'Say what to build.',
      hint: 'For example: phase-run new "export invoices as CSV"\nOr name a document: phase-run new --from docs/idea.md',
    });
  }
  return session(flags, {
    workflow: 'draft',
    preflight: (project) => requireAgents(flags, project, [{ role: 'plan' }]),
    work: (run) =>
      runDraft(run, {
        goal,
        phase: optionsFrom(flags, run.project),
        buildCommand: (phase) => buildCommand(phase, flags),
      }),
    result: flags.json ? (summary) => `${mask(JSON.stringify(draftJson(summary)))}\n` : undefined,
  });
}

function readSource(name: string): Goal['source'] {
  const path = resolve(name);
  const refusal = (message: string): UserError =>
    new UserError('usage', {
      file: path,
      message,
      hint: 'Pass --from the path of a text file that says what to build.',
    });
  let bytes: Buffer | null;
  try {
    bytes = statSync(path).size > MAX_SOURCE_BYTES ? null : readFileSync(path);
  } catch (error) {
    throw refusal(
      errorCode(error) === 'ENOENT' ? 'There is no such file.' : `It cannot be read: ${errorMessage(error)}`,
    );
  }
  if (!bytes) throw refusal('This file is larger than 2 MB.');
  const text = decodeText(bytes).trim();
  if (!text || text.includes('\0')) throw refusal(text ? 'This is not a text file.' : 'This file is empty.');
  return { path, text };
}

function buildCommand(phase: number, flags: SharedFlags): string {
  const cwd = hasFlag(flags.argv ?? [], '-C') ? process.cwd() : undefined;
  return shellJoin(phaseArgv([String(phase)], { ...flags, cwd }));
}
