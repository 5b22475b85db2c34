import { join } from 'node:path';
import { fill } from '../../agents/prompts/template.ts';
import { AGENTS } from '../../agents/registry.ts';
import { ROLES } from '../../model/records.ts';
import { readText } from '../../system/encoding.ts';
import { UserError } from '../../system/errors.ts';
import { writeAtomic } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { nearest } from '../../system/suggest.ts';
import { oneLine, unique } from '../../system/text.ts';
import { type CreatedFile, createFile, shipped } from './files.ts';

const EJECTABLE = [...ROLES, 'implement-ui'];

/** A copy that an older version wrote is brought up to date, unless it has been edited. */
export function installSkill(root: string): CreatedFile[] {
  const format = shipped('shared', 'phase-format.md').trim();
  const text = stamped(fill(shipped('start', 'agent-skill.md'), { format }));
  return unique(AGENTS.flatMap(({ reads }) => reads.skills[0] ?? [])).map((folder) => {
    const path = join(root, folder, 'phase-run', 'SKILL.md');
    const old = readText(path).replaceAll('\r\n', '\n');
    if (old === text) return { path, outcome: 'current' };
    if (old !== stamped(old.replace(/\n<!-- .* -->\n$/, ''))) return createFile(path, text);
    writeAtomic(path, text);
    return { path, outcome: 'updated' };
  });
}

/** Returns the path of the copy. */
export function ejectSkill(root: string, role: string): string {
  if (!EJECTABLE.includes(role)) {
    const guess = nearest(role, EJECTABLE);
    throw new UserError('usage', {
      message: `There is no role "${oneLine(role)}".`,
      hint: `${guess ? `Did you mean ${guess}?\n` : ''}Name one of: ${EJECTABLE.join(', ')}.`,
    });
  }
  const { path, outcome } = createFile(join(root, '.phase-run', 'skills', role, 'SKILL.md'), shipped(role, 'SKILL.md'));
  if (outcome === 'written') return path;
  throw new UserError('usage', {
    file: path,
    message: 'This file exists already, and was left as it is.',
    hint: 'Edit it. For a fresh copy, move it away and run this again.',
  });
}

function stamped(text: string): string {
  return `${text}\n<!-- Written by phase-run skills install: ${digest(Buffer.from(text)).slice(0, 12)} -->\n`;
}
