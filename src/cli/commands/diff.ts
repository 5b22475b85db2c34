import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { unitDiff } from '../../commands/unit-diff.ts';
import { writePatch } from '../../git/snapshots/diff.ts';
import { GitTree } from '../../git/snapshots/git-tree.ts';
import { UserError } from '../../system/errors.ts';
import { plain } from '../../system/text.ts';
import { diffHeading } from '../../views/diff.ts';
import { locate, projectOptions, storedState } from '../location.ts';

/** Shows what a unit changed in the last wave that it was part of. It takes no lock, so it works beside a run. */
export async function diff(unit: string, flags: { stat?: boolean }): Promise<number> {
  const location = await locate(projectOptions({}, true));
  const { repo, project } = location;
  if (!repo) throw new UserError('usage', { message: 'Outside git there are no snapshots to compare.' });
  const scratch = mkdtempSync(join(tmpdir(), 'phase-run-diff-'));
  try {
    const found = await unitDiff(storedState(location), new GitTree(repo, scratch), project, unit);
    const file = join(scratch, 'patch');
    await writePatch(repo, found.range, found.others, file, flags.stat ? 'stat' : 'patch');
    process.stdout.write(diffHeading(found));
    for await (const line of createInterface({ input: createReadStream(file), crlfDelay: Infinity }))
      process.stdout.write(`${plain(line)}\n`);
    return 0;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
