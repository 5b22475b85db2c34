import type { Answers, Question } from '../../model/endings.ts';
import { oneLine } from '../../system/text.ts';
import { pausePoint } from '../feature/words.ts';
import { count, list, quoted } from '../format.ts';
import { approvalLines } from './approval.ts';
import { agentHeadline, agentLines, blockedLines, escalationLines, failedCheckLines } from './causes.ts';
import { conflictLines } from './design.ts';
import { GATE_NAMES, phaseName, planName } from './names.ts';

export interface Choice {
  value: Answers[Question['kind']] | 'stop';
  label: string;
}

/** A question in words: what to know, what is asked, and the answers. The first answer is the default. With none, it is typed. */
export interface Prompt {
  context: string[];
  message: string;
  choices: Choice[];
  /** What an empty typed answer means, where that is not `stop`. */
  empty?: Choice['value'];
}

const STOP: Choice = { value: 'stop', label: 'Stop here' };

/** `diff` is the text of an approval's patch file. */
export function promptFor(question: Question, root: string, diff: string | null = null): Prompt {
  switch (question.kind) {
    case 'red-baseline':
      return {
        context: failedCheckLines(question.checks, root),
        message: 'The checks fail before any work has begun, which may use up every attempt. Start anyway?',
        choices: [STOP, { value: 'go', label: 'Start anyway' }],
      };
    case 'escalation':
      return {
        context: escalationLines(question, [], root),
        message: `${GATE_NAMES[question.gate]} has used up its attempts on ${list(question.units)}. What now?`,
        choices: [
          { value: 'stop', label: 'Stop, and leave the work in place' },
          { value: 'retry', label: 'Keep trying, with a fresh count of attempts' },
          ...question.failures.map(
            ({ id, message }): Choice => ({
              value: `waive:${id}`,
              label: `Waive ${oneLine(id)}: ${oneLine(message, 80)}`,
            }),
          ),
          { value: 'skip-gate', label: 'Skip this gate (the report will say so)' },
        ],
      };
    case 'tick-unverified':
      return {
        context: [],
        message: `${list(question.units)} did not pass ${GATE_NAMES[question.gate].toLowerCase()}. Tick the tasks all the same?`,
        choices: [
          { value: 'stop', label: 'No, stop here' },
          { value: 'go', label: 'Yes, tick them unverified' },
        ],
      };
    case 'blocked':
      return {
        context: blockedLines(question.tasks),
        message: `${count(question.tasks.length, 'task')} BLOCKED. What now?`,
        choices: [
          STOP,
          { value: 'rerun', label: 'Run the sprint again: the cause is gone' },
          { value: 'defer', label: 'Mark as DEFERRED and go on' },
          { value: 'cut', label: 'Mark as CUT and go on' },
          { value: 'manual', label: 'Mark as MANUAL, for me to do, and go on' },
        ],
      };
    case 'agent-failed': {
      const skip: Choice[] = question.role === 'implement' ? [{ value: 'skip', label: 'Skip this sprint' }] : [];
      return {
        context: agentLines(question),
        message: `${agentHeadline(question)}. What now?`,
        choices: [STOP, { value: 'retry', label: 'Try it again' }, ...skip],
      };
    }
    case 'plan-edited':
      return {
        context: ['Read it before an agent builds it: the edit may not be yours.'],
        message: `The plan text of ${list(question.units)} was added or changed during an agent's call. Build it as it is now?`,
        choices: [STOP, { value: 'go', label: 'Yes, go on' }],
      };
    case 'no-browser':
      return {
        context: quoted(question.problem.hint ?? ''),
        message: `${oneLine(question.problem.message, 500)} What now?`,
        choices: [
          STOP,
          { value: 'retry', label: 'Look again: I have installed one' },
          { value: 'skip', label: 'Go on without the wave test (the report will say so)' },
        ],
      };
    case 'design-question':
      return {
        context: quoted(question.question),
        message: 'Your answer to the design check (leave it empty to stop):',
        choices: [],
      };
    case 'design-moved':
      return {
        context: conflictLines(question.conflicts),
        message: 'The design has changed since the plan was written. What now?',
        choices: [
          { value: 'stop', label: 'Stop, so that I can update the plan' },
          { value: 'go', label: 'Build as planned' },
        ],
      };
    case 'approval': {
      const { commits = true, canPark = true } = question;
      const accept: Choice[] = question.failure
        ? []
        : [{ value: 'accept', label: commits ? 'Accept it, and commit' : 'Accept it' }];
      const park: Choice[] = canPark ? [{ value: 'park', label: 'Park it on a branch, and go on' }] : [];
      return {
        context: approvalLines(question, diff, root),
        message: `${oneLine(question.unit)} — ${oneLine(question.title, 100)}: what now?`,
        choices: [
          ...accept,
          { value: 'send-back', label: 'Send it back with a note' },
          ...park,
          { value: 'stop', label: 'Stop, and leave the work in place' },
        ],
      };
    }
    case 'approval-note':
      return {
        context: [],
        message: `What should change in ${oneLine(question.unit)}? With no note, you are asked again:`,
        choices: [],
      };
    case 'pause':
      return {
        context: [],
        message: `Paused before ${pausePoint(question.before)}. Enter goes on, Escape stops; or type an instruction for the next agent:`,
        choices: [],
        empty: 'go',
      };
    case 'boundary': {
      const same: Choice[] = question.canContinue ? [{ value: 'same', label: 'Go on in the same conversation' }] : [];
      return {
        context: [],
        message: `${phaseName(question.after)} is done. Next is ${phaseName(question.next)}.`,
        choices: [{ value: 'fresh', label: 'Go on in a fresh conversation' }, ...same, STOP],
      };
    }
    case 'next-phase':
      return {
        context: [],
        message: `Start ${planName(question)}?`,
        choices: [
          { value: 'stop', label: 'Not now' },
          { value: 'go', label: 'Yes, start it' },
        ],
      };
  }
}
