import { join } from 'node:path';
import type { Unit } from '../model/unit.ts';
import { decodeBytes } from '../system/encoding.ts';
import { readIfExists } from '../system/files.ts';
import { oneLine, unique } from '../system/text.ts';
import { keywords, unitKeywords } from './design-words.ts';
import type { Project } from './project.ts';

const MAX_HEADINGS = 8;
const FENCED = /^ {0,3}(```|~~~)[\s\S]*?^ {0,3}\1/gm;
const PUBLISHED = /^[\s>*_+-]*(?:Design system artifact|Design canvas)[*_]*:[*_]*[ \t]*[^\s*_].*$/gim;

export function designFolder({ workspaceRoot }: Project): string {
  return join(workspaceRoot, 'docs', 'design');
}

/** The design system's file, and those of its headings that share a word with the unit's tasks. */
export function designSections(project: Project, unit: Unit): { path: string; headings: string[] } | null {
  const path = join(designFolder(project), 'design-system.md');
  const text = prose(path);
  if (text === null) return null;
  const wanted = unitKeywords(unit);
  for (const word of ['design', 'system']) wanted.delete(word);
  const headings = [...text.matchAll(/^ {0,3}#{1,6}[ \t]+(.+)$/gm)]
    .map(([, heading = '']) => oneLine(heading.replace(/\s#+\s*$/, ''), 60))
    .filter((heading) => [...keywords(heading)].some((word) => wanted.has(word)));
  return { path, headings: unique(headings).slice(0, MAX_HEADINGS) };
}

/** The lines of DESIGN.md that say where the design is published. */
export function publishedDesign(project: Project): string[] {
  return (prose(join(designFolder(project), 'DESIGN.md'))?.match(PUBLISHED) ?? []).map((line) => oneLine(line, 500));
}

function prose(path: string): string | null {
  const bytes = readIfExists(path);
  return bytes && decodeBytes(bytes).replace(FENCED, '');
}
