import type { Entry, EventOf, JobEvent } from '../../model/events.ts';
import { isFailure } from '../../model/records.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import { runningOf } from '../../state/operations.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { featureStep } from '../feature/steps.ts';
import { count, duration, list, moment } from '../format.ts';
import { tally } from '../usage.ts';
import { agentHeadline, checkOutcome, FAILURE_WORDS, findingText } from './causes.ts';
import { conflictLines, designPassage } from './design.ts';
import { statusText } from './gate-status.ts';
import { isolatedStep, mergeReturnText, namingUnits } from './isolated.ts';
import { agentName, attemptText, commitRange, coverage, GATE_NAMES, ROLE_NAMES, unitName } from './names.ts';
import { noticePassage } from './notices.ts';
import { parkedLine } from './parked.ts';
import { type Message, passage } from './passage.ts';
import { proofLine, proofRunText, proofsIn } from './proof.ts';
import { completedLine } from './queue-report.ts';
import { resolverStep } from './resolver.ts';
import { requestPassage } from './steering.ts';
import { baselineLines, flakyLines } from './tests.ts';
import { costText } from './usage.ts';
import { wordsFor, wordsOf } from './workflows.ts';

/** The line that an entry adds to a run's progress, if any. `summary` already holds the entry. */
export function stepPassage(entry: Entry, summary: RunSummary, verbose: boolean): Message | null {
  const job = summary.jobs.get(entry.job ?? '');
  if (!job?.workspace) return commonStep(entry, summary, verbose);
  const own = isolatedStep(entry, job, summary);
  const line = own === undefined ? commonStep(entry, summary, verbose) : own;
  return line && namingUnits(line, job);
}

