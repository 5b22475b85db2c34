import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Unit } from '../model/unit.ts';
import { unique } from '../system/text.ts';
import { keywords, unitKeywords } from './design-words.ts';
import { namesIn } from './folders.ts';
import type { Project } from './project.ts';

interface Installed {
  path: string;
  /** Its folder's name, then the one in its front matter. */
  names: string[];
  description: string;
}

const MAX_MATCHES = 3;
const TESTING_NAME = /(?:^|[\W_])(?:tests?|testing|tester|qa|e2e|playwright|cypress)(?:$|[\W_])/i;
const TESTING_PURPOSE = /^(?:\S+\s+){0,3}?(?:tests?|testing|qa)\b.*\b(?:browser|web|ui|end-to-end|e2e)\b/i;

const known = new WeakMap<Project, Installed[]>();

/** The installed skills for a unit, as absolute paths: those that are named, and a few clear matches. */
export function routeSkills(
  project: Project,
  unit: Unit,
  named: string[],
): { implement: string[]; test: string[]; missing: string[] } {
  const installed = known.get(project) ?? discover(project);
  known.set(project, installed);
  const byName = (name: string): Installed | undefined =>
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
function discover({ appRoot, workspaceRoot, repoRoot, skillFolders }: Project): Installed[] {
  const found = new Map<string, Installed>();
  for (const root of unique([appRoot, workspaceRoot, repoRoot ?? appRoot, homedir()])) {
    for (const folder of skillFolders.map((name) => join(root, name))) {
      for (const name of namesIn(folder)) {
        const path = join(folder, name, 'SKILL.md');
        const text = found.has(name) ? undefined : orNothing(() => readFileSync(path, 'utf8'));
        if (text === undefined) continue;
        const names = [name, field(text, 'name')].filter(Boolean).map((one) => one.toLowerCase());
        found.set(name, { path, names, description: field(text, 'description') });
      }
    }
  }
  return [...found.values()];
}

/** Front matter is often not valid YAML (a description with a colon in it), so it is read by the line. */
function field(text: string, key: string): string {
  const matter = /^\ufeff?---\n([\s\S]*?)\n---/.exec(text.replaceAll('\r\n', '\n'))?.[1] ?? '';
  const value = new RegExp(`^${key}:(.*(?:\\n[ \\t].*)*)`, 'm').exec(matter)?.[1] ?? '';
  return value
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^[>|][+-]? |^["']|["']$/g, '');
}

/** The unit uses a word of the skill's name and more of its description, or else much of the description. */
function clearlyMatches({ names, description }: Installed, words: Set<string>): boolean {
  const described = [...keywords(description)];
  const shared = described.filter((word) => words.has(word)).length;
  const inName = [...keywords(names.join(' '))].some((word) => words.has(word));
  return inName ? shared >= 2 : shared >= 3 && shared * 4 >= described.length;
}

function isForTesting({ names, description }: Installed): boolean {
  const name = names.join(' ');
  if (/\b(?:unit|tdd|driven)\b/.test(name)) return false;
  return TESTING_NAME.test(name) || TESTING_PURPOSE.test(description);
}

/** A folder or a file that cannot be read holds no skill. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
