import type { Review } from '../../agents/blocks/verify.ts';
import type { Verdict } from '../../model/records.ts';
import type { Task } from '../../model/unit.ts';
import { normalizeId } from '../../plans/ids.ts';
import type { Work } from '../gate.ts';

/** Something that needs a verdict. */
export type JudgedSubject = Pick<Verdict, 'unit' | 'subject' | 'n' | 'text'>;

type Answer = Review['verdicts'][number];

/** The tasks that the implementer called completed or manual. */
export function judgedTasks({ unit, claim }: Work): Task[] {
  return unit.tasks.filter((task) => claim.completed.includes(task.n) || claim.manual.includes(task.n));
}

export function subjectsOf(work: Work): JudgedSubject[] {
  const unit = work.unit.id;
  return [
    ...work.unit.criteria.map((text, at): JudgedSubject => ({ unit, subject: 'criterion', n: at + 1, text })),
    ...judgedTasks(work).map(({ n, text }): JudgedSubject => ({ unit, subject: 'task', n, text })),
  ];
}

export function subjectName({ unit, subject, n }: JudgedSubject): string {
  return `${unit} | ${subject === 'task' ? 'task ' : ''}${n}`;
}

const SEVERITY = { NOT_MET: 0, UNVERIFIED: 1, MET: 2 };

/** The reviewer's verdict on a subject. If it gave several, the worst. */
export function verdictOn(subject: JudgedSubject, review: Review): Verdict | undefined {
  const [answer] = review.verdicts
    .filter((candidate) => isAbout(candidate, subject))
    .sort((a, b) => SEVERITY[a.verdict] - SEVERITY[b.verdict]);
  if (!answer) return undefined;
  return { ...subject, verdict: answer.verdict, ...(answer.tag ? { tag: answer.tag } : {}), evidence: answer.evidence };
}

export function sameUnit(a: string, b: string): boolean {
  const bare = (id: string): string => normalizeId(id.replace(/^(sprint|phase:?)\s+/i, '')).toLowerCase();
  return bare(a) === bare(b);
}

function isAbout(answer: Answer, subject: JudgedSubject): boolean {
  if (!sameUnit(answer.unit, subject.unit) || answer.subject !== subject.subject) return false;
  if (answer.n !== undefined) return answer.n === subject.n;
  const quoted = words(answer.quoted ?? '');
  const text = words(subject.text);
  // A long criterion may be quoted by its start, with an ellipsis.
  return quoted !== '' && (quoted === text || (/(…|\.\.\.)\W*$/.test(answer.quoted ?? '') && text.startsWith(quoted)));
}

function words(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}
