import type { Entry } from '../../model/events.ts';
import { capital } from '../format.ts';
import { agentHeadline } from '../wording/causes.ts';
import { GATE_NAMES, ROLE_NAMES } from '../wording/names.ts';
import type { Span, Story } from './story.ts';
import { unitOf } from './units.ts';

/** The timeline: what ran or waited, from when to when. */
export function foldSpans(story: Story, entry: Entry, at: number): void {
  const begin = (key: string, span: Omit<Span, 'from' | 'to'>): void => {
    end(key);
    const begun: Span = { from: at, to: null, ...span };
    story.spans.push(begun);
    story.open.set(key, begun);
  };
  const end = (key: string, failed = false): void => {
    const span = story.open.get(key);
    if (!span) return;
    span.to = at;
    span.failed = failed;
    story.open.delete(key);
  };
  switch (entry.type) {
    case 'call.started': {
      const { role, units, agent, model, dir, attempt } = entry;
      const unit = ['implement', 'fix', 'resolve-conflict'].includes(role) ? units[0] : undefined;
      const label = capital(ROLE_NAMES[role]);
      begin(entry.call, {
        kind: unit ? 'build' : 'judge',
        lane: unit ? laneOf(story, unit) : label,
        label,
        unit,
        call: { role, units, agent: model ? `${agent}, ${model}` : agent, dir, attempt },
      });
      break;
    }
    case 'call.finished':
      end(entry.call, Boolean(entry.failure));
      break;
    case 'check.started':
      begin(`check ${entry.command}`, { kind: 'check', lane: 'Checks', label: entry.command });
      break;
    case 'check.finished':
      end(`check ${entry.result.command}`, !entry.result.ok);
      break;
    case 'gate.started':
      if (entry.gate === 'wave_test') begin('browser', { kind: 'check', lane: 'Browser', label: 'Wave test' });
      break;
    case 'gate.finished':
    case 'gate.broke':
    case 'gate.idle':
      end('browser', entry.type === 'gate.broke' || (entry.type === 'gate.finished' && entry.result.status === 'FAIL'));
      break;
    case 'wait.started':
      begin(`wait ${entry.role} ${entry.units}`, {
        kind: 'wait',
        lane: 'Waiting',
        label: agentHeadline(entry),
        until: entry.until,
      });
      break;
    case 'wait.finished':
      end(`wait ${entry.role} ${entry.units}`);
      break;
    case 'question.asked':
      begin('question', { kind: 'wait', lane: 'Waiting', label: 'A question waits in the terminal' });
      break;
    case 'question.answered':
      end('question');
      break;
    case 'gate.retried':
      for (const unit of entry.units) {
        const label = `${GATE_NAMES[entry.gate]} sent it back for attempt ${entry.attempt}`;
        story.spans.push({ kind: 'retry', lane: laneOf(story, unit), unit, label, from: at, to: at });
      }
      break;
    case 'run.ended':
      for (const key of story.open.keys()) end(key);
      break;
    default:
      break;
  }
}

function laneOf(story: Story, unit: string): string {
  return unit === story.summary.feature?.schedule.id ? 'Fixer' : unitOf(story, unit).name;
}
