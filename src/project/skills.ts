import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Unit } from '../model/unit.ts';
import { readText } from '../system/encoding.ts';
import { unique } from '../system/text.ts';
import { keywords, unitKeywords } from './design-words.ts';
import { namesIn } from './folders.ts';
import type { InstalledSkill, Project, Roots } from './project.ts';

const MAX_MATCHES = 3;
const TESTING_NAME = /(?:^|[\W_])(?:tests?|testing|tester|qa|e2e|playwright|cypress)(?:$|[\W_])/i;
const TESTING_PURPOSE = /^(?:\S+\s+){0,3}?(?:tests?|testing|qa)\b.*\b(?:browser|web|ui|end-to-end|e2e)\b/i;

/** The installed skills for a unit, as absolute paths: those that are named, and a few clear matches. */
export function routeSkills(
  project: Project,
  unit: Unit,
  named: string[],
): { implement: string[]; test: string[]; missing: string[] } {
  const installed = project.skills;
  const byName = (name: string): InstalledSkill | undefined =>
    installed.find(({ names }) => names.includes(name.toLowerCase().replace(/^[/$]/, '')));
  const names = unique([...unit.ui.skills, ...named]);
  const words = installed.length > 0 && unitKeywords(unit);
  const matches = installed.filter((skill) => words && clearlyMatches(skill, words)).slice(0, MAX_MATCHES);
  const routed = unique([...names.flatMap((name) => byName(name) ?? []), ...matches]);
  return {
    implement: routed.filter((skill) => !isForTesting(skill)).map(({ path }) => path),
    test: routed.filter(isForTesting).map(({ path }) => path),
    missing: names.filter((name) => !byName(name)),
  };
}

/** Of two skills with one name, the project's wins over the home folder's. */
export function findSkills({ appRoot, workspaceRoot, repoRoot }: Roots, skillFolders: string[]): InstalledSkill[] {
  const found = new Map<string, InstalledSkill>();
  for (const root of unique([appRoot, workspaceRoot, repoRoot ?? appRoot, homedir()])) {
    for (const folder of skillFolders.map((name) => join(root, name))) {
      for (const name of namesIn(folder)) {
        const path = join(folder, name, 'SKILL.md');
        if (found.has(name) || !existsSync(path)) continue;
        const text = readText(path);
        const names = [name, field(text, 'name')].filter(Boolean).map((one) => one.toLowerCase());
        found.set(name, { path, names, description: field(text, 'description') });
      }
    }
  }
  return [...found.values()];
}

/** Front matter is often not valid YAML (a description with a colon in it), so it is read by the line. */
function field(text: string, key: string): string {
  const matter = /^---\n([\s\S]*?)\n---/.exec(text)?.[1] ?? '';
  const value = new RegExp(`^${key}:(.*(?:\\n[ \\t].*)*)`, 'm').exec(matter)?.[1] ?? '';
  return value
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^[>|][+-]? |^["']|["']$/g, '');
}

/** Whether the unit shares keywords with both the skill's name and its description, or many with the description. */
function clearlyMatches({ names, description }: InstalledSkill, words: Set<string>): boolean {
  const described = [...keywords(description)];
  const shared = described.filter((word) => words.has(word)).length;
  const inName = [...keywords(names.join(' '))].some((word) => words.has(word));
  return inName ? shared >= 2 : shared >= 3 && shared * 4 >= described.length;
}

function isForTesting({ names, description }: InstalledSkill): boolean {
  const name = names.join(' ');
  if (/\b(?:unit|tdd|driven)\b/.test(name)) return false;
  return TESTING_NAME.test(name) || TESTING_PURPOSE.test(description);
}
