import type { Flag } from '../flag.ts';
import { sameSubject } from './cover.ts';
import { groupBy } from './group.ts';
import type { Proof } from './proofs.ts';
import { sameExpected } from './strength.ts';
import { display } from './tokens.ts';

/** A flag about one test, before identical flags about many tests are merged. */
export interface TestFinding extends Pick<Flag, 'level' | 'kind' | 'file' | 'line'> {
  name: string;
  suite: string[];
  /** What happened to the test, worded to follow its name. */
  fate: string;
  /** It applies to the whole file. */
  isFileWide?: boolean;
}

const MAX_APART = 4;
const MAX_NAMED = 12;
const VERBS = new Map(
  Object.entries({ same: 'is', equal: 'equals', 'strict-equal': 'strictly equals', 'loose-equal': 'loosely equals' }),
);
const DEFUSED = {
  swallowed: 'can no longer fail it: the error is swallowed',
  unreachable: 'is never reached',
  conditional: 'now runs only on a condition',
  tautology: 'holds whatever the code does',
  unawaited: 'is no longer awaited',
};

export function toFlags(findings: TestFinding[]): Flag[] {
  const groups = groupBy(findings, ({ file, level, kind }) => `${file}\n${level}\n${kind}`);
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const idOf = ({ suite, name }: TestFinding): string => [...suite, name].join(' > ');
    const isFolded = group.length > MAX_APART || (group.length > 1 && first.isFileWide);
    const parts = isFolded ? [group] : [...groupBy(group, idOf).values()];
    return parts.map((part): Flag => {
      const { level, kind, file, line, name, fate } = part[0] ?? first;
      const others = part.slice(1, MAX_NAMED).map((one) => quote(one.name));
      if (part.length > MAX_NAMED) others.push(`and ${part.length - MAX_NAMED} more`);
      const message = `${quote(name)} ${fate}${others.length > 0 ? `; likewise ${others.join(', ')}` : ''}`;
      return { level, kind, file, line, key: part.map(idOf).sort().join('\n'), message };
    });
  });
}

/** What became of an assertion, judged by the new one that most likely took its place. */
export function describeLoss(old: Proof, spare: Proof[]): { kind: string; fate: string; line?: number } {
  const now =
    spare.find((one) => sameSubject(old, one) && one.matcher === old.matcher) ??
    spare.find((one) => sameSubject(old, one)) ??
    spare.find((one) => one.defused || one.matcher === old.matcher);
  if (!now) return { kind: 'assertion-removed', fate: `no longer asserts ${show(old)}` };
  const { line } = now;
  if (now.defused && now.defused !== old.defused) {
    return { kind: 'assertion-defused', fate: `asserts ${show(now)}, which ${DEFUSED[now.defused]}`, line };
  }
  if (old.matcher === now.matcher && old.negated === now.negated) {
    if (old.tolerance !== now.tolerance && sameExpected(old, now)) {
      return {
        kind: 'tolerance-loosened',
        fate: `allows a difference of ${now.tolerance}, where it allowed ${old.tolerance}`,
        line,
      };
    }
    return { kind: 'expectation-changed', fate: `asserts ${show(now)}, where it asserted ${show(old)}`, line };
  }
  return { kind: 'assertion-weakened', fate: `asserts ${show(now)}, where it asserted ${show(old)}`, line };
}

function show(proof: Proof): string {
  if (proof.fed) return `\`${display(proof.fed)}\``;
  const subject = display(proof.written?.subject ?? proof.subject);
  return `\`${[subject, proof.negated ? 'not' : '', VERBS.get(proof.matcher) ?? proof.matcher, display(proof.expected)].filter(Boolean).join(' ')}\``;
}

function quote(name: string): string {
  const plain = name.replace(/\s+/g, ' ');
  return `"${plain.length > 100 ? `${plain.slice(0, 99)}…` : plain}"`;
}
