import type { Subject } from '../model/commits.ts';
import { readText } from '../system/encoding.ts';
import { inert } from '../system/github-text.ts';
import type { Project } from './project.ts';
import { subjectsFor } from './subject.ts';

/** The messages to try for one commit, in order. `body` is a paragraph between the subject and the trailer. */
export function commitMessages(project: Project, subject: Subject, body?: string): string[] {
  const words = (text: string): string => (project.inertMessages ? inert(text) : text);
  const { title, standard } = subject;
  const rest = [body && words(body), trailerOf(project)].filter(Boolean);
  const worded = { ...subject, title: words(title), standard: standard && words(standard) };
  return subjectsFor(project.config.commit?.subject, worded).map((line) => `${[line, ...rest].join('\n\n')}\n`);
}

/** The line that ends every commit message: `trailer` in the config, else a Co-Authored-By line in a convention file. */
export function trailerOf({ config, conventionFiles }: Project): string | null {
  if (config.trailer) return config.trailer.trim();
  for (const file of conventionFiles) {
    const line = /Co-Authored-By: *[^\s<>`][^\n<>`]*<[^\s<>@]+@[^\s<>]+>/i.exec(readText(file));
    if (line) return line[0];
  }
  return null;
}