function commonStep(entry: Entry, summary: RunSummary, verbose: boolean): Message | null {
  const own =
    summary.workflow === 'finish'
      ? resolverStep(entry, summary)
      : summary.feature && featureStep(entry, summary.feature, summary);
  if (own !== undefined) return own;
  switch (entry.type) {
    case 'notice':
      return noticePassage(entry.notice, summary.root);
    case 'request.received':
      return requestPassage(entry.request);
    case 'baseline.started':
      return passage('quiet', '… Baseline — do the checks pass before any work?');
    case 'baseline.finished': {
      const red = entry.checks.some((check) => !check.ok);
      const outcomes = list(entry.checks.map((check) => `${oneLine(check.command, 100)} ${checkOutcome(check)}`));
      const time = duration(entry.checks.reduce((sum, check) => sum + check.ms, 0));
      return passage(
        red ? 'bad' : 'good',
        `${red ? '✗' : '✓'} Baseline — ${outcomes} (${time})`,
        baselineLines(entry.checks),
      );
    }
    case 'wave.opened':
      return passage('heading', waveName(entry, summary));
    case 'wave.resumed':
      return passage('heading', `${waveName(entry, summary)} (resumed)`);
    case 'unit.reworded':
      return passage(
        'warn',
        `! You changed the text of ${list([entry.unit])}, so it is built and judged by the new text`,
      );
    case 'wave.tampered': {
      const [unit] = entry.findings.find(({ kind }) => kind === 'plan-edited')?.units ?? [];
      return passage('warn', '! Forbidden edits were put back', [
        ...entry.findings.slice(0, 10).map(findingText),
        ...(unit ? [`If the edit was yours, tell the implementer instead: phase-run note ${list([unit])} "…"`] : []),
      ]);
    }
    case 'plan.edited': {
      const { added = [] } = entry;
      const changed = Object.keys(entry.units).filter((id) => !added.includes(id));
      const edits = [
        changed.length > 0 && `The plan text of ${list(changed)} was changed or removed`,
        added.length > 0 && `${list(added)} ${added.length > 1 ? 'were' : 'was'} added to the list`,
      ];
      return passage(
        'warn',
        `! ${edits.filter(Boolean).join(', and ')} during a call`,
        entry.before ? [`The plan as it was: ${oneLine(entry.before, 4096)}`] : [],
      );
    }
    case 'wait.started': {
      const wait = `${duration(entry.until - Date.parse(entry.ts))}, until ${moment(entry.until, entry.ts)}`;
      return passage('warn', `… ${agentHeadline(entry)}; waiting ${wait}. No attempt is used.`);
    }
    case 'gate.started':
      return entry.gate === 'wave_test' ? passage('quiet', '… Wave test — starting the app and a browser') : null;
    case 'design.copied':
      return passage('plain', `• The design check updated ${list(entry.files, 40)}`);
    case 'design.checked':
      return designPassage(entry.result);
    case 'design.accepted':
      if (entry.conflicts.length === 0) return null;
      return passage('warn', '! Building as planned, though the design has changed.', conflictLines(entry.conflicts));
    case 'call.started':
      return callStarted(entry, summary);
    case 'call.activity': {
      if (!verbose) return null;
      const units = summary.calls.findLast((call) => call.id === entry.call)?.units ?? [];
      return passage('quiet', `  ${list(units)} ${entry.kind === 'tool' ? '$' : '│'} ${oneLine(entry.text, 300)}`);
    }
    case 'task.progress':
      if (!verbose) return null;
      return passage(
        'quiet',
        `  ${oneLine(entry.unit)} task ${entry.n} ${entry.state === 'start' ? 'started' : 'done'}`,
      );
    case 'unit.implemented':
      return implemented(entry, summary);
    case 'unit.failed':
      if (entry.failure.kind === 'interrupted') return null;
      return passage('bad', `✗ ${nameOf(entry.unit, summary)}: its agent ${FAILURE_WORDS[entry.failure.kind]}`);
    case 'unit.noted':
      return passage('plain', `• ${nameOf(entry.unit, summary)} gets your note: ${oneLine(entry.note, 200)}`);
    case 'unit.skipped':
      return passage('warn', `! ${nameOf(entry.unit, summary)} is skipped`);
    case 'check.started':
      return passage('quiet', `… ${checkName(entry, summary)} — running ${oneLine(entry.command)}`);
    case 'check.repeated':
      return passage('quiet', `… ${checkName(entry, summary)} — ${oneLine(entry.command)} failed; running it again`);
    case 'prove.started':
      return passage('quiet', `… ${proofRunText(entry)}`);
    case 'check.finished': {
      const { command, ok, optional, ms, flaky } = entry.result;
      if (ok && !verbose && !flaky) return null;
      const text = `${checkName(entry, summary)} — ${oneLine(command)} ${checkOutcome(entry.result)} (${optional ? `${wordsOf(summary.workflow).optional}, ` : ''}${duration(ms)})`;
      if (ok && flaky)
        return passage(
          'warn',
          `! ${text}`,
          flaky.length > 0 ? flakyLines([entry.result]).map((id) => `Flaky: ${id}`) : [],
        );
      return ok ? passage('good', `✓ ${text}`) : passage(optional ? 'warn' : 'bad', `✗ ${text}`);
    }
    case 'gate.finished':
      return gateFinished(entry, summary);
    case 'gate.retried':
      return retried(entry, summary);
    case 'gate.reset':
      return passage('plain', `• ${GATE_NAMES[entry.gate]} has a fresh count of attempts`);
    case 'gate.waived':
      return passage('warn', `! Finding ${oneLine(entry.finding)} is waived`);
    case 'gate.skipped':
      return passage('warn', `! ${GATE_NAMES[entry.gate]} is skipped: this ${wordsFor(summary).wave} did not pass it`);
    case 'sync.finished':
      return synced(entry, summary);
    case 'sync.failed':
      return passage('bad', `✗ Plan — ${list(entry.units)} could not be updated`);
    case 'park.finished':
      return passage('warn', parkedLine(entry.parked));
    case 'pr.branched':
      return passage('plain', `Switched to a new branch, ${oneLine(entry.branch)}, for the pull request.`);
    case 'pr.committing':
      return passage(
        'plain',
        `Committing the work that has passed: ${count(Object.keys(entry.jobs).length, 'commit')}.`,
      );
    case 'task.completed':
      return passage('good', completedLine(entry.task));
    case 'install.started':
    case 'install.finished':
    case 'park.started':
    case 'queue.reported':
    case 'run.started':
    case 'run.ended':
    case 'question.asked':
    case 'question.answered':
    case 'plan.scheduled':
    case 'plan.checkpoint':
    case 'plan.accepted':
    case 'wave.suspended':
    case 'wave.rebased':
    case 'wave.followed':
    case 'wave.worked':
    case 'wave.restarted':
    case 'wave.moved':
    case 'wave.stopped':
    case 'remote.opened':
    case 'remote.closed':
    case 'remote.sent':
    case 'remote.assigned':
    case 'remote.received':
    case 'remote.returned':
    case 'landing.resumed':
    case 'landing.started':
    case 'landing.written':
    case 'landing.paused':
    case 'landing.committing':
    case 'landing.cancelled':
    case 'wave.checks':
    case 'prove.finished':
    case 'checks.saved':
    case 'checks.released':
    case 'source.included':
    case 'wave.guarded':
    case 'unit.adopted':
    case 'agent.limited':
    case 'wait.finished':
    case 'wave.changed':
    case 'undo.started':
    case 'undo.cancelled':
    case 'wave.undone':
    case 'dependencies.installed':
    case 'unit.retried':
    case 'gate.broke':
    case 'gate.idle':
    case 'gate.exhausted':
    case 'wave.closed':
    case 'unit.started':
    case 'call.finished':
    case 'sync.started':
    case 'feature.started':
    case 'feature.cycle':
    case 'feature.merging':
    case 'feature.merged':
    case 'feature.concluded':
    case 'feature.published':
    case 'pr.committed':
    case 'pr.published':
    case 'feature.kept':
      return null;
  }
}

