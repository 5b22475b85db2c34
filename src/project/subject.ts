import type { Subject } from '../model/commits.ts';

const CONVENTIONAL = '{type}({id}): {title}';
const PLACEHOLDERS = ['{type}', '{id}', '{title}'];
/** The header lengths that commitlint's conventional rules and most other linters allow. */
const HEADER_LIMITS = [100, 72];
const ID_LIMIT = 40;

/** What is wrong with a value of `commit.subject`, if anything. */
export function templateProblem(template: string): string | null {
  const unknown = template.match(/\{[^{}]*\}|[{}]/g)?.find((found) => !PLACEHOLDERS.includes(found));
  if (unknown) return `has "${unknown}", which is not a placeholder; use {type}, {id} and {title}`;
  if (/[\r\n]/.test(template.trim())) return 'must be one line';
  return template.includes('{title}') ? null : 'must contain {title}, as in "feat({id}): {title}"';
}

/** The subjects to try, in order: the plain one, then forms that Conventional Commits linters accept. */
export function subjectsFor(template: string | undefined, subject: Subject): string[] {
  const form = template ?? CONVENTIONAL;
  const first = template === undefined && subject.standard ? singleLine(subject.standard) : fill(form, subject);
  return [...new Set([first, ...HEADER_LIMITS.map((limit) => linted(form, subject, limit))])];
}

/** The title starts in lower case, ends with no full stop, and is cut at a word to fit. */
function linted(form: string, { type, id, title }: Subject, limit: number): string {
  const scope = id.replace(/[()]/g, '').slice(0, ID_LIMIT);
  const withTitle = (text: string): string =>
    fill(form, { type, id: scope, title: text.replace(/[\s.,;:]+$/, '') || 'update' });
  let text = singleLine(title)
    .replace(/^\S+/, (word) => (/^\p{Lu}/u.test(word) ? word.toLowerCase() : word))
    .slice(0, limit + 1);
  while (text && withTitle(text).length > limit) text = text.replace(text.includes(' ') ? / \S*$/ : /.$/u, '');
  return withTitle(text);
}

function fill(template: string, subject: Subject): string {
  return singleLine(template.replace(/\{(type|id|title)\}/g, (_, name: 'type' | 'id' | 'title') => subject[name]));
}

function singleLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}
