import { basename } from 'node:path';
import { bareText } from '../inline.ts';

const ID = String.raw`(?:[A-Za-z]{1,12}(?:-[A-Z]{1,12})?[-_]|[A-Z]{1,4}|t)?\d{1,6}(?:\.\d{1,4}){0,4}[a-z]?`;
const LEADING = new RegExp(String.raw`^(?:[Tt]ask\s+|TASK\s+)?[#[]?(${ID})\]?(?:[.:)]?(?:\s+|$)|:)(?:[-–—:|]\s+)?`);
const IN_NAME = /^((?:[a-z]{1,12}[-_]?)??\d{1,6}(?:\.\d{1,4}){0,4}[a-z]?)(?:[-_ .]|$)/i;
// Words that start a title and could be mistaken for an id.
const TERMS = /^(?:(?:utf|sha|iso|aes|rfc|http|es|ipv)-?\d+|s3|ec2|\d+[dkx])$/i;

/** The id that a title starts with, and the title without it. */
export function splitId(markdown: string): { id?: string; rest: string } {
  const text = bareText(markdown);
  const match = LEADING.exec(text);
  if (!match?.[1] || TERMS.test(match[1])) return { rest: text };
  return { id: match[1], rest: text.slice(match[0].length) };
}

/** The id that a file's name starts with. */
export function idOfFile(path: string): string | undefined {
  return IN_NAME.exec(stemOf(path))?.[1];
}

export function stemOf(path: string): string {
  return basename(path).replace(/\.(?:md|markdown)$/i, '');
}

/** An id that no ordinary sentence starts with: `T-014`, `03` or `2.1`, but not `3`. */
export function isDistinct(id: string | undefined): boolean {
  return id !== undefined && !/^[1-9]\d*$/.test(id);
}

/** One spelling for `T-014`, `t14` and `T_014`, and for `task-3` and `03`. */
export function idKey(id: string): string {
  return id
    .toLowerCase()
    .replace(/^task[-_ ]?(?=\d)/, '')
    .replace(/^([a-z]+)[-_](?=\d)/, '$1')
    .replace(/(?<!\d)0+(?=\d)/g, '');
}

export function slug(text: string): string {
  const words = bareText(text).toLowerCase().normalize('NFC');
  return [...words.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-').replace(/^-/, '')].slice(0, 48).join('').replace(/-$/, '');
}
