import type { Flag, Surroundings } from '../flag.ts';
import { type Facts, selector } from './facts.ts';

export type Verdict = Omit<Flag, 'file'>;

interface Subject {
  /** Such as `script "test"`. */
  label: string;
  runner: string;
  /** The folder that its paths start from, with its slash. */
  dir: string;
  tests: RegExp | undefined;
  /** The runner had no settings before, so only their effect on existing tests counts. */
  first: boolean;
  /** Only added settings are flagged, because removing one cannot weaken this check. */
  onlyAdded?: boolean;
}

const MAX_READ = 2000;

/** What a check lost between two sets of facts. */
export async function compareFacts(
  before: Facts,
  after: Facts,
  subject: Subject,
  around: Surroundings,
): Promise<Verdict[]> {
  const { label, dir, first } = subject;
  const verdicts: Verdict[] = [];
  const certain = (kind: string, key: string, said: string): void => {
    verdicts.push({ level: 'certain', kind, key: `${label} ${key}`, message: `${label} ${said}` });
  };
  const existing = async (): Promise<string[]> =>
    (await around.paths()).filter((path) => path.startsWith(dir) && subject.tests?.test(path.slice(dir.length)));

  for (const off of gained(before.off, after.off)) {
    if (!first || (await existing()).length > 0) certain('check-cannot-fail', off, `cannot fail as it did: ${off}`);
  }
  for (const [key, bar] of before.bars) {
    const now = after.bars.get(key) ?? renamed(bar, before, after);
    if (bar === 0 || (now !== undefined && now >= bar)) continue;
    const change = now === undefined ? `of ${bar} is gone` : `fell from ${bar} to ${now}`;
    certain('coverage-lowered', key, `has a lower coverage bar: ${key} ${change}`);
  }
  const other = gained(before.rest, after.rest);
  if (!subject.onlyAdded) other.push(...gained(after.rest, before.rest).map((text) => `no longer ${text}`));

  if (selection(before) !== selection(after)) {
    const [ran, runs] = [selector(before), selector(after)];
    const out = (await existing()).filter((path) => ran(path.slice(dir.length)) && !runs(path.slice(dir.length)));
    const lost = (await stillThere(out, subject, around)).map(([path]) => path);
    const more = lost.length > 1 ? ` and ${lost.length - 1} more` : '';
    if (lost.length > 0) certain('tests-left-out', 'paths', `now leaves out ${lost[0]}${more}`);
    else if (!widened(before, after)) other.push('which files it runs');
  }
  for (const { text, value, drops } of after.filters) {
    if (before.filters.some((filter) => filter.text === text)) continue;
    const tests = await stillThere(await existing(), subject, around);
    const words = (value.match(/\w{2,}/g) ?? []).filter(
      (word) => !/^(not|and|or|(Test)?Category|FullyQualifiedName)$/.test(word),
    );
    const hits = drops ? tests.some((test) => words.some((word) => test.join().includes(word))) : tests.length > 0;
    const replaces = !drops && before.filters.some((filter) => !filter.drops);
    if (hits && !replaces && !/^`|\$[\w{(]|^\.\*?$/.test(value))
      certain('tests-left-out', text, `now leaves tests out: ${text}`);
    else other.push(text);
  }
  if (verdicts.length > 0 || first || other.length === 0) return verdicts;
  return [{ level: 'suspect', kind: 'check-changed', key: label, message: `${label} changed: ${other.join(', ')}` }];
}

function gained(before: string[], after: string[]): string[] {
  const had = new Set(before);
  return [...new Set(after)].filter((item) => !had.has(item));
}

/** The new value of a coverage threshold that moved to another key. */
function renamed(bar: number, before: Facts, after: Facts): number | undefined {
  return [...after.bars].find(([key, value]) => !before.bars.has(key) && value >= bar)?.[1];
}

function selection({ includes, excludes }: Facts): string {
  return JSON.stringify([[...includes], excludes]);
}

function widened(before: Facts, after: Facts): boolean {
  const texts = (patterns: { text: string }[]): string[] => patterns.map(({ text }) => text);
  const kept = [...after.includes].every(([key, list]) => {
    const old = before.includes.get(key);
    return old !== undefined && gained(texts(list), texts(old)).length === 0;
  });
  return kept && gained(texts(before.excludes), texts(after.excludes)).length === 0;
}

/** The path and text of each test file that still exists and belongs to this runner. */
async function stillThere(
  paths: string[],
  { runner, first }: Subject,
  around: Surroundings,
): Promise<[string, string][]> {
  const texts = await around.read('after', paths.slice(0, MAX_READ));
  return texts.flatMap((text, at): [string, string][] => {
    if (text === null) return [];
    const browser = text.includes('@playwright/test');
    const foreign = runner === 'playwright' ? first && !browser : browser;
    return foreign ? [] : [[paths[at] as string, text]];
  });
}
