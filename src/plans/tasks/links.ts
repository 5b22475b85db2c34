import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { orElse } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { proseLines } from '../lines.ts';
import type { ListFile } from './entry.ts';
import { idKey, idOfFile, splitId } from './names.ts';

const LINK = /\[([^[\]]*)\]\((?:<([^<>]+)>|([^()\s]+))(?: "[^"]*")?\)/g;
const MENTION = /\b(?:like|after|before|per|than|see also|update|related(?: to)?):? \[[^[\]]*\]\([^()]*\)/gi;
const DOC = /(?<![\w./:@-])(?:[\w.-]+\/)*[\w.-]+\.(?:mdx?|rst|adoc|txt)(?![\w/-])/gi;

/** The detail file that an entry names. It is removed on closing, so a link to any other document must not count. */
export function detailLink(entry: string, id: string | undefined, list: ListFile): string | undefined {
  const text = entry.replace(MENTION, '');
  const links = [...text.matchAll(LINK)].map((match) => ({
    label: match[1] ?? '',
    target: match[2] ?? match[3] ?? '',
  }));
  const bare = [...text.replace(LINK, '').matchAll(/(?<![\w./-])tasks\/[\w./-]+\.md\b/g)];
  for (const { label, target } of [...links, ...bare.map(([path]) => ({ label: null, target: path }))]) {
    if (!/\.(?:md|markdown)$/i.test(target) || /^[a-z]+:/i.test(target)) continue;
    const path = locate(target, list.path, list.root);
    if (path === list.path || !isInside(list.root, path) || /(?:^|\/)(?:_done|readme)\.md$/i.test(target)) continue;
    const own = idOfFile(path);
    const inTasks = /(?:^|\/)tasks\//i.test(relativePath(list.root, path));
    if (/^(?:details?|task file)$/i.test(label?.trim() ?? '')) return path;
    if (id && own) {
      if (idKey(id) === idKey(own) && (inTasks || (label !== null && isTitle(label, text)))) return path;
      if (inTasks && label !== null && !splitId(label).id && idKey(id).replace(/^\D+/, '') === idKey(own)) return path;
    } else if (inTasks && (label !== null || own)) return path;
  }
  return undefined;
}

/** The existing documents that a text cites, relative to the root. */
export function citedDocs(text: string, file: string, root: string): string[] {
  const targets = [...text.matchAll(LINK)].map((match) => (match[2] ?? match[3] ?? '').replace(/#.*/, ''));
  const names = [...targets.filter((target) => /\.(?:mdx?|rst|adoc|txt)$/i.test(target)), ...(text.match(DOC) ?? [])];
  const paths = names.map((name) => locate(name, file, root)).filter((path) => isFileIn(root, path));
  return unique(paths.map((path) => relativePath(root, path)));
}

/** Only "Update `a.md`" as an order of its own, and the list under "Docs to update", with no condition attached. */
export function docsToUpdate(text: string, file: string, root: string): string[] {
  const found: string[] = [];
  let listed = false;
  for (const { text: raw } of proseLines(text)) {
    const line = raw.replace(LINK, (_, __, a?: string, b?: string) => (a ?? b ?? '').replace(/#.*/, ''));
    const words = line
      .replace(/^\s*(?:#+|[-*+]|\d+[.)])\s+(?:\[.\]\s+)?/, '')
      .replace(/[*`]/g, '')
      .trim();
    const label =
      /^(?:(?:docs?|documents?|documentation) (?:to update|updates?)|update (?:the )?doc(?:s|umentation))(?::\s*|$)/i.exec(
        words,
      );
    const item = /^\s*(?:[-*+]|\d+[.)])\s/.test(line);
    if (label) listed = !item && label[0] === words;
    else if (/^#/.test(line) || (words && !item)) listed = false;
    if (/\b(?:if|unless|optional(?:ly)?|when(?:ever)?|as needed|not|never|later|may)\b|n't/i.test(words)) continue;
    const orders = [...words.matchAll(/(?:^|[.;] )(?:also |then |must )?update:? (?:the )?(?=(.*))/gi)].map(
      (match) => match[1] ?? '',
    );
    const passive = /^(\S+) (?:is |must be )?updated\b/i.exec(words)?.[1];
    for (const part of label
      ? [words.slice(label[0].length)]
      : listed
        ? [words, ...orders]
        : [...orders, passive ?? '']) {
      const names = /^(?:[\w./-]+\.(?:mdx?|rst|adoc|txt)\b(?:,? and |, )?)+/i.exec(part)?.[0] ?? '';
      found.push(...(names.match(DOC) ?? []));
    }
  }
  const paths = found.map((name) => locate(name, file, root, true)).filter((path) => isInside(root, path));
  return unique(paths.map((path) => relativePath(root, path)));
}

/** A file of the project's own, and not a link that leads out of it. */
export function isFileIn(root: string, path: string): boolean {
  return orElse(() => statSync(path).isFile() && isInside(realpathSync(root), realpathSync(path)), false);
}

/** People write paths from the file they are in, and from the root. */
function locate(target: string, file: string, root: string, rootFirst = false): string {
  const name = target.replaceAll('%20', ' ').replaceAll('\\', '/');
  const [near, far] = [resolve(dirname(file), name), join(root, name)];
  const fromRoot = name.startsWith('/') || name.startsWith('tasks/') || (rootFirst && !name.startsWith('.'));
  const order = fromRoot ? [far, near] : [near, far];
  return order.find((path) => isInside(root, path) && existsSync(path)) ?? (order[0] as string);
}

/** The link is the entry's own name: nothing but an id stands before it. */
function isTitle(label: string, text: string): boolean {
  return /^\s*\S*\s*$/.test(text.slice(0, text.indexOf(`[${label}](`)));
}
