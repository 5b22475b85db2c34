import type { SteeringRequest } from '../../model/steering.ts';
import { oneLine } from '../../system/text.ts';
import { type Message, passage } from './passage.ts';

/** The run's line for a request that has reached it. */
export function requestPassage(request: SteeringRequest): Message {
  if (request.kind === 'note') return passage('plain', `• Your note on ${oneLine(request.unit)} has arrived`);
  if (request.kind === 'skip')
    return passage('warn', `! You skipped ${oneLine(request.unit)}: this run leaves it and its dependents out`);
  return passage('warn', `! You asked to stop${request.now ? ' now' : ': the work under way finishes first'}`);
}

export function stopAnswer(command: string, now: boolean): string {
  const run = `\`${oneLine(command, 200)}\``;
  if (now) return `✓ ${run} is being interrupted. The work so far is kept.`;
  return `✓ ${run} starts nothing new, and pauses once the work under way has landed.\nTo interrupt it instead: phase-run stop --now`;
}

export function noteAnswer(unit: string, stage: 'no-run' | 'ahead' | 'under-way'): string {
  const how = {
    'no-run': 'No run is building it now, so the note is kept for the next one that does.',
    ahead: "It has not begun, so the note will be in its implementer's prompt.",
    'under-way': 'Its implementer gets one more turn with the note, which uses no attempt.',
  };
  return `✓ Noted for ${oneLine(unit)}. ${how[stage]}`;
}

/** `begun` is what becomes of the work that it has begun, if any. */
export function skipAnswer(unit: string, begun?: 'parked' | 'left'): string {
  const work = { parked: ' Its work so far will be parked on a branch.', left: ' Its work so far stays in the tree.' };
  return `✓ This run leaves out ${oneLine(unit)} and what depends on it.${begun ? work[begun] : ''}`;
}
