import { groupBy } from './group.ts';
import { type Entry, hasAll, type Proof, valuesIn } from './proofs.ts';
import { isAsLive, isAsStrong, isRenamed } from './strength.ts';
import { isConstant, isName } from './tokens.ts';

/** How many added assertions are tried as the replacement for each removed one. */
const MAX_TRIED = 200;

type Covers = (old: Proof, now: Proof) => boolean;

/** A test's old assertions that have no replacement, and its new assertions that replace nothing. */
export function difference(old: Entry, now: Entry, isSameTest: boolean): { lost: Proof[]; spare: Proof[] } {
  const byKey = groupBy(now.proofs, keyOf);
  let lost = old.proofs.filter((proof) => !byKey.get(keyOf(proof))?.shift() && canFail(proof));
  const spare = new Set([...byKey.values()].flat());
  for (const covers of isSameTest ? [coversSubject, coversByValues, coversReworded] : [coversSubject, coversByValues]) {
    lost = lost.filter((proof) => !take(spare, spare, proof, covers));
  }
  const left = [...spare];
  lost = lost.filter(
    (proof) => !now.proofs.slice(0, MAX_TRIED).some((other) => isAsLive(proof, other) && implies(proof, other)),
  );
  return { lost, spare: left };
}

export function canFail(proof: Proof): boolean {
  return (
    proof.defused !== 'unreachable' && !(proof.defused === 'tautology' && isConstant(proof.written?.subject ?? ''))
  );
}

/** The assertions and rows that the diff adds anywhere: what a test lost may have moved there. */
export class Gains {
  private readonly spare = new Set<Proof>();
  private readonly index = new Map<string, Proof[]>();

  add(proofs: Proof[]): void {
    for (const proof of proofs) {
      this.spare.add(proof);
      const rows = proof.owner.rows.join(' ');
      for (const key of new Set([placeOf(proof), ...subjectsOf(proof), ...valuesIn(`${allOf(proof)} ${rows}`)])) {
        const list = this.index.get(key) ?? [];
        list.push(proof);
        this.index.set(key, list);
      }
    }
  }

  covers(proof: Proof): boolean {
    const bySubject = subjectsOf(proof).flatMap((key) => this.index.get(key)?.slice(0, MAX_TRIED) ?? []);
    const byValue = this.rarest(valuesIn(`${allOf(proof)} ${proof.owner.rows[0] ?? ''}`));
    const isMoved: Covers = (old, now) =>
      coversSubject(old, now) && hasAll(valuesIn(allOf(now)), valuesIn(old.subject));
    return (
      take(this.spare, [...bySubject, ...byValue], proof, isMoved) || take(this.spare, byValue, proof, coversByValues)
    );
  }

  /** Whether a new assertion in the same suite expects the same value of a different subject. */
  echoes(old: Proof): boolean {
    const values = valuesIn(old.expected);
    const isTelling = old.expected.length > 8;
    return (this.index.get(placeOf(old)) ?? []).slice(0, MAX_TRIED).some((now) => {
      if (now.defused || now.matcher !== old.matcher || now.negated !== old.negated) return false;
      if (now.expected === old.expected) return isTelling || old.owner.proofs.length > 1;
      return isTelling && values.length > 0 && now.owner.rows.some((row) => hasAll(valuesIn(row), values));
    });
  }

  hasRow(row: string): boolean {
    const values = valuesIn(row);
    const holds = (text: string): boolean => hasAll(valuesIn(text), values);
    return this.rarest(values).some((proof) => holds(allOf(proof)) || proof.owner.rows.some(holds));
  }

  private rarest(keys: string[]): Proof[] {
    const lists = keys.flatMap((key) => (this.index.has(key) ? [this.index.get(key) ?? []] : []));
    return lists.sort((a, b) => a.length - b.length)[0]?.slice(0, MAX_TRIED) ?? [];
  }
}

/** The rows that a test's new version lacks. A row may gain a column, and a table may be written out. */
export function lostRows(old: Entry, now: Entry | undefined): string[] {
  const kept = new Set(now?.rows);
  const missing = old.rows.filter((row) => !kept.has(row));
  if (missing.length === 0 || !now) return missing;
  const was = new Set(old.rows);
  const added = now.rows
    .filter((row) => !was.has(row))
    .slice(0, MAX_TRIED)
    .map(valuesIn);
  return missing.filter((row) => {
    const values = valuesIn(row);
    const at = added.findIndex((other) => isSubsequence(values, other));
    return at < 0 || added.splice(at, 1).length === 0;
  });
}

export function sameSubject(old: Proof, now: Proof): boolean {
  return subjectsOf(old).some((subject) => subjectsOf(now).includes(subject));
}

function take(spare: Set<Proof>, candidates: Iterable<Proof>, old: Proof, covers: Covers): boolean {
  let tried = 0;
  for (const now of candidates) {
    if (++tried > 2 * MAX_TRIED) break;
    if (!spare.has(now) || !isAsLive(old, now) || !covers(old, now)) continue;
    // One line of a table-driven test, or one call of an unseen helper, stands for many assertions.
    if (covers !== coversByValues || (now.owner.rows.length === 0 && !isOpaque(now))) spare.delete(now);
    return true;
  }
  return false;
}

