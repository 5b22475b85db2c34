import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isInside } from '../system/files.ts';
import type { AgentCall } from './adapter.ts';

/**
 * For folders that the agent cannot or must not reach. The files in them that the prompt names are copied to a
 * private folder for the length of the call, and the prompt names the copies.
 */
export async function withReadableCopies<T>(
  call: AgentCall,
  unreachable: string[],
  use: (call: AgentCall) => Promise<T>,
): Promise<T> {
  const named = unreachable.filter((dir) => call.prompt.includes(dir));
  if (named.length === 0) return use(call);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'phase-run-')));
  try {
    let { prompt } = call;
    for (const [index, dir] of named.entries()) {
      const copy = join(folder, String(index));
      const pieces = prompt.split(dir);
      for (const piece of pieces.slice(1)) {
        const name = /^[/\\][\w./\\-]*\w/.exec(piece)?.[0];
        if (!name || !isInside(dir, join(dir, name)) || !existsSync(join(dir, name))) continue;
        cpSync(join(dir, name), join(copy, name), { recursive: true });
      }
      prompt = pieces.join(copy);
    }
    return await use({ ...call, prompt, readDirs: [...call.readDirs, folder] });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
