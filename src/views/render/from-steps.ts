import { markdownOf } from '../../plans/steps/outline.ts';
import { paragraphs, type StepFile, sectionsOf } from '../../plans/steps/read.ts';
import type { Outline, Section } from './outline.ts';

export function stepOutline(file: StepFile): Outline {
  const plan = file.model;
  // The model has the paths alone, without what the plan says about each.
  const files = sectionsOf(file, 'files').map(({ blocks }) => markdownOf(file.document.text, blocks));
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
      { heading: 'Files', role: 'files', text: withPathsAsCode(paragraphs(files), plan.files) },
    ],
    groups: plan.phases.map(({ name, intro, steps }) => ({
      label: name === null ? '' : `Phase ${++named}`,
      name: name ?? '',
      intro,
      cards: steps.map(({ n, done, dropped, text, why, verify }) => ({
        n,
        state: done ? 'done' : (dropped ?? 'open'),
        text,
        why,
        verify,
      })),
      rest: '',
    })),
    after: [
      { heading: 'Acceptance Criteria', role: 'criteria', items: plan.criteria },
      ...sections.filter((section) => section.role !== 'report'),
      ...sections.filter((section) => section.role === 'report'),
    ],
  };
}

/** Read as markdown, `__init__.py` would lose its underscores. */
function withPathsAsCode(text: string, paths: string[]): string {
  const known = new Set(paths);
  return text.replace(/^([ \t]*[-*+] +)([^\s`]+?)(?=[:,]?(?:\s|$))/gm, (whole, bullet: string, path: string) =>
    known.has(path) ? `${bullet}\`${path}\`` : whole,
  );
}
