import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'agents-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

/** One call of an adapter: its outcome, with the activity that it showed and the folder of its transcript. */
export async function callAgent(adapter, cwd, { abortOn, ...call } = {}) {
  const dir = tempDir();
  const activity = [];
  const refused = [];
  const controller = new AbortController();
  const outcome = await adapter.call(
    {
      role: 'implement',
      cwd,
      writeDirs: [],
      readDirs: [],
      prompt: 'Do the work.',
      env: {},
      dir,
      timeoutMs: 100_000,
      idleMs: 100_000,
      ...call,
    },
    {
      signal: controller.signal,
      onRefusal: (refusal) => refused.push(refusal),
      onActivity(kind, text) {
        activity.push(`${kind}: ${text}`);
        if (abortOn && text.includes(abortOn)) controller.abort();
      },
    },
  );
  return { ...outcome, activity, refused, dir };
}
