import type { Role } from '../../model/records.ts';
import { compose, render, type Skills } from './skills.ts';
import { clip, inline } from './template.ts';

const PREVIOUS_ANSWER_LENGTH = 4000;

/** Asks for the result block alone. An agent that cannot continue a conversation also needs what was said in it. */
export function blockOnlyPrompt(
  skills: Skills,
  role: Role,
  { problem, fullPrompt = '', previousAnswer = '' }: { problem: string; fullPrompt?: string; previousAnswer?: string },
): string {
  const reminder = compose(skills, role, []);
  const request = render(skills, 'shared/block-only.md', {
    problem: inline(problem),
    fresh: fullPrompt !== '',
    previousAnswer: clip(previousAnswer, PREVIOUS_ANSWER_LENGTH),
  });
  return compose(skills, role, [
    fullPrompt.endsWith(reminder) ? fullPrompt.slice(0, -reminder.length) : fullPrompt,
    request,
  ]);
}

/** For a conversation that was cut off, as by a usage limit. */
export function continuePrompt(skills: Skills, role: Role): string {
  return compose(skills, role, [render(skills, 'shared/continue.md')]);
}
