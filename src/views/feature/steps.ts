import type { Entry, EventOf } from '../../model/events.ts';
import type { Evaluation, Fix, ItemVerdict } from '../../model/feature.ts';
import { type FeatureSummary, flips } from '../../state/feature-summary.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { count, duration, list, quoted } from '../format.ts';
import { tally } from '../usage.ts';
import { agentName } from '../wording/names.ts';
import { type Message, passage } from '../wording/passage.ts';
import { costText } from '../wording/usage.ts';
import { FIX_WORDS, featureName, itemCounts, mergeText, shortCommit } from './words.ts';

const MAX_ITEMS = 8;

/** A feature run's own line for an entry: null for none, and undefined where it reads as in any other run. */
export function featureStep(entry: Entry, feature: FeatureSummary, summary: RunSummary): Message | null | undefined {
  const { id } = feature.schedule;
  switch (entry.type) {
    case 'wave.opened':
    case 'wave.resumed': {
      const name = stageName(Object.keys(entry.units)[0] ?? id, feature);
      return passage('heading', entry.type === 'wave.resumed' ? `${name} (resumed)` : name);
    }
    case 'call.started':
      return callStarted(entry, feature);
    case 'unit.implemented':
      return feature.groups.some(({ unit }) => unit.id === entry.unit) ? undefined : null;
    case 'gate.finished':
      return entry.result.gate === 'evaluate' ? null : undefined;
    case 'gate.retried':
    case 'gate.reset':
      return entry.gate === 'evaluate' ? null : undefined;
    case 'sync.finished':
      return null;
    case 'feature.cycle':
      return entry.cycle.kind === 'fix' ? fixed(entry.cycle, summary) : evaluated(entry.cycle, feature);
    case 'feature.merged': {
      const text = `Merge — ${mergeText(entry.merge)}`;
      return entry.merge.status === 'conflict' ? passage('warn', `! ${text}`) : passage('good', `✓ ${text}`);
    }
    default:
      return undefined;
  }
}

/** Items with their evidence. Those with the same verdict and evidence share a line. */
export function verdictLines(items: ItemVerdict[], max: number): string[] {
  const alike = new Map<string, ItemVerdict[]>();
  for (const item of items) {
    const key = `${item.status} ${item.evidence}`;
    alike.set(key, [...(alike.get(key) ?? []), item]);
  }
  const groups = [...alike.values()];
  const ids = (all: ItemVerdict[]): string[] => all.map(({ id }) => id);
  const rest = groups.slice(max).flat();
  return [
    ...groups.slice(0, max).map((all) => {
      const evidence = oneLine(all[0]?.evidence ?? '', 300);
      return `${all[0]?.status} ${list(ids(all))}${evidence ? `: ${evidence}` : ''}`;
    }),
    ...(rest.length ? [`… and ${list(ids(rest))}`] : []),
  ];
}

function stageName(unit: string, { schedule, groups, merge }: FeatureSummary): string {
  const at = groups.findIndex((group) => group.unit.id === unit);
  const group = groups[at];
  if (group) return `Group ${at + 1} of ${groups.length}: ${featureName(group.unit)}`;
  if (unit !== schedule.id) return `Resolving the conflicts${merge ? ` with ${oneLine(merge.ref)}` : ''}`;
  return `Evaluating ${oneLine(schedule.id)}${merge && merge.status !== 'up-to-date' ? ' after the merge' : ''}`;
}

function callStarted({ role, agent, model }: EventOf<'call.started'>, feature: FeatureSummary): Message | undefined {
  const who = agentName(agent, model);
  if (role === 'fix') return passage('quiet', `… Fix — working on what was found (${who})`);
  if (role === 'resolve-conflict') return passage('quiet', `… Merge — resolving the conflicts (${who})`);
  if (role !== 'evaluate') return undefined;
  if (feature.conclusion) return passage('quiet', `… Starting the environment, to leave it running (${who})`);
  const exercised = feature.schedule.items.filter((item) => !item.manual);
  return passage('quiet', `… Evaluate — exercising ${count(exercised.length, 'item')} (${who})`);
}

function evaluated(evaluation: Evaluation, feature: FeatureSummary): Message {
  const { status, cycle, afterMerge, items, abort } = evaluation;
  const { gained, lost } = flips(feature, evaluation);
  const head = `Evaluate — cycle ${cycle}${afterMerge ? ', after the merge' : ''}: ${oneLine(status)} (${itemCounts(evaluation)})`;
  const open = items.filter((item) => item.status === 'FAIL' || item.status === 'BLOCKED');
  const body = [
    ...(abort ? quoted(abort, 6) : []),
    ...verdictLines(open, MAX_ITEMS),
    ...quoted(evaluation.gates.find((gate) => !gate.ok)?.excerpt ?? '', 6),
    ...(gained.length ? [`Now passing: ${list(gained)}`] : []),
    ...(lost.length ? [`No longer passing: ${list(lost)}`] : []),
  ];
  if (status === 'clean') return passage('good', `✓ ${head}`, body);
  return status === 'manual-pending' ? passage('warn', `! ${head}`, body) : passage('bad', `✗ ${head}`, body);
}

function fixed({ cycle, status, commit, cause }: Fix, { feature, unitCalls }: RunSummary): Message {
  const max = feature?.schedule.options.maxRetries;
  const used = tally(unitCalls.get(feature?.schedule.id ?? '') ?? []);
  const facts = [commit && shortCommit(commit), used.calls && duration(used.ms), used.calls && costText(used.costUsd)];
  const told = facts.filter(Boolean).join(', ');
  const head = `Fix — cycle ${cycle}${max && cycle <= max ? ` of ${max}` : ''}: ${FIX_WORDS[status]}${told ? ` (${told})` : ''}`;
  if (status === 'committed') return passage('good', `✓ ${head}`);
  return status === 'unchanged' ? passage('warn', `! ${head}`) : passage('bad', `✗ ${head}`, quoted(cause ?? '', 6));
}
