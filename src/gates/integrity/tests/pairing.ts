import { groupBy } from './group.ts';
import type { Entry } from './proofs.ts';

export interface Pair {
  old: Entry;
  now: Entry;
  /** False if the two tests were paired only because their bodies are similar. */
  isSure: boolean;
}

export interface Pairing {
  pairs: Pair[];
  gone: Entry[];
  added: Entry[];
}

const ALIKE = 0.55;
/** A token sequence that is shared by more tests than this is too common to help in pairing. */
const COMMON = 40;

/** Pairs each old test with a new one, across files: by name, then by body, then by similarity of both. */
export function pairTests(before: Entry[], after: Entry[]): Pairing {
  const [gone, added] = [new Set(before), new Set(after)];
  const pairs: Pair[] = [];
  const join = (old: Entry, now: Entry, isSure: boolean): void => {
    gone.delete(old);
    added.delete(now);
    pairs.push({ old, now, isSure });
  };
  const place = ({ side, test }: Entry): string => `${side.path}\n${test.suite.join('\n')}\n${test.name}`;
  const body = ({ test }: Entry): string => test.tokens.join(' ');
  const by = (keyOf: (entry: Entry) => string, accept?: (old: Entry, now: Entry) => boolean): void => {
    if (gone.size === 0) return;
    const groups = groupBy(added, keyOf);
    for (const old of gone) {
      const group = groups.get(keyOf(old)) ?? [];
      const fits = group.slice(0, COMMON).filter((now) => accept?.(old, now) ?? true);
      const now = fits.find(({ state }) => state === old.state) ?? fits[0];
      if (!now) continue;
      group.splice(group.indexOf(now), 1);
      join(old, now, true);
    }
  };
  const hasBody = (old: Entry): boolean => old.test.tokens.length > 2;
  by((entry) => `${place(entry)}\n${body(entry)}`);
  by((entry) => `${entry.test.name}\n${body(entry)}`);
  by(
    (entry) => `${entry.side.path}\n${body(entry)}`,
    (old, now) => hasBody(old) && now.state === old.state,
  );
  by(place);
  by(body, hasBody);
  const isRelated = (old: Entry, now: Entry): boolean => likeness(grams(old), grams(now)) > 0.3;
  by(({ side, test }) => `${side.path}\n${test.name}`, isRelated);
  by(({ test }) => `${test.suite.join('\n')}\n${test.name}`);
  by(({ test }) => wordsOf(test.name).join(' '), isRelated);
  for (const [old, now] of alike([...gone], [...added])) if (gone.has(old) && added.has(now)) join(old, now, false);
  return { pairs, gone: [...gone], added: [...added] };
}

/** Candidate pairs, the most alike first. */
function alike(gone: Entry[], added: Entry[]): [Entry, Entry, number][] {
  if (gone.length === 0) return [];
  const sets = new Map(added.map((entry) => [entry, grams(entry)]));
  const index = groupBy(
    [...sets].flatMap(([entry, set]) => [...set].map((gram) => ({ gram, entry }))),
    ({ gram }) => gram,
  );
  const found: [Entry, Entry, number][] = [];
  for (const old of gone) {
    const own = grams(old);
    const votes = new Map<Entry, number>();
    for (const gram of own) {
      const holders = index.get(gram) ?? [];
      if (holders.length <= COMMON) for (const { entry } of holders) votes.set(entry, (votes.get(entry) ?? 0) + 1);
    }
    for (const [now] of [...votes].sort((a, b) => b[1] - a[1]).slice(0, 8)) {
      const titles = likeness(new Set(wordsOf(old.test.name)), new Set(wordsOf(now.test.name)));
      const score =
        likeness(own, sets.get(now) ?? new Set()) + 0.3 * titles - (old.side.path === now.side.path ? 0 : 0.1);
      if (score >= ALIKE) found.push([old, now, score]);
    }
  }
  return found.sort((a, b) => b[2] - a[2]);
}

function grams({ test: { tokens } }: Entry): Set<string> {
  const words = tokens.filter((token) => /[\w"]/.test(token));
  return new Set([...words, ...words.map((word, at) => `${words[at - 1]} ${word}`)]);
}

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word && !/^(test|should|it)$/.test(word));
}

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const one of a) if (b.has(one)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
