export type Tone = 'plain' | 'quiet' | 'heading' | 'good' | 'warn' | 'bad';

/** A headline in a tone, and the lines that belong under it. How it is drawn is up to the view. */
export interface Message {
  tone: Tone;
  head: string;
  body: string[];
  /** It tells of time and cost, so a view with tables of its own leaves it out. */
  isUsage?: boolean;
  /** Set on the passage that says what to do next. */
  step?: NextStep;
}

/** What to do next. `lead` introduces the command, or is the whole advice when there is none. */
export interface NextStep {
  lead: string;
  command: string | null;
}

export function stepMessage(step: NextStep): Message {
  return { ...passage('heading', step.lead, step.command ? [step.command] : []), step };
}

export function passage(tone: Tone, head: string, body: string[] = []): Message {
  return { tone, head, body };
}

/** A heading over its lines, or nothing when there are none. */
export function section(tone: Tone, head: string, body: string[]): Message[] {
  return body.length ? [passage(tone, head, body)] : [];
}
