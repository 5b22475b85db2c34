// The user's config is shared by all their projects, and they may edit it at any time, so it is never put back.
// Instead, a version that appeared while agents could write it is not used until the user says so.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../engine/index.ts';
import { type ConfigFile, userConfig, userConfigNow, userConfigPath } from '../project/user-config.ts';
import { orElse, UserError } from '../system/errors.ts';
import { readIfExists, writeAtomic } from '../system/files.ts';
import { shellJoin } from '../system/text.ts';

/** Runs `work` with a copy of the user's config in the store. The copy stays if the config changes, or on a kill. */
export async function watchingUserConfig<T>(run: Run, work: () => Promise<T>): Promise<T> {
  const file = userConfigPath();
  const copy = join(run.store.dir, 'user-config.yaml');
  const used = bytesOf(userConfig());
  if (readIfExists(copy)?.equals(used) === false && !run.settings.yes) {
    throw new UserError('config', {
      file,
      message: 'Your config changed during the last run, or since it was killed, so an agent may have changed it.',
      hint: `See what changed: ${shellJoin(['diff', '-N', copy, file])}\nThen undo that, or accept it by adding --yes.`,
    });
  }
  writeAtomic(copy, used);
  try {
    return await work();
  } finally {
    if (orElse(() => bytesOf(userConfigNow()).equals(used), false)) rmSync(copy, { force: true });
    else {
      const message = 'Your config changed during this run, which did not use the change.';
      const hint = 'If the change is yours, add --yes to the next run.';
      run.emit({ type: 'notice', notice: { kind: 'warning', problem: { file, message, hint } } });
    }
  }
}

function bytesOf(config: ConfigFile | null): Buffer {
  return config?.bytes ?? Buffer.alloc(0);
}
