import { type Tally, tally, tallyByRole, tallyByUnit } from '../usage.ts';
import type { Spending, Story, UnitStory } from './types.ts';

/** A live page is drawn twice a second, and a call begins or ends far less often. */
export function spendingOf(story: Story): Spending {
  story.spending ??= { total: tally(story.summary.calls), roles: tallyByRole(story.summary.calls) };
  return story.spending;
}

/** A unit's share of its calls. Undefined when it has had none. */
export function usedBy({ id, calls }: UnitStory): Tally | undefined {
  return new Map(tallyByUnit(calls)).get(id);
}
