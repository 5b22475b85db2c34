import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Role } from '../../model/records.ts';
import { decodeText } from '../../system/encoding.ts';
import { errorMessage, UserError } from '../../system/errors.ts';
import { readIfExists } from '../../system/files.ts';
import { packagePath } from '../../system/package.ts';
import { clip, fill, inline, type Values } from './template.ts';

/** Every prompt file by its name under `skills/`, such as `review/SKILL.md`. */
export type Skills = ReadonlyMap<string, { path: string; text: string }>;

const FRONT_MATTER = /^---\n+(?:[\w-]+:.*\n)(?:.*\n)*?---(?:\n|$)/;

const PREVIOUS_ANSWER_LENGTH = 4000;

/** Reads everything now, so that nothing an agent writes during the run can change a prompt. */
export function loadSkills(workspaceRoot: string): Skills {
  const skills = new Map<string, { path: string; text: string }>();
  for (const folder of readdirSync(packagePath('skills'), { withFileTypes: true })) {
    if (!folder.isDirectory()) continue;
    for (const file of readdirSync(packagePath('skills', folder.name))) {
      const path = packagePath('skills', folder.name, file);
      const override =
        file === 'SKILL.md' && readOverride(join(workspaceRoot, '.phase-run', 'skills', folder.name, file));
      skills.set(`${folder.name}/${file}`, override || { path, text: body(readFileSync(path)) });
    }
  }
  return skills;
}

/** The file that a role's instructions came from. */
export function skillPath(skills: Skills, role: Role | 'implement-ui'): string {
  return entry(skills, `${role}/SKILL.md`).path;
}

/** A role's instructions. They are not filled as a template, so an override may hold anything. */
export function instructions(skills: Skills, role: Role | 'implement-ui'): string {
  return entry(skills, `${role}/SKILL.md`).text;
}

export function render(skills: Skills, name: string, values: Values = {}): string {
  return fill(`${entry(skills, name).text}\n`, values);
}

/** Every prompt ends with an example of its role's result block, written so that an echo of it is not a valid result. */
export function compose(skills: Skills, role: Role, parts: string[]): string {
  const all = [...parts, render(skills, `${role}/result.md`)];
  return `${all
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n')}\n`;
}

function entry(skills: Skills, name: string): { path: string; text: string } {
  const found = skills.get(name);
  if (!found) throw new Error(`skills/${name} is missing from this installation of phase-run.`);
  return found;
}

function readOverride(path: string): { path: string; text: string } | null {
  const hint = 'Put the instructions for this role in it, or remove it to use the built-in ones.';
  let bytes: Buffer | null;
  try {
    bytes = readIfExists(path);
  } catch (cause) {
    throw new UserError(
      'config',
      { file: path, message: `This prompt override cannot be read: ${errorMessage(cause)}`, hint },
      { cause },
    );
  }
  if (!bytes) return null;
  const text = body(bytes);
  if (!text) throw new UserError('config', { file: path, message: 'This prompt override is empty.', hint });
  return { path, text };
}

function body(bytes: Buffer): string {
  return decodeText(bytes).replace(FRONT_MATTER, '').trim();
}

/** Asks for the result block alone. An agent that cannot continue a conversation also needs what was said in it. */
export function blockOnlyPrompt(
  skills: Skills,
  role: Role,
  { problem, fullPrompt = '', previousAnswer = '' }: { problem: string; fullPrompt?: string; previousAnswer?: string },
): string {
  const reminder = compose(skills, role, []);
  const request = render(skills, 'shared/block-only.md', {
    problem: inline(problem),
    fresh: fullPrompt !== '',
    previousAnswer: clip(previousAnswer, PREVIOUS_ANSWER_LENGTH),
  });
  return compose(skills, role, [
    fullPrompt.endsWith(reminder) ? fullPrompt.slice(0, -reminder.length) : fullPrompt,
    request,
  ]);
}

/** For a conversation that was cut off, as by a usage limit. */
export function continuePrompt(skills: Skills, role: Role): string {
  return compose(skills, role, [render(skills, 'shared/continue.md')]);
}
