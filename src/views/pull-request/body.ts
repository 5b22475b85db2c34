import { onlyDidNotLoad, proofItems } from '../../model/proof.ts';
import { reasonForPerson, undecided, type Verdict } from '../../model/records.ts';
import { isToDo, type Unit } from '../../model/unit.ts';
import { type BuiltUnit, changedBy, type Facts } from '../../publish/facts.ts';
import { withoutReferences } from '../../system/github-text.ts';
import { mask } from '../../system/mask.ts';
import { oneLine, unique } from '../../system/text.ts';
import { count, duration } from '../format.ts';
import { bullets, code, grid, inertText, link, page, part } from '../markdown.ts';
import { type Tally, tally, tallyByRole, tallyByUnit } from '../usage.ts';
import { GATE_NAMES, planName } from '../wording/names.ts';
import { parkReason } from '../wording/parked.ts';
import { proofsIn, proofText } from '../wording/proof.ts';
import { flakyLines } from '../wording/tests.ts';
import { costText } from '../wording/usage.ts';

/** How much is told. */
interface Detail {
  /** Goals, the implementers' notes, the names of the tests in a proof, and the cost by unit. */
  notes: boolean;
  /** The most characters of a reviewer's words. */
  evidence: number;
  /** The criteria that are met. */
  criteria: boolean;
  /** The most units that get a section, and the most items of a list. */
  units: number;
  items: number;
}

const FULL: Detail = { notes: true, evidence: 400, criteria: true, units: Infinity, items: Infinity };
/** Each step gives up what a reviewer needs least of what is left. */
const SHORTER: Partial<Detail>[] = [
  {},
  { notes: false },
  { evidence: 0 },
  { criteria: false },
  ...[200, 100, 50, 20, 0].map((units) => ({ units, items: 200 })),
  ...[50, 10, 1].map((items) => ({ items })),
];

export function pullRequestTitle({ plans }: Facts): string {
  return mask(plans.map(planName).join('; ')) || 'Work of phase-run';
}

export function isDraft(facts: Facts): boolean {
  return obstacles(facts).length > 0;
}

/** The body of a plan's pull request, in at most `limit` characters. */
export function planBody(facts: Facts, limit: number): string {
  let detail = FULL;
  for (const step of SHORTER) {
    detail = { ...detail, ...step };
    const body = render(facts, detail);
    if (body.length <= limit) return body;
  }
  return '';
}

function render(facts: Facts, detail: Detail): string {
  const { built } = facts;
  const items = (lines: string[]): string => {
    const all = unique(lines);
    return bullets([
      ...all.slice(0, detail.items),
      all.length > detail.items && `… and ${all.length - detail.items} more`,
    ]);
  };
  const checks = built.flatMap(({ job }) => job.results.flatMap((result) => result.checks));
  return page(
    `# ${said(pullRequestTitle(facts))}`,
    overview(facts),
    detail.notes ? '' : "_Shortened to fit GitHub's limit. `phase-run log UNIT` has the rest._",
    part('## Not ready to merge', items(obstacles(facts))),
    part('## Left for a person', items(forPerson(facts))),
    part('## Excused', items(built.flatMap(excused))),
    part('## Tests that already failed', items(checks.flatMap(({ known }) => known ?? []).map(name))),
    part('## Flaky tests', items(flakyLines(facts.flaky).map(name))),
    part(
      '## What was built',
      ...built.slice(0, detail.units).map((unit) => unitSection(facts, unit, detail)),
      built.length > detail.units ? `… and ${built.length - detail.units} more, which the commits name.` : '',
    ),
    part('## The rest of the plan', items(elsewhere(facts))),
    cost(facts, detail),
  );
}

