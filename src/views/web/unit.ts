import { basename } from 'node:path';
import { lastEvaluation } from '../../model/feature.ts';
import { type GateResult, undecided, type Verdict } from '../../model/records.ts';
import type { TaskStatus } from '../../model/unit.ts';
import { clock, count, duration, list } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { usedBy } from '../run-view/run-view.ts';
import { isBuilt, LOOKS, type Look, stageOf } from '../run-view/status.ts';
import type { UnitEvent, UnitView } from '../run-view/types.ts';
import { failedBy } from '../run-view/units.ts';
import { FAILURE_WORDS } from '../wording/causes.ts';
import { statusText } from '../wording/gate-status.ts';
import { GATE_NAMES } from '../wording/names.ts';
import { type Message, passage } from '../wording/passage.ts';
import { proofsIn } from '../wording/proof.ts';
import { type Linker, linker } from './citations.ts';
import { spent } from './costs.ts';
import { diffView } from './diff.ts';
import {
  checkRow,
  cited,
  findingRow,
  judged,
  judgedList,
  output,
  proofRow,
  testRows,
  VERDICTS,
  verdictRow,
} from './evidence.ts';
import { badge, iso, leftOut, part, planText, prose, type Scene, signed } from './scene.ts';

const MAX_CHAPTERS = 40;
const TASKS: Record<TaskStatus | 'claimed' | 'working', Look> = {
  open: LOOKS.waiting,
  active: LOOKS.waiting,
  working: { ...LOOKS.building, word: 'Working' },
  claimed: { ...LOOKS.built, word: 'Claimed' },
  done: LOOKS.done,
  blocked: LOOKS.blocked,
  manual: { ...LOOKS.manual, word: 'Manual' },
  cut: { ...LOOKS.skipped, word: 'Cut' },
  deferred: { ...LOOKS.skipped, word: 'Deferred' },
};

/** All that is known of one unit. `aside` goes beside its name. */
export function unitPanel(unit: UnitView, scene: Scene, id: string, aside?: Content): Html {
  const results = unit.history.flatMap((unitEvent) => (unitEvent.kind === 'gate' ? unitEvent.result : []));
  const used = usedBy(unit);
  const facts = [
    used && count(used.calls, 'call'),
    used?.ms && duration(used.ms),
    used?.costUsd.reported && spent(used.costUsd),
    unit.dependsOn.length > 0 && `needs ${list(unit.dependsOn)}`,
  ];
  const earlier = !unit.job && scene.builtLink?.(unit.id);
  const first = scene.whole ? 0 : Math.max(0, unit.history.length - MAX_CHAPTERS);
  const isFixed = unit.id === scene.runView.summary.feature?.schedule.id;
  const patch = scene.patches?.get(unit.id);
  const link = linker(patch, id);
  // An attempt that failed before its review leaves the work unjudged again.
  const since = results.findLastIndex(({ gate }) => gate === 'verify');
  const current = results.slice(Math.max(since, 0));
  const proofs = proofsIn(results[since], unit.id).map(proofRow);
  const tests = testRows(
    current.flatMap(({ checks }) => checks),
    results.flatMap(({ checks }) => checks),
  );
  const history = unit.history
    .slice(first)
    .map((one, index) => unitEvent(one, unit, `${id}-${first + index}`, isFixed, link));
  return html`<section class="panel unit" id="${id}" tabindex="-1"><header><h2>${unit.name}${unit.title && html` — ${planText(unit.title)}`}</h2>${aside}</header>
<p class="eyebrow">${badge(LOOKS[stageOf(scene.runView, unit, scene.live)])}<span>${facts.filter(Boolean).join(' · ')}</span></p>
${earlier && html`<p class="note" id="${id}-earlier">An earlier run worked on it. <a href="${earlier}">See its evidence and changes</a></p>`}${part(id, 'Tasks', judgedList(tasks(unit, scene)))}${part(id, 'Criteria', judgedList(evaluated(unit, scene) ?? criteria(unit, current, link)))}
${part(id, 'Proof', judgedList(proofs))}${part(id, 'Tests', judgedList(tests))}
${part(id, 'Attempts', history.length > 0 && [first > 0 && leftOut(count(first, 'earlier step'), scene), history])}
${part(id, 'Screenshots', screenshots(results, scene))}${part(id, 'Changes', patch && diffView(patch, unit, id))}</section>`;
}

function tasks(unit: UnitView, { live, runView }: Scene): Html[] {
  const claim = unit.history.findLast((one) => one.kind === 'claim')?.claim;
  return unit.tasks.map(({ n, text, status }) => {
    const said = status === 'open' || status === 'active' ? unit.progress.get(n) : undefined;
    const working = said === 'start' && (live || runView.bare);
    const state = said === 'done' ? (unit.stage === 'done' ? 'done' : 'claimed') : working ? 'working' : status;
    return judged(TASKS[state], text, status !== 'done' && cited(claim?.reasons[n]));
  });
}

