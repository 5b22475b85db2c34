import type { Ending } from '../../model/endings.ts';
import { oneLine } from '../../system/text.ts';
import { list } from '../format.ts';
import { agentHeadline } from '../wording/causes.ts';
import { GATE_NAMES } from '../wording/names.ts';
import { outcomeReason } from './words.ts';

const MAX_LENGTH = 200;

/** The progress file's `failure_reason`: one line that starts with the outcome's name. */
export function failureReason(ending: Ending): string {
  return oneLine(`${ending.kind === 'feature' ? ending.outcome : 'aborted'}: ${reason(ending)}`, MAX_LENGTH);
}

function reason(ending: Ending): string {
  switch (ending.kind) {
    case 'feature':
      return outcomeReason(ending);
    case 'agent-failed':
    case 'agent-paused':
      return agentHeadline(ending).replace(/^The/, 'the');
    case 'attempts-used': {
      const first = ending.failures[0]?.message;
      const gate = GATE_NAMES[ending.gate].toLowerCase();
      return `the ${gate} gate used up its attempts on ${list(ending.units)}${first ? `: ${first}` : ''}`;
    }
    case 'git-moved':
      return `git moved under the run (${ending.how}): ${ending.detail}`;
    case 'error':
    case 'sync-failed':
      return ending.problems[0]?.message ?? 'an error stopped the run';
    default:
      return `the run stopped (${ending.kind})`;
  }
}
