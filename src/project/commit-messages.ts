import type { Subject } from '../model/commits.ts';
import type { Project } from './project.ts';
import { subjectsFor } from './subject.ts';
import { trailerOf } from './trailer.ts';

/** The messages to try for one commit, in order. `body` is a paragraph between the subject and the trailer. */
export function commitMessages(project: Project, subject: Subject, body?: string): string[] {
  const rest = [body, trailerOf(project)].filter(Boolean);
  return subjectsFor(project.config.commit?.subject, subject).map((line) => `${[line, ...rest].join('\n\n')}\n`);
}