/** A feature's criteria are decided by the items that cover them. */
function evaluated(unit: UnitView, { runView }: Scene): Html[] | undefined {
  const { feature } = runView.summary;
  if (unit.id !== feature?.schedule.id) return undefined;
  const looks = { verified: VERDICTS.MET, failed: VERDICTS.NOT_MET, undetermined: VERDICTS.UNVERIFIED };
  return lastEvaluation(feature)?.criteria.map(({ text, items, mark }) =>
    judged(looks[mark], text, cited(list(items))),
  );
}

/** The verdicts among the results of the latest attempt. */
function criteria(unit: UnitView, current: GateResult[], link: Linker): Html[] {
  const latest = new Map<string, Verdict | null>(unit.criteria.map((text) => [text, null]));
  for (const verdict of current.flatMap(({ verdicts }) => verdicts))
    if (verdict.unit === unit.id && verdict.subject === 'criterion') latest.set(verdict.text, verdict);
  const open = undecided(current);
  return [...latest].map(([text, verdict]) => {
    if (!verdict)
      return judged(!unit.job && isBuilt(unit) ? { ...VERDICTS.none, word: 'Earlier' } : VERDICTS.none, text);
    const decided = verdict.verdict === 'UNVERIFIED' && !open.includes(verdict);
    return decided
      ? judged({ ...VERDICTS.MET, word: 'Tested' }, text, cited('Left to the wave test, which passed.'))
      : verdictRow(verdict, link);
  });
}

function unitEvent(one: UnitEvent, unit: UnitView, id: string, isFixed: boolean, link: Linker): Html {
  const [line, body] = told(one, unit.id, isFixed, link);
  const head = html`${signed(line)}<span class="when">attempt ${one.attempt}<time> · ${clock(iso(one.at))}</time></span>`;
  if (!body) return html`<div class="history-item" id="${id}"><div class="summary">${head}</div></div>`;
  const open = line.tone === 'bad' && unit.stage !== 'done' && one === unit.history.at(-1);
  return html`<details class="history-item" id="${id}" ${open && 'open'}><summary class="summary">${head}</summary><div class="body">${body}</div></details>`;
}

/** `isFixed` is for a feature as a whole, which only fixers work on. */
function told(one: UnitEvent, unit: string, isFixed: boolean, link: Linker): [Message, Content] {
  switch (one.kind) {
    case 'line':
      return [one.passage, output(one.passage.body.join('\n'))];
    case 'failure':
      return [passage('bad', `✗ Its agent ${FAILURE_WORDS[one.failure.kind]}`), output(one.failure.detail)];
    case 'claim': {
      const { completed, blocked, notes, decisions, followUps } = one.claim;
      const said = [notes, ...decisions.map((text) => `Decided: ${text}`), ...followUps.map((t) => `Follow up: ${t}`)];
      const head = `• The agent claims ${count(completed.length, 'task')}${blocked.length ? `, and ${blocked.length} blocked` : ''}`;
      const text = said.filter(Boolean).join('\n');
      const fixer = blocked.length > 0 ? '• The fixer gave up' : '• The fixer claims a fix';
      return [passage('plain', isFixed ? fixer : head), text && html`<p class="lines">${prose(text)}</p>`];
    }
    case 'gate': {
      const { result } = one;
      const findings = result.findings.filter(({ units }) => units.length === 0 || units.includes(unit));
      const verdicts = result.verdicts.filter((verdict) => verdict.unit === unit);
      const shown = findings.filter(({ check }) => check !== 'criterion' || verdicts.length === 0);
      const rows = [
        ...shown.map((finding) => findingRow(finding, link)),
        ...verdicts.map((verdict) => verdictRow(verdict, link)),
        ...result.checks.map(checkRow),
        ...testRows(result.checks),
        ...proofsIn(result, unit).map(proofRow),
      ];
      return [
        gateLine(result, unit, findings.find(({ blocking, excused }) => blocking && !excused)?.message),
        judgedList(rows),
      ];
    }
  }
}

function gateLine(result: GateResult, unit: string, failure?: string): Message {
  const name = GATE_NAMES[result.gate];
  if (failedBy(result, unit)) return passage('bad', `✗ ${name} failed${failure ? `: ${failure}` : ''}`);
  if (result.status === 'FAIL')
    return passage('plain', `• ${name} sent back ${list(result.affected)}, but not this one`);
  return result.status === 'PASS'
    ? passage('good', `✓ ${name} passed`)
    : passage('warn', `! ${name}: ${statusText(result)}`);
}

/** Each attempt writes over the files of the one before, so only the last has any. */
function screenshots(results: GateResult[], scene: Scene): Content {
  const paths = results.findLast(({ browser }) => browser)?.browser?.screenshots ?? [];
  const figures = paths.map((path) => {
    const [source, name] = [scene.screenshot(path), basename(path)];
    const image = source && html`<img src="${source}" alt="Screenshot ${name}">`;
    const shown = source?.startsWith('data:') ? image : image && html`<a href="${source}">${image}</a>`;
    return html`<figure>${shown ?? html`<p class="note">Not available</p>`}<figcaption>${name}</figcaption></figure>`;
  });
  return figures.length > 0 && html`<div class="shots">${figures}</div>`;
}
