import { worstState } from './body.ts';
import type { Assertion, Call, Helper, Side, TestCase } from './model.ts';
import { isConstant, isLiteral } from './tokens.ts';

/** An assertion that a test makes, directly or through a helper. */
export interface Proof extends Assertion {
  /** The helper that holds it. */
  via?: string;
  /** The helper call that feeds it its values. */
  fed?: string;
  owner: Entry;
}

/** A test with all that its helpers add to it. */
export interface Entry {
  test: TestCase;
  side: Side;
  state: TestCase['state'];
  proofs: Proof[];
  rows: string[];
}

export type Helpers = ReadonlyMap<string, Helper>;

const ASSERTS = /^_?(assert|expect|verify|check|should)[A-Z_]/;
const MAX_DEPTH = 4;
const MAX_PROOFS = 2000;
const LABEL = /^"?(name|title|desc|description|label|id|msg|message|reason)"?$/;

/** The helpers that tests in other files may call: those of files that hold no tests. */
export function sharedHelpers(sides: Side[]): Helpers {
  return new Map(
    sides.flatMap((side) => (side.tests.some(({ state }) => state !== 'unseen') ? [] : [...side.helpers])),
  );
}

export function entryOf(test: TestCase, side: Side, shared: Helpers): Entry {
  const entry: Entry = { test, side, state: test.state, proofs: [], rows: [...test.rows] };
  const gather = (body: Helper, trail: Call[]): void => {
    const around = trail.find((call) => call.defused)?.defused;
    for (const assertion of body.assertions) {
      const isFed = assertion.kind === 'truthy' || (assertion.expected !== '' && !isConstant(assertion.expected));
      entry.proofs.push({
        ...assertion,
        defused: assertion.defused ?? around,
        line: trail[0]?.line ?? assertion.line,
        via: trail.at(-1)?.name,
        fed: trail.length === 0 ? undefined : isFed ? trail.map((call) => call.text).join(' ') : '',
        owner: entry,
      });
    }
    for (const call of body.calls) {
      const helper = side.helpers.get(call.name) ?? shared.get(call.name);
      if (!helper) {
        if (!ASSERTS.test(call.name) || body.assertions.some(({ line }) => line === call.line)) continue;
        const { name: matcher, text, line } = call;
        const defused = call.defused ?? around;
        entry.proofs.push({
          kind: 'other',
          matcher,
          subject: text,
          expected: '',
          negated: false,
          fed: text,
          defused,
          line,
          owner: entry,
        });
      } else if (
        trail.length < MAX_DEPTH &&
        entry.proofs.length < MAX_PROOFS &&
        !trail.some(({ name }) => name === call.name)
      ) {
        const skips = helper.state === 'skipped' && (call.defused || around) ? 'conditional' : helper.state;
        if (skips !== 'unseen') entry.state = worstState(entry.state, skips);
        gather(helper, [...trail, call]);
      }
    }
  };
  gather(test, []);
  return entry;
}

/** The literal values in normalised tokens, without keys and labels. */
export function valuesIn(text: string): string[] {
  const tokens = text.split(' ');
  return tokens.flatMap((token, at) => {
    if (!isLiteral(token) || (tokens[at + 1] === ':' && token.startsWith('"'))) return [];
    if (
      /^[:=]$/.test(tokens[at - 1] ?? '') &&
      token.startsWith('"') &&
      LABEL.test(tokens[at - 2] ?? '') &&
      isLabel(tokens, at)
    )
      return [];
    return [tokens[at - 1] === '-' ? `-${token}` : token];
  });
}

/** Whether `whole` has each of `part`, as many times. */
export function hasAll(whole: string[], part: string[]): boolean {
  const counts = new Map<string, number>();
  for (const one of whole) counts.set(one, (counts.get(one) ?? 0) + 1);
  return part.every((one) => {
    const left = counts.get(one) ?? 0;
    counts.set(one, left - 1);
    return left > 0;
  });
}

/** A row's title is its first field, or a named argument; a `name` further in is data. */
function isLabel(tokens: string[], at: number): boolean {
  return tokens[at - 1] === '=' ? /^(id|msg|reason)$/.test(tokens[at - 2] ?? '') : at === 3 && tokens[0] === '{';
}
