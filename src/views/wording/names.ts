import type { PlanRef } from '../../model/plan-reports.ts';
import type { GateName, GateResult, Role } from '../../model/records.ts';
import { ACCEPTANCE, ALL_STEPS } from '../../plans/steps/step-plan.ts';
import { oneLine } from '../../system/text.ts';
import { count } from '../format.ts';
import { withoutMarkup } from '../html/markdown.ts';

export const GATE_NAMES: Record<GateName, string> = {
  verify: 'Verify',
  wave_test: 'Wave test',
  merge: 'Merge',
  commit: 'Commit',
  evaluate: 'Evaluate',
};

export const ROLE_NAMES: Record<Role, string> = {
  implement: 'implementer',
  review: 'reviewer',
  'wave-test': 'wave tester',
  'design-check': 'design checker',
  evaluate: 'evaluator',
  fix: 'fixer',
  'resolve-conflict': 'conflict resolver',
  plan: 'planner',
};

export function agentName(agent: string, model?: string): string {
  return `${oneLine(agent, 60)}${model ? `, ${oneLine(model, 60)}` : ''}`;
}

export function planName({ phase, title }: Pick<PlanRef, 'phase' | 'title'>): string {
  const name = oneLine(withoutMarkup(title));
  if (phase === undefined || /^phase\s*\d/i.test(name)) return name;
  return name ? `Phase ${phase} — ${name}` : `Phase ${phase}`;
}

/** The name of a run's one plan, or the numbers of its several phases. */
export function plansName(plans: PlanRef[]): string {
  const phases = plans.flatMap(({ phase }) => phase ?? []);
  const last = plans.at(-1);
  if (phases.length > 1) return `Phases ${phases.slice(0, -1).join(', ')} and ${phases.at(-1)}`;
  return last ? planName(last) : '';
}

export function unitName(plan: PlanRef | undefined, id: string, title = ''): string {
  if (plan?.format === 'steps') return phaseName(id);
  const name = plan && plan.phase === undefined ? oneLine(id) : `Sprint ${oneLine(id)}`;
  return title ? `${name} — ${oneLine(withoutMarkup(title), 100)}` : name;
}

export function commitRange({ from, to }: { from: string | null; to: string }): string {
  return [...(from ? [from] : []), to].map((commit) => oneLine(commit).slice(0, 7)).join('..');
}

export function attemptText(attempt: number, max: number): string {
  return max ? `attempt ${attempt}/${max}` : `attempt ${attempt}`;
}

/** `2 URLs, 3 viewports`, for a wave test. */
export function coverage({ browser }: GateResult): string | undefined {
  return browser && `${count(browser.routes.length, 'URL')}, ${count(browser.viewports.length, 'viewport')}`;
}

export function phaseName(id: string): string {
  if (id === ACCEPTANCE) return 'Acceptance';
  return id === ALL_STEPS ? 'The plan' : `Phase ${oneLine(id, 100)}`;
}