function coversSubject(old: Proof, now: Proof): boolean {
  const isSwapped = old.subject === now.expected && old.expected === now.subject && old.fed === now.fed;
  if (isSwapped && old.kind === 'equal' && old.matcher === now.matcher && old.negated === now.negated) return true;
  if (!sameSubject(old, now) && !isRenamed(old.subject, now.subject, old, now)) return false;
  if (old.fed && !hasAll(valuesIn(allOf(now)), valuesIn(old.fed))) return false;
  return isAsStrong(old, now);
}

/** One side takes its values from a table or from a helper's arguments, and they are the same values. */
function coversByValues(old: Proof, now: Proof): boolean {
  const isFed = (proof: Proof): boolean => proof.fed !== undefined || proof.owner.rows.length > 0;
  if (!isFed(old) && !isFed(now)) return false;
  if (old.fed === undefined && now.fed === undefined && old.owner.rows.length > 0 && now.owner.rows.length > 0)
    return false;
  if (old.via && old.via === now.via) return false;
  const isOpen = (proof: Proof): boolean => isFed(proof) && !isConstant(proof.expected);
  if (!isOpaque(now) && !isOpaque(old)) {
    if (!isAsStrong(old, now, isOpen(old) || isOpen(now) || undefined)) return false;
    const [names, known] = [calledIn(old.subject), [...allOf(now).split(' '), ...now.owner.test.tokens]];
    if (!names.every((name) => known.includes(name))) return false;
  }
  const values = valuesIn(allOf(old));
  const rows = now.owner.rows.length > 0 ? now.owner.rows : [''];
  const own = valuesIn(allOf(now));
  return rows.some((row) => hasAll([...own, ...valuesIn(row)], values));
}

/** Whether both make the same assertion on differently written subjects that take the same input. */
function coversReworded(old: Proof, now: Proof): boolean {
  if (old.fed && !hasAll(valuesIn(allOf(now)), valuesIn(old.fed))) return false;
  const [was, is] = [old.written?.subject ?? old.subject, now.written?.subject ?? now.subject];
  const [had, has] = [valuesIn(`${old.subject} ${old.expected}`), valuesIn(`${now.subject} ${now.expected}`)];
  if (!hasAll(has, valuesIn(was))) return false;
  const isVague =
    old.kind === 'truthy' && old.negated === now.negated && now.matcher !== 'either' && now.kind !== 'exists';
  if (!isAsStrong(old, now) && !(isVague && /[(.]/.test(was) && had.length > 0 && hasAll(has, had))) return false;
  // A fallback in the subject makes it come out right whatever the code does.
  const fallbacks = (text: string): number => text.split(/ (?:\?\?|\|\||or|\?|if) /).length;
  if (fallbacks(now.subject) > fallbacks(old.subject)) return false;
  if (isVague && now.kind !== 'truthy') return true;
  const members = was
    .split(' ')
    .filter((token, at, all) => isName(token) && (all[at - 1] === '.' || all[at + 1] === '('));
  const dropped = members.filter((name) => !`${is} ${now.subject}`.split(' ').includes(name));
  return dropped.every((name) => !new RegExp(`\\b${name.replace(/\W/g, '.')}\\b`).test(now.owner.side.text));
}

/** An assertion on a whole value covers its parts, and one on a part shows that the whole exists. */
function implies(old: Proof, now: Proof): boolean {
  if (old.negated || now.negated) return false;
  const isPart = (part: string, whole: string): boolean =>
    part.startsWith(`${whole} . `) || part.startsWith(`${whole} [ `);
  if (old.kind === 'exists')
    return isPart(now.subject, old.subject) || (sameSubject(old, now) && now.kind === 'equal' && isAsStrong(old, now));
  if (now.kind !== 'equal' && now.matcher !== 'subset') return false;
  if (old.kind === 'match' && sameSubject(old, now)) return now.kind === 'equal' && isAsStrong(old, now);
  const isWithin = subjectsOf(old).some((part) => subjectsOf(now).some((whole) => isPart(part, whole)));
  if (!isWithin || !/[[{(]/.test(now.expected)) return false;
  if (old.subject === `${now.subject} . length`)
    return now.kind === 'equal' && !old.owner.proofs.some((one) => keyOf(one) === keyOf(now));
  return old.expected !== '' && ` ${now.expected} `.includes(` ${old.expected} `);
}

function placeOf({ owner }: Proof): string {
  return `${owner.side.path}\n${owner.test.suite.join('\n')}`;
}

function isOpaque(proof: Proof): boolean {
  return proof.kind === 'other' && proof.fed === proof.subject;
}

function calledIn(text: string): string[] {
  return text.split(' ').filter((token, at, all) => isName(token) && all[at + 1] === '(');
}

function subjectsOf(proof: Proof): string[] {
  return [proof.subject, proof.written?.subject ?? proof.subject];
}

function allOf(proof: Proof): string {
  return isOpaque(proof) ? proof.subject : `${proof.subject} ${proof.expected} ${proof.fed ?? ''}`;
}

function keyOf({ subject, matcher, negated, expected, tolerance, defused, fed }: Proof): string {
  return `${subject}\n${matcher}\n${negated}\n${expected}\n${tolerance}\n${defused}\n${fed ?? ''}`;
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let at = 0;
  for (const value of whole) if (value === part[at]) at++;
  return at === part.length;
}