function overview(facts: Facts): string {
  const criteria = facts.built.flatMap((unit) => criteriaOf(facts, unit));
  const met = criteria.filter(({ verdict }) => verdict === 'MET').length;
  const noun = facts.plans[0]?.format === 'phase' ? 'sprint' : 'task';
  return [
    `phase-run built ${count(facts.built.length, noun)}.`,
    criteria.length > 0 && `Criteria met: ${met} of ${criteria.length}.`,
    `Cost: ${spent(tally(facts.calls))}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What is parked, blocked or unverified. */
function obstacles(facts: Facts): string[] {
  const units = unitsOf(facts);
  const parked = [...facts.parked].filter(([id]) => units.some((unit) => unit.id === id && unit.tasks.some(isToDo)));
  return [
    ...parked.map(([id, work]) => {
      const failure = work.cause.kind === 'gate' ? work.cause.failures[0]?.message : '';
      const why = [parkReason(work), reasonForPerson(work.cause) || failure].filter(Boolean).join(': ');
      return `${label(id)} is parked (${said(why)})${work.branch && `, on the local branch ${name(work.branch)}`}`;
    }),
    ...facts.unfinished.map((id) => `${label(id)} was begun, and has not passed its gates`),
    ...tasksMarked(facts, 'blocked').map(({ id, task }) => `${label(id)} is blocked: ${task}`),
    ...facts.built.flatMap((unit) => {
      const { id, job } = unit;
      const isJudged = job.approved || job.results.some(({ reviewed }) => reviewed);
      return [
        ...undecided(job.results)
          .filter((verdict) => verdict.unit === id && !job.approved)
          .map((verdict) => `${label(id)} is unverified: ${said(verdict.text)} — ${said(verdict.evidence)}`),
        ...(unit.commit || changedBy(job).length === 0 ? [] : [`${label(id)} is not committed`]),
        ...(isJudged ? [] : [`${label(id)} is unverified: no reviewer judged it`]),
        ...job.skippedGates.map((gate) => `${label(id)} is unverified: a gate was skipped (${GATE_NAMES[gate]})`),
      ];
    }),
  ];
}

function forPerson(facts: Facts): string[] {
  return [
    ...tasksMarked(facts, 'manual').map(({ id, task }) => `${label(id)} ${task}`),
    ...facts.built.flatMap(({ id, job }) =>
      (job.claims.get(id)?.followUps ?? []).map((line) => `${label(id)} suggested by its implementer: ${said(line)}`),
    ),
    ...facts.closing.map(
      (commit) =>
        `The message of ${commitLink(facts, commit)} closes an issue when it is merged. Check that it should.`,
    ),
  ];
}

function excused({ id, job, amended }: BuiltUnit): string[] {
  const jobs = [...amended.map((earlier) => earlier.job), job];
  const waived = jobs.flatMap((one) => one.waived);
  return jobs
    .flatMap(({ results }) => results)
    .flatMap(({ findings }) => findings)
    .filter(({ units }) => units.includes(id))
    .flatMap(
      ({
        id: finding,
        file,
        message,
        excused = waived.includes(finding) ? { by: 'waived', reason: '' } : undefined,
      }) => {
        if (!excused) return [];
        const how =
          excused.by === 'waived' ? 'waived by a person' : `${excused.by} by the reviewer: ${said(excused.reason)}`;
        return `${label(id)} ${file && !message.includes(file) ? `${name(file)}: ` : ''}${said(message)} — ${how}`;
      },
    );
}

function elsewhere(facts: Facts): string[] {
  const known = new Set([
    ...facts.built.map(({ id }) => id),
    ...facts.merged,
    ...facts.parked.keys(),
    ...facts.unfinished,
  ]);
  const phases = facts.plans.filter(({ format }) => format === 'phase').flatMap(({ units }) => units);
  const ticked = phases.filter(({ id, tasks }) => !known.has(id) && tasks.some(({ status }) => status === 'done'));
  const open = unitsOf(facts).filter(
    ({ id, tasks }) => !known.has(id) && tasks.some(({ status }) => status === 'open'),
  );
  return [
    ...(['deferred', 'cut'] as const).flatMap((status) =>
      tasksMarked(facts, status).map(({ id, task }) => `${label(id)} ${status}: ${task}`),
    ),
    ...open.map(({ id, title }) => `${label(id)} not built yet: ${said(title)}`),
    ...ticked.map(({ id, title }) => `${label(id)} is ticked, but no run here verified it: ${said(title)}`),
    ...(facts.merged.length > 0 ? [`Already on the default branch: ${said(facts.merged.join(', '))}`] : []),
  ];
}

function unitSection(facts: Facts, unit: BuiltUnit, detail: Detail): string {
  const { id, job, commit } = unit;
  const planned = unitsOf(facts).find((one) => one.id === id);
  const title = job.past.titles?.get(id) ?? planned?.title ?? '';
  const verify = job.results.find(({ gate }) => gate === 'verify');
  const checks = (verify?.checks ?? []).map(
    ({ command, ok, known }) =>
      `${name(command)} ${!ok ? 'failed' : known?.length ? 'has only known failures' : 'passed'}`,
  );
  const claim = job.claims.get(id);
  const notes = [claim?.notes ?? '', ...(claim?.decisions ?? [])].filter((note) => note && !/^none\.?$/i.test(note));
  const criteria = criteriaOf(facts, unit).filter(({ verdict }) => detail.criteria || verdict !== 'MET');
  return [
    `### ${said(`${id}: ${title}`)}`,
    detail.notes && planned?.goal !== title && said(planned?.goal ?? ''),
    bullets([
      commit ? `Commit: ${commitLink(facts, commit)}` : 'Not committed',
      ...unit.amended.map((earlier) => earlier.commit && `It amends ${commitLink(facts, earlier.commit)}`),
      `Checks: ${checks.slice(0, detail.items).join(', ') || 'none ran'}`,
      job.approved && 'Accepted by a person',
      ...proofsIn(verify, id).map((proof) => {
        const tests = detail.notes && !onlyDidNotLoad(proof) ? proofItems(proof).slice(0, 5).map(name) : [];
        return `Proof: ${said(proofText(proof))}${tests.length > 0 ? ` (${tests.join(', ')})` : ''}`;
      }),
      detail.notes && notes.length > 0 && `The implementer says: ${said(notes.join('; '), 800)}`,
    ]),
    grid(
      ['Criterion', 'Verdict', 'Evidence'],
      criteria.map((one) => [said(one.text), VERDICTS[one.verdict], evidence(facts, unit, one.evidence, detail)]),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

const VERDICTS = { MET: '✓ met', NOT_MET: '✗ not met', UNVERIFIED: '? unverified' };

/** The verdicts on a unit's criteria. Without a review, they are the plan's criteria, unverified. */
function criteriaOf(facts: Facts, { id, job }: BuiltUnit): Pick<Verdict, 'text' | 'verdict' | 'evidence'>[] {
  const open = undecided(job.results);
  const verdicts = job.results
    .flatMap((result) => result.verdicts)
    .filter(({ unit, subject }) => unit === id && subject === 'criterion')
    .map((one) =>
      one.verdict === 'UNVERIFIED' && !open.includes(one)
        ? { ...one, verdict: 'MET' as const, evidence: 'The browser test passed.' }
        : one,
    );
  if (verdicts.length > 0) return verdicts;
  const planned = unitsOf(facts).find((unit) => unit.id === id)?.criteria ?? [];
  return planned.map((criterion) => ({ text: criterion, verdict: 'UNVERIFIED', evidence: '' }));
}

function evidence({ web }: Facts, { commit, places }: BuiltUnit, words: string, detail: Detail): string {
  const place = places.get(words);
  if (!place || !web) return said(words, detail.evidence || 80);
  const cited = place.line ? `${place.path}:${place.line}` : place.path;
  // Without `plain`, GitHub renders a markdown file and shows no lines.
  const anchor = place.line ? `${/\.(?:md|markdown)$/i.test(place.path) ? '?plain=1' : ''}#L${place.line}` : '';
  const linked = `${link(withoutReferences(cited), place.path, `${web}/blob/${commit}/`).slice(0, -1)}${anchor})`;
  const rest = words.startsWith(`${cited} `) || words === cited ? words.slice(cited.length) : words;
  return detail.evidence ? `${linked} ${said(rest, detail.evidence)}`.trimEnd() : linked;
}

function cost({ calls, runs }: Facts, detail: Detail): string {
  if (calls.length === 0) return '';
  const table = (by: string, rows: [string, Tally][]): string =>
    grid(
      [by, 'Calls', 'Time', 'Cost'],
      rows.map(([one, used]) => [said(one, 100), String(used.calls), duration(used.ms), spent(used)]),
    );
  return part(
    `## Cost of ${count(runs, 'run')}`,
    table('Role', [...tallyByRole(calls), ['total', tally(calls)]]),
    detail.notes ? table('Unit', tallyByUnit(calls)) : '',
  );
}

function spent({ costUsd }: Tally): string {
  return costText(costUsd).replace(/^cost /, '');
}

function tasksMarked(facts: Facts, status: Unit['tasks'][number]['status']): { id: string; task: string }[] {
  return unitsOf(facts).flatMap(({ id, tasks }) =>
    tasks
      .filter((task) => task.status === status)
      .map((task) => {
        const reason = facts.built.find((unit) => unit.id === id)?.job.claims.get(id)?.reasons[task.n];
        return { id, task: said(reason ? `${task.text} — ${reason}` : task.text) };
      }),
  );
}

function unitsOf({ plans }: Facts): Unit[] {
  return plans.flatMap(({ units }) => units);
}

function commitLink({ web }: Facts, commit: string): string {
  return web ? link(commit.slice(0, 7), commit, `${web}/commit/`) : code(commit.slice(0, 7));
}

function label(id: string): string {
  return `**${said(id, 100)}**`;
}

function said(words: string, max = 400): string {
  return inertText(words, max);
}

/** The name of a test, a file or a command. */
function name(value: string): string {
  return code(withoutReferences(oneLine(mask(value), 300)));
}
