import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Listener } from '../../model/events.ts';

const ACTIVITY_VERSION = 1;
/** The size limit of an activity file. The transcript still holds everything. */
const MAX_BYTES = 2 * 2 ** 20;

/** One thing that an agent said or did, whichever CLI it is. */
export interface Activity {
  v: number;
  ts: string;
  /** `cut` ends a file that reached its limit. */
  kind: 'text' | 'tool' | 'cut';
  text: string;
}

export function activityFile(callDir: string): string {
  return join(callDir, 'activity.jsonl');
}

/** Keeps each call's activity beside its transcript, where `log` and the viewer follow it. */
export function activityRecorder(): Listener {
  const calls = new Map<string, { file: string; bytes: number }>();
  return (entry) => {
    if (entry.type === 'call.started') calls.set(entry.call, { file: activityFile(entry.dir), bytes: 0 });
    if (entry.type === 'call.finished') calls.delete(entry.call);
    const call = entry.type === 'call.activity' && calls.get(entry.call);
    if (!call) return;
    const isFull = call.bytes > MAX_BYTES;
    const activity: Activity = {
      v: ACTIVITY_VERSION,
      ts: entry.ts,
      kind: isFull ? 'cut' : entry.kind,
      text: isFull ? '' : entry.text,
    };
    const line = `${JSON.stringify(activity)}\n`;
    call.bytes += line.length;
    if (isFull) calls.delete(entry.call);
    try {
      appendFileSync(call.file, line, { mode: 0o600 });
    } catch {
      // Activity is only for display, so a failed write is ignored. The journal reports a full disk.
      calls.delete(entry.call);
    }
  };
}
