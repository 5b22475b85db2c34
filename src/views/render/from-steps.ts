import type { StepPlan } from '../../plans/steps/step-plan.ts';
import type { Outline, Section } from './outline.ts';

export function stepOutline(plan: StepPlan): Outline {
  const sections = plan.sections.map(
    (section): Section => (/^completion report$/i.test(section.heading) ? { ...section, role: 'report' } : section),
  );
  let named = 0;
  return {
    kind: 'Step plan',
    noun: 'step',
    title: plan.title,
    status: plan.status,
    facts: plan.frontMatter.filter(([key]) => key.toLowerCase() !== 'status'),
    before: [
      { heading: 'Objective', role: 'objective', text: plan.objective },
      { heading: 'Context', role: 'context', text: plan.context },
      { heading: 'Decisions', role: 'decisions', items: plan.decisions.map((text) => ({ text })) },
      { heading: 'Files', role: 'files', paths: plan.files },
    ],
    groups: plan.phases.map(({ name, intro, steps }) => ({
      label: name === null ? '' : `Phase ${++named}`,
      name: name ?? '',
      intro,
      cards: steps.map(({ n, done, text, why, verify }) => ({ n, state: done ? 'done' : 'open', text, why, verify })),
      rest: '',
    })),
    after: [
      { heading: 'Acceptance Criteria', role: 'criteria', items: plan.criteria },
      ...sections.filter((section) => section.role !== 'report'),
      ...sections.filter((section) => section.role === 'report'),
    ],
  };
}
