import { realpathSync, statSync } from 'node:fs';
import { type Activity, activityFile } from '../../journal/logs/activity.ts';
import { withoutProgress } from '../../state/task-progress.ts';
import { isInside, readPart, relativePath } from '../../system/files.ts';

// A journal names files, and an agent can write to a journal. So a name is followed only to where such records are kept.

const SCREENSHOTS = /(?:^|\/)docs\/phases\/\.runs\/screenshots\//;
const PNG = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const MAX_IMAGE = 20 * 2 ** 20;
const ACTIVITY_BYTES = 32 * 2 ** 10;
const ACTIONS = 3;

/** A PNG whose real path is in the screenshots folder of the tree at `root`. `most` limits how much of it is read. */
export function readScreenshot(path: string, root: string, most = MAX_IMAGE): Buffer | null {
  const file = within(root, path);
  if (!file || file.size > MAX_IMAGE || !SCREENSHOTS.test(file.relative)) return null;
  const bytes = readPart(file.path, 0, Math.min(most, file.size));
  return bytes.subarray(0, PNG.length).equals(PNG) ? bytes : null;
}

/** The last few things that a call's agent said or did. */
export function readActivity(callDir: string, storeDir: string): Activity[] {
  const file = within(storeDir, activityFile(callDir));
  if (!file) return [];
  const length = Math.min(file.size, ACTIVITY_BYTES);
  const lines = readPart(file.path, file.size - length, length)
    .toString()
    .split('\n');
  return lines.slice(-20).flatMap(actionOf).slice(-ACTIONS);
}

function actionOf(line: string): Activity[] {
  try {
    const action: Activity = JSON.parse(line);
    const text = withoutProgress(action.text);
    return text ? [{ ...action, text }] : [];
  } catch {
    return [];
  }
}

function within(folder: string, name: string): { path: string; relative: string; size: number } | null {
  try {
    const [root, path] = [realpathSync(folder), realpathSync(name)];
    const stats = statSync(path);
    return stats.isFile() && isInside(root, path)
      ? { path, relative: relativePath(root, path), size: stats.size }
      : null;
  } catch {
    return null;
  }
}
