import * as z from 'zod';
import type { VerdictTag, VerdictValue } from '../../model/records.ts';
import { isRecord } from '../../system/json.ts';
import { oneLine } from '../../system/text.ts';
import { type Parsed, parseBlock } from './block.ts';
import { unwrap } from './decoration.ts';
import { asText, type BlockShape, cells, itemList } from './fields.ts';

export interface Review {
  verdicts: {
    unit: string;
    subject: 'criterion' | 'task';
    /** The subject is named by its number or by its text. */
    n?: number;
    quoted?: string;
    verdict: VerdictValue;
    tag?: VerdictTag;
    evidence: string;
  }[];
  flags: { id: string; answer: 'EXPECTED' | 'DISMISS'; reason: string }[];
  /** Flags of the reviewer's own. */
  added: { unit: string; text: string }[];
  notes: string[];
}

type Row = Review['verdicts'][number];

const SHAPE: BlockShape = { title: 'VERIFY RESULT', keys: ['CRITERIA', 'FLAGS', 'NOTES'] };
const VERDICT = /^[^a-z<]*(not[\\ _-]*met|unmet|met|unverified)[^a-z]*(?:(wave[ _-]?test|manual|blocked)[^a-z]*)?$/i;
const LEADING_TAG = /^[([](wave[ _-]?test|manual|blocked)[)\]]\s*/i;

const rowList = z.preprocess((value) => (Array.isArray(value) ? value.map(jsonRow) : value), itemList);

const schema = z.object({
  // A row that cannot be read is a missing verdict, which the gate asks for again.
  CRITERIA: rowList.transform((rows, context) => {
    const verdicts = rows.flatMap((row) => readVerdict(row) ?? []);
    if (rows.length > 0 && verdicts.length === 0) {
      context.addIssue({ code: 'custom', message: `no row holds a verdict, as in "${oneLine(rows[0] ?? '', 80)}"` });
    }
    return verdicts;
  }),
  FLAGS: rowList.optional().transform((rows) => readFlags(rows ?? [])),
  NOTES: itemList,
});

export function parseVerifyResult(text: string): Parsed<Review> {
  const parsed = parseBlock(text, SHAPE, schema);
  if (!parsed.ok) return parsed;
  const { CRITERIA, FLAGS, NOTES } = parsed.value;
  return { ok: true, value: { verdicts: CRITERIA, ...FLAGS, notes: NOTES } };
}

function readVerdict(row: string): Row | null {
  const parts = cells(row);
  // A quoted criterion may hold bars of its own, so the verdict is looked for rather than counted to.
  const at = parts.findIndex((cell, index) => index >= 2 && VERDICT.test(cell));
  const unit = unitId(parts[0] ?? '');
  if (at < 0 || !unit || /^<.*>$/.test(unit)) return null;
  const [, word = '', ownTag] = VERDICT.exec(parts[at] ?? '') ?? [];
  const verdict = /^met$/i.test(word) ? 'MET' : /^unverified$/i.test(word) ? 'UNVERIFIED' : 'NOT_MET';
  const rest = parts
    .slice(at + 1)
    .join('|')
    .trim();
  const tag = (ownTag ?? LEADING_TAG.exec(rest)?.[1])?.toLowerCase().replace(/^wave.*/, 'wave-test');
  return {
    unit,
    ...readSubject(parts.slice(1, at).join('|')),
    verdict,
    ...(tag ? { tag: tag as VerdictTag } : {}),
    evidence: unwrap(rest.replace(LEADING_TAG, '')),
  };
}

function readSubject(cell: string): Pick<Row, 'subject' | 'n' | 'quoted'> {
  const text = unwrap(cell);
  const numbered = /^(task|t|criterion|criteria|ac|c)?[\s-]*#?(\d+)(?:\.?$|[.:)]\s|\s+[-–—("“])/i.exec(text);
  if (numbered && !/^["“']/.test(cell.trim())) {
    return { subject: /^t/i.test(numbered[1] ?? '') ? 'task' : 'criterion', n: Number(numbered[2]) };
  }
  const task = /^task:?\s+(["“].*)$/i.exec(text);
  return task ? { subject: 'task', quoted: unwrap(task[1] ?? '') } : { subject: 'criterion', quoted: text };
}

/** Any other answer leaves its flag unanswered, which blocks. */
function readFlags(rows: string[]): Pick<Review, 'flags' | 'added'> {
  const flags: Review['flags'] = [];
  const added: Review['added'] = [];
  for (const row of rows) {
    const [first = '', second = '', ...rest] = cells(row);
    const id = unwrap(first).toUpperCase();
    const text = rest.join('|').trim();
    const answer = /^[^a-z<]*(expected|dismiss)(?:ed)?[^a-z]*$/i.exec(second)?.[1]?.toUpperCase();
    if (id === 'NEW' && text) added.push({ unit: unitId(second), text });
    else if (id === 'NEW' && second.trim()) added.push({ unit: '', text: second.trim() });
    else if (answer === 'EXPECTED' || answer === 'DISMISS') flags.push({ id, answer, reason: text });
  }
  return { flags, added };
}

function unitId(cell: string): string {
  return unwrap(unwrap(cell).replace(/^sprint\s+/i, ''));
}

/** A row given as a JSON object, as the line that it stands for. */
function jsonRow(item: unknown): unknown {
  if (!isRecord(item)) return item;
  const row = Object.fromEntries(Object.entries(item).map(([key, value]) => [key.toLowerCase(), asText(value)]));
  const unit = row.unit || row.sprint;
  const reason = row.evidence || row.reason || row.text;
  const verdict = row.verdict || row.status;
  const id = row.id || row.flag || 'NEW';
  if (row.answer || /^(expected|dismiss)/i.test(verdict ?? '')) return [id, row.answer || verdict, reason].join(' | ');
  if (!verdict) return [id, unit, reason].join(' | ');
  const task = row.task || (row.subject === 'task' && row.n);
  const subject = task ? `task ${task}` : row.criterion || row.n || row.quoted || row.subject;
  return [unit, subject, row.tag ? `${verdict} (${row.tag})` : verdict, reason].join(' | ');
}
