import type { Entry } from '../../model/events.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { duration } from '../format.ts';
import { tally } from '../usage.ts';
import { FAILURE_WORDS } from './causes.ts';
import { agentName } from './names.ts';
import { type Message, passage } from './passage.ts';
import { costText } from './usage.ts';

/** The line for an entry of `finish --resolve`: null for none, and undefined where it reads as in any other run. */
export function resolverStep(entry: Entry, { calls }: RunSummary): Message | null | undefined {
  switch (entry.type) {
    case 'wave.opened':
      return passage('heading', 'Resolving the conflicts');
    case 'wave.resumed':
      return passage('heading', 'Resolving the conflicts (resumed)');
    case 'call.started':
      return passage('quiet', `… The conflict resolver is at work (${agentName(entry.agent, entry.model)})`);
    case 'unit.implemented': {
      const used = tally(calls);
      const facts = used.calls > 0 ? ` (${duration(used.ms)}, ${costText(used.costUsd)})` : '';
      return passage('plain', `• The conflict resolver has answered${facts}`);
    }
    case 'unit.failed':
      if (entry.failure.kind === 'interrupted') return null;
      return passage('bad', `✗ The conflict resolver ${FAILURE_WORDS[entry.failure.kind]}`);
    default:
      return undefined;
  }
}
