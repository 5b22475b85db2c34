import { ACCEPTANCE, ALL_STEPS } from '../../plans/steps/step-plan.ts';
import { oneLine } from '../../system/text.ts';

export function phaseName(id: string): string {
  if (id === ACCEPTANCE) return 'Acceptance';
  return id === ALL_STEPS ? 'The plan' : `Phase ${oneLine(id, 100)}`;
}
