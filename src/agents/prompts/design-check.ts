import { compose, instructions, render, type Skills } from './skills.ts';
import { inline } from './template.ts';

export interface DesignBrief {
  folder: string;
  /** The lines of DESIGN.md that say where the design is published. */
  published: string[];
  notes: string[];
  answers: { question: string; answer: string }[];
}

export function designCheckPrompt(skills: Skills, brief: DesignBrief): string {
  const assignment = render(skills, 'design-check/brief.md', {
    folder: inline(brief.folder),
    published: brief.published.join('\n'),
    notes: brief.notes.map((note) => ({ note: inline(note) })),
    answers: brief.answers.map(({ question, answer }) => ({ question: inline(question), answer: inline(answer) })),
  });
  return compose(skills, 'design-check', [instructions(skills, 'design-check'), assignment]);
}
