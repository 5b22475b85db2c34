import { type Proof, proofItems } from '../../model/proof.ts';
import type { CheckResult, Finding } from '../../model/records.ts';
import { testList } from '../../model/tests.ts';
import type { Task, Unit } from '../../model/unit.ts';
import { compose, instructions, render, type Skills } from './skills.ts';
import { clip, commaList, inline, taskValues, type Values } from './template.ts';

export interface ReviewBrief {
  units: { unit: Unit; notes?: string[]; judged: { task: Task; claim: 'completed' | 'manual' }[]; blocked: Task[] }[];
  context: string;
  appRoot: string;
  /** The diff's paths are relative to it. */
  repoRoot: string | null;
  conventionFiles: string[];
  /** The diff itself; or, when too large, its files and where to read it; or null outside git. */
  diff: { text: string } | { files: string[]; path: string } | null;
  lowConfidence: boolean;
  /** Files in the diff that the user committed while the implementer was at work. */
  unattributed?: string[];
  checks: CheckResult[];
  proof?: Proof[];
  flags: { id: string; finding: Finding }[];
  /** Whether a browser gate follows. */
  waveTest: boolean;
  /** Checks may fail on purpose at this point of the plan. */
  midway?: boolean;
  /** What was missing or miscited in an earlier answer. */
  problems?: string[];
}

const CHECK_OUTPUT_LENGTH = 6000;
const FLAG_DETAIL_LENGTH = 12_000;
const KNOWN_FAILURES = 20;
const PROOF_TESTS = 30;
const LISTED_FILES = 300;

export function reviewPrompt(skills: Skills, brief: ReviewBrief): string {
  const { diff, checks, flags, proof = [], problems = [] } = brief;
  const large = diff && 'files' in diff ? diff : null;
  const diffText = diff && 'text' in diff ? diff.text : null;
  const evidence = render(skills, 'review/brief.md', {
    appRoot: inline(brief.appRoot),
    repoRoot: inline(brief.repoRoot ?? ''),
    conventionFiles: commaList(brief.conventionFiles),
    waveTest: brief.waveTest,
    mayBeRed: brief.midway === true && checks.some(({ ok }) => !ok),
    context: brief.context.trim(),
    units: brief.units.map(unitValues),
    checks: checks.map((check) => ({
      command: inline(check.command),
      ok: check.ok,
      known: inline(testList(check.known?.filter((id) => !check.tests?.addedRed?.includes(id)) ?? [], KNOWN_FAILURES)),
      addedRed: inline(testList(check.tests?.addedRed ?? [], KNOWN_FAILURES)),
      optional: check.optional && !brief.midway,
      output: clip(check.excerpt, CHECK_OUTPUT_LENGTH / checks.length),
    })),
    hasProof: proof.length > 0,
    proof: proof.map(proofValues),
    flags: flags.map(({ id, finding }) => ({
      flag: id,
      suspect: finding.flag === 'suspect',
      charged: commaList(finding.units),
      place: inline([finding.file, finding.line].filter(Boolean).join(':')),
      message: inline(finding.message),
      detail: clip(finding.detail ?? '', FLAG_DETAIL_LENGTH / flags.length),
    })),
    lowConfidence: brief.lowConfidence && diff !== null,
    unattributed: commaList(brief.unattributed?.slice(0, LISTED_FILES) ?? []),
    noGit: diff === null,
    unchanged: diffText !== null && !diffText.trim(),
    diff: diffText?.trim() ? diffText : '',
    diffPath: inline(large?.path ?? ''),
    files: large?.files.slice(0, LISTED_FILES).join('\n') ?? '',
    moreFiles: Math.max(0, (large?.files.length ?? 0) - LISTED_FILES),
  });
  const again =
    problems.length > 0
      ? render(skills, 'review/again.md', { problems: problems.map((text) => ({ text: inline(text) })) })
      : '';
  return compose(skills, 'review', [instructions(skills, 'review'), evidence, again]);
}

function proofValues(proof: Proof): Values {
  const items = proofItems(proof).map(inline);
  return {
    id: inline(proof.unit),
    failing: items.slice(0, PROOF_TESTS).join('\n'),
    moreFailing: Math.max(0, items.length - PROOF_TESTS),
    unproved: proof.outcome === 'unproved',
    unknown: proof.outcome === 'unknown',
  };
}

function unitValues({ unit, notes = [], judged, blocked }: ReviewBrief['units'][number]): Values {
  const manual = unit.tasks.filter((task) => task.status === 'manual' && !judged.some((one) => one.task.n === task.n));
  return {
    nothingToJudge: unit.criteria.length + judged.length === 0,
    id: inline(unit.id),
    title: inline(unit.title),
    redo: unit.redo !== undefined,
    unitText: unit.text.trim(),
    notes: notes.map((note) => ({ note })),
    criteria: unit.criteria.map((text, index) => ({ n: index + 1, text: inline(text) })),
    judged: judged.map(({ task, claim }) => ({ ...taskValues(unit, task), claim: claim.toUpperCase() })),
    blocked: commaList(blocked.map((task) => task.n)),
    manual: commaList(manual.map((task) => task.n)),
  };
}
