import { mask } from '../../system/mask.ts';
import { nextStepOf } from '../../views/status/next.ts';
import { statusPassages } from '../../views/status/text.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { locateForReading } from '../location.ts';
import { readPresent } from '../present.ts';

/** Shows where things stand. It takes no lock, so it works beside a run. */
export async function status(flags: { json?: boolean }): Promise<number> {
  const location = await locateForReading();
  const root = location.project.workspaceRoot;
  const { status: found } = await readPresent(location);
  const out = process.stdout;
  const next = found.status === 'empty' ? null : nextStepOf(found).command;
  if (flags.json) out.write(`${mask(JSON.stringify({ ...found, next }))}\n`);
  else createScreen(out).block(statusPassages(found, root, out.columns || Infinity));
  return 0;
}
