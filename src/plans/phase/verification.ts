import type { Check, Implementer, UnitUi } from '../../model/unit.ts';
import { oneLine, unique } from '../../system/text.ts';
import { bareText, codeSpans, flowText, isPlaceholder, withoutComments, withoutNotes } from '../inline.ts';
import { splitLines, withLineFeeds } from '../lines.ts';
import { checkboxOf } from '../status.ts';
import type { Report } from './report.ts';
import type { Entry } from './sections.ts';

export interface Verification extends Omit<UnitUi, 'enabled'> {
  checks: Check[];
  skipUi: boolean;
  implementer?: Implementer;
}

interface Setting {
  key: string;
  optional: boolean;
  value: string;
  entry: Entry;
}

const KEY = /^[*_`]{0,2}([a-z][a-z _-]{0,20}?)[*_`]{0,2}( ?\(optional\))?(?:[*_`]{0,2} ?:(?:\*\*|__|`(?=\s))?|$)\s*/i;
const KEYS = ['cli', 'ui', 'viewports', 'skills', 'skip-ui', 'assert', 'agent', 'model'];
const OPTIONAL = /\s[*_]{0,2}\(optional\)[*_]{0,2}$|^\(optional\)\s/i;

export function readVerification(id: string, entries: Entry[], report: Report): Verification {
  const found: Verification = { checks: [], skipUi: false, routes: [], viewports: [], skills: [], asserts: [] };
  for (const setting of settingsOf(entries)) {
    if (apply(setting, found)) continue;
    const message = `Sprint ${id}: the Verification line "${oneLine(setting.entry.text, 60)}" is not understood, so it is not used.`;
    report.warn(setting.entry, message, `Write "key: value" with one of ${KEYS.join(', ')}.`);
  }
  return { ...found, routes: unique(found.routes), viewports: unique(found.viewports), skills: unique(found.skills) };
}

/** A key with no value takes its values from the items or the code block under it. */
function settingsOf(entries: Entry[]): Setting[] {
  const settings: Setting[] = [];
  let parent: Setting | null = null;
  for (const [index, entry] of entries.entries()) {
    if (entry.kind === 'html' || entry.kind === 'rule') continue;
    if (parent?.entry.kind === 'item' && entry.kind !== 'code' && entry.depth <= parent.entry.depth) parent = null;
    if (entry.kind === 'code') {
      const lines = parent ? scriptLines(entry.text) : [''];
      for (const value of lines) settings.push({ key: '', optional: false, ...parent, value, entry });
      continue;
    }
    const rows = entry.table?.rows.map((row) => `${row.cells[0]?.text}: ${row.cells[1]?.text ?? ''}`);
    for (const text of rows ?? keyedLines(checkboxOf(entry)?.rest ?? entry.text)) {
      const setting = settingOf(text, entry);
      const next = entries[index + 1];
      const opens = next && (next.kind === 'code' || next.depth > entry.depth || next.kind !== entry.kind);
      if (!KEYS.includes(setting.key)) settings.push(parent ? { ...parent, value: text, entry } : setting);
      else if (!setting.value && opens && setting.key !== 'skip-ui') parent = setting;
      else {
        parent = null;
        settings.push(setting);
      }
    }
  }
  return settings;
}

function settingOf(text: string, entry: Entry): Setting {
  const match = KEY.exec(text);
  const name = (match?.[1] ?? '').toLowerCase().replace(/^skip[ _]?ui$/, 'skip-ui');
  const key = KEYS.find((known) => [name, `${name}s`, name.replace(/s$/, '')].includes(known)) ?? '';
  return { key, optional: Boolean(match?.[2]), value: text.slice(match?.[0].length), entry };
}

/** An item's text with its wrapped lines joined, but for those that start with a key of their own. */
function keyedLines(text: string): string[] {
  const lines: string[] = [];
  for (const line of splitLines(text).map((part) => part.text.trim())) {
    const startsAnew = lines.length === 0 || KEYS.some((key) => line.toLowerCase().startsWith(`${key}:`));
    lines.push(startsAnew ? line : `${lines.pop()?.replace(/ ?\\$/, '')} ${line}`);
  }
  return lines.map((line) => (/^`[a-z-]+: [^`]+`$/i.test(line) ? line.slice(1, -1) : line));
}

function scriptLines(code: string): string[] {
  const lines = withLineFeeds(code)
    .replace(/\\\n\s*/g, '')
    .split('\n');
  return lines.map((line) => line.trim()).filter((line) => line && !/^(?:#|```|~~~)/.test(line));
}

/** Returns whether the setting was understood. */
function apply({ key, value, optional, entry }: Setting, found: Verification): boolean {
  const text = flowText(value);
  const words = withoutNotes(bareText(text)).toLowerCase();
  if (key === 'skip-ui') {
    found.skipUi = /^(?:$|(?:true|yes|on|1)\b)/.test(words);
    return found.skipUi || /^(?:false|no|off|0)\b/.test(words);
  }
  if (!key || !text) return false;
  if (words ? isPlaceholder(words) : /^\(none\)$/i.test(text)) return true;
  if (key === 'agent' || key === 'model') {
    const name = /^[`"'*]*([^\s`"'*,]+)[`"'*]*(?:\s\([^()]*\))?$/.exec(text)?.[1];
    if (!name || found.implementer?.[key]) return false;
    found.implementer = { ...found.implementer, [key]: name, ...(key === 'agent' && { line: entry.line }) };
    return true;
  }
  const list = text
    .replace(/\s\([^()]*\)|`/g, '')
    .replace(/^\[(.*)\]$/, '$1')
    .split(/[,;]?\s+|[,;](?=\/)/)
    .map((word) => word.replace(/^["']|["']$/g, ''));
  if (key === 'cli') found.checks.push(...checksOf(value, optional));
  else if (key === 'assert') found.asserts.push(text);
  else if (key === 'skills') found.skills.push(...list.flatMap((word) => word.split(',')).filter(isName));
  else if (key === 'ui') {
    const routes = list.filter((word) => /^(?:#?\/|https?:\/\/)|^[\w/-]+\.html$/.test(word));
    found.routes.push(...routes);
    return routes.length > 0;
  } else {
    const widths = [...words.matchAll(/(\d+)(?:px)?(?: ?[x×] ?\d+)?/g)].map((match) => Number(match[1]));
    const usable = widths.filter((width) => width >= 100 && width <= 10_000);
    found.viewports.push(...usable);
    return usable.length > 0 && usable.length === widths.length;
  }
  return true;
}

function isName(word: string): boolean {
  return word !== '' && word !== 'and';
}

function checksOf(value: string, optionalKey: boolean): Check[] {
  const line = (value.trimEnd().endsWith('-->') ? withoutComments(value) : value).trim();
  const optional = optionalKey || OPTIONAL.test(line);
  const command = line.replace(OPTIONAL, '').trim();
  const spans = command.startsWith('`') ? codeSpans(command) : [];
  if (spans.length === 0) return [{ command, optional }];
  // Several commands may share a line, and a remark may follow them that has code spans of its own.
  const chain = /^(?:`[^`]+`(?:[\s,;&]|and|then)+(?=`))*`[^`]+`/.exec(command)?.[0];
  return (chain ? codeSpans(chain) : spans.slice(0, 1)).map((span) => ({
    command: span.replace(OPTIONAL, '').trim(),
    optional: optional || OPTIONAL.test(span),
  }));
}
