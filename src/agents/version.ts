import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { cacheFolder } from '../project/folders.ts';
import { readText } from '../system/encoding.ts';
import { orElse, UserError } from '../system/errors.ts';
import { writeAtomic } from '../system/files.ts';
import { digest } from '../system/hash.ts';
import { parseJson } from '../system/json.ts';
import type { Env } from '../system/process/spec.ts';
import { findProgram } from '../system/programs.ts';
import type { BuiltInAgent } from './adapter.ts';
import { askVersion } from './check-up.ts';

const remembered = z.object({ v: z.literal(1), version: z.string() });

/** A run checks its agents more than once, and a CLI can take seconds to answer. */
const asked = new Map<string, Promise<string | null>>();

/** A pre-release counts as its release. */
export function isOlder(version: string, least: string): boolean {
  const [ours, needed] = [version, least].map((text) => /^(\d+)\.(\d+)(?:\.(\d+))?/.exec(text) ?? []);
  const differences = [1, 2, 3].map((at) => Number(ours?.[at] ?? 0) - Number(needed?.[at] ?? 0));
  return (differences.find(Boolean) ?? 0) < 0;
}

export function howToUpgrade({ upgrade }: BuiltInAgent): string {
  return `Upgrade it with \`${upgrade}\`, or in the way that you installed it.`;
}

/** Throws if the agent's program is too old. Gives its version, or null if it did not say. */
export async function requireVersion(
  agent: BuiltInAgent,
  wrap: string[],
  cwd: string,
  env: Env = {},
): Promise<string | null> {
  const { name, leastVersion } = agent;
  // A wrapper may bring a program of its own.
  const file = wrap.length > 0 ? null : recordOf(name, env);
  const known = file && remembered.safeParse(parseJson(readText(file))).data?.version;
  // An old version is asked again, since an upgrade leaves a version manager's shim as it was.
  if (known && !isOlder(known, leastVersion)) return known;

  const program = [...wrap, name];
  const key = JSON.stringify([program, file, cwd]);
  const answer = asked.get(key) ?? askVersion(program, cwd, env);
  asked.set(key, answer);
  const version = await answer;
  if (version === null) return null;
  if (isOlder(version, leastVersion)) {
    throw new UserError('agent', {
      message: `The agent "${name}" is version ${version}, and phase-run needs ${leastVersion} or later.`,
      hint: howToUpgrade(agent),
    });
  }
  // A cache that cannot be written only costs time.
  if (file) orElse(() => writeAtomic(file, JSON.stringify({ v: 1, version })), undefined);
  return version;
}

/** The file that holds a program's version. npm gives every file the same mtime, so the change time tells installs apart. */
function recordOf(name: string, env: Env): string | null {
  const path = findProgram(name, env);
  if (!path) return null;
  const { ino, size, ctimeMs } = statSync(path);
  return join(cacheFolder(), 'agent-versions', digest(name, realpathSync(path), `${ino} ${size} ${ctimeMs}`));
}