export function checkName({ job }: { job?: string }, summary: RunSummary): string {
  const isMerged = runningOf(summary, 'merge').some((merge) => merge.job === job);
  const { workspace, units = [] } = summary.jobs.get(job ?? '') ?? {};
  if (!workspace) return 'Check';
  return `Check of ${list(units)}${isMerged ? ' on the merged tree' : ''}`;
}

function waveName({ index, units, placement }: EventOf<'wave.opened' | 'wave.resumed'>, summary: RunSummary): string {
  const ids = Object.keys(units);
  const { layout } = wordsOf(summary.workflow);
  if (layout === 'phases') return list(ids.map((id) => nameOf(id, summary)));
  if (layout === 'list') return `Task ${list(ids.map((id) => nameOf(id, summary)))}`;
  if (placement) return list(ids.map((id) => nameOf(id, summary)));
  return `Wave ${index} — ${list(ids)}`;
}

function nameOf(id: string, { plans }: RunSummary): string {
  const plan = plans.at(-1);
  return unitName(plan?.plan, id, plan?.schedule?.units.find((unit) => unit.id === id)?.title);
}

function callStarted({ role, units, agent, model }: EventOf<'call.started'>, summary: RunSummary): Message {
  const who = agentName(agent, model);
  if (role === 'implement' && units[0])
    return passage('quiet', `… ${nameOf(units[0], summary)}: implementing (${who})`);
  if (role === 'design-check') return passage('quiet', `… Checking the published design (${who})`);
  if (role === 'review') return passage('quiet', `… Review — ${list(units)} (${who})`);
  return passage('quiet', `… The ${ROLE_NAMES[role]} is at work on ${list(units)} (${who})`);
}

function implemented({ unit, claim }: EventOf<'unit.implemented'>, summary: RunSummary): Message {
  const { task } = wordsOf(summary.workflow);
  const used = tally(summary.unitCalls.get(unit) ?? []);
  const facts = [
    task ? count(claim.completed.length, task) : 'implemented',
    claim.blocked.length && `${claim.blocked.length} blocked`,
    claim.manual.length && `${claim.manual.length} manual`,
    used.calls && duration(used.ms),
    used.calls && costText(used.costUsd),
  ];
  const text = `${nameOf(unit, summary)} (${facts.filter(Boolean).join(', ')})`;
  const good = !claim.blocked.length && claim.completed.length + claim.manual.length > 0;
  return good ? passage('good', `✓ ${text}`) : passage('warn', `! ${text}`);
}

