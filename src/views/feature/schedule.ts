import type { FeatureSchedule } from '../../model/feature.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import { groupsOf } from '../../state/feature-summary.ts';
import { oneLine } from '../../system/text.ts';
import { count, indent, list, shownPath, table } from '../format.ts';
import { dependencyList, featureName, optionWords } from './words.ts';

/** What a feature run will build and how it is judged. In `brief`, the steps, items and manifest are only counted. */
export function featureLines(schedule: Schedule, feature: FeatureSchedule, root: string, brief: boolean): string[] {
  const { gates, items, manifest, options, prd, progress, waitsFor } = feature;
  const groups = groupsOf(schedule).flatMap(({ unit, skipped }) => [
    `${featureName(unit)} (${count(unit.tasks.length, 'step')}${skipped ? `; skipped: ${skipped.replace('-', ' ')}` : ''})`,
    ...indent(brief || skipped ? [] : unit.tasks.map(({ n, text }) => `${n}. ${oneLine(text, 100)}`)),
  ]);
  const manual = items.filter((item) => item.manual).length;
  const itemRows = items.map(({ id, title, ui, manual }) => {
    const marks = [manual && 'MANUAL', ui && !manual && 'browser'].filter(Boolean).join(', ');
    return [oneLine(id), `${oneLine(title, 100)}${marks ? ` (${marks})` : ''}`.trim()];
  });
  const covered = manifest.map(({ criterion, items: ids }) => `${oneLine(criterion)} → ${list(ids, 40) || 'no item'}`);
  const gateRows = gates.map(({ name, command }) => [oneLine(name), oneLine(command, 1000)]);
  const waiting = options.ignoreDeps ? 'ignored' : 'so a run is aborted; --ignore-deps builds it all the same';
  return [
    'Groups',
    ...indent(groups),
    'Quality gates',
    ...indent(
      gateRows.length ? table(gateRows) : ['NONE FOUND: list them in contract.md, or name one with --check "CMD"'],
    ),
    `Items: ${items.length}${manual ? `, ${manual} of them MANUAL` : ''}`,
    ...(brief
      ? []
      : [...indent(table(itemRows)), ...(covered.length ? ['Coverage manifest', ...indent(covered)] : [])]),
    `PRD: ${prd ? shownPath(prd, root) : 'none found'}`,
    `Progress file: ${progress ? shownPath(progress, root) : 'none to update'}`,
    ...(waitsFor.length ? [`Dependencies not done: ${dependencyList(waitsFor)}, ${waiting}`] : []),
    `Options: ${optionWords(options).join(' ')}`,
  ];
}

export function featureScheduleJson(schedule: Schedule, feature: FeatureSchedule): object {
  const { gates, items, manifest, ...rest } = feature;
  const groups = groupsOf(schedule).map(({ unit, skipped }) => ({
    id: unit.id,
    number: Number(unit.id.slice(feature.id.length + 1)),
    title: unit.title,
    steps: unit.tasks.map(({ n, text }) => ({ n, text })),
    skipped: skipped ?? null,
  }));
  return { feature: rest, groups, gates, items, manifest };
}