function gateFinished({ units, attempt, result }: EventOf<'gate.finished'>, summary: RunSummary): Message | null {
  const gate = GATE_NAMES[result.gate];
  const { layout } = wordsOf(summary.workflow);
  if (result.status === 'FAIL') {
    const failures = count(result.findings.filter(isFailure).length, 'failure');
    // An acceptance is never tried again, and the ending says what it found.
    if (layout === 'phases' && units.includes(ACCEPTANCE))
      return passage('bad', `✗ ${gate} — ${ACCEPTANCE}: ${failures}`);
    // While attempts remain, the retry's line tells of the failure.
    if (!summary.maxAttempts || attempt < summary.maxAttempts) return null;
    return passage(
      'bad',
      `✗ ${gate} — ${list(result.affected)} (${attemptText(attempt, summary.maxAttempts)}): ${failures}`,
    );
  }
  if (result.gate === 'commit') {
    // A task's own line names its commits.
    if (layout === 'list') return null;
    return passage('good', `✓ ${gate} — ${list(units)}${result.commits ? ` (${commitRange(result.commits)})` : ''}`);
  }
  if (result.browser) {
    const head = `✓ ${gate} — ${list(units)} (${coverage(result)}; ${result.reviewed ? result.browser.tier : 'smoke pass only'})`;
    return result.status === 'PASS'
      ? passage('good', head)
      : passage('warn', `${head}: WARN`, result.findings.slice(0, 5).map(findingText));
  }
  const criteria = result.verdicts.filter((verdict) => verdict.subject === 'criterion');
  const met = criteria.filter(({ verdict }) => verdict === 'MET').length;
  const known = new Set(result.checks.flatMap((check) => check.known ?? [])).size;
  const facts = [
    list(result.checks.map(({ command, ok }) => oneLine(command, 60) + (ok ? '' : ' failed'))) || 'no checks',
    known && count(known, 'known failure'),
    result.reviewed ? `criteria ${met}/${criteria.length} met` : 'not reviewed',
  ];
  const head = `✓ ${gate} — ${list(units)} (${facts.filter(Boolean).join('; ')})`;
  const proof = proofsIn(result).map(proofLine);
  return result.status === 'PASS'
    ? passage('good', head, proof)
    : passage('warn', `${head}: ${statusText(result)}`, proof);
}

function retried({ job, gate, units, attempt }: EventOf<'gate.retried'> & JobEvent, summary: RunSummary): Message {
  const findings = summary.jobs.get(job ?? '')?.gates[gate]?.findings.filter((finding) => !finding.excused) ?? [];
  const [first, ...rest] = (findings.some(isFailure) ? findings.filter(isFailure) : findings).map(findingText);
  const turn = (gate === 'merge' ? mergeReturnText : attemptText)(attempt, summary.maxAttempts);
  const head = `↻ ${GATE_NAMES[gate]} — ${list(units)} (${turn})`;
  const more = rest.length > 5 ? [`… and ${rest.length - 5} more`] : [];
  return passage('warn', first ? `${head}: ${first}` : head, [...rest.slice(0, 5), ...more]);
}

function synced({ units, marks: all, files, redo }: EventOf<'sync.finished'>, { workflow }: RunSummary): Message {
  if (redo && files.length === 0) return passage('warn', `! Redo — ${list(units)} passed, and no file was changed`);
  if (redo) return passage('good', `✓ Redo — ${list(units)} (${count(files.length, 'file')} changed)`);
  const { layout, task } = wordsOf(workflow);
  // A step plan has no mark but the tick.
  const marks = all.filter(({ status }) => layout !== 'phases' || status === 'done');
  const counts = [...new Set(marks.map((mark) => mark.status))].map((status) => {
    const tasks = count(marks.filter((mark) => mark.status === status).length, task ?? 'task');
    return `${tasks} ${status === 'done' ? 'ticked' : status.toUpperCase()}`;
  });
  return passage('good', `✓ Plan — ${list(units)} (${counts.join(', ') || 'no change'})`);
}
