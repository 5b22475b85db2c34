import { gatherStatus } from '../../commands/status/status.ts';
import { mask } from '../../system/mask.ts';
import { statusOf } from '../../views/status/model.ts';
import { statusPassages } from '../../views/status/text.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { locateForReading } from '../location.ts';

/** Shows where things stand. It takes no lock, so it works beside a run. */
export async function status(flags: { json?: boolean }): Promise<number> {
  const location = await locateForReading();
  const root = location.project.workspaceRoot;
  const found = statusOf(
    await gatherStatus(location),
    root,
    location.configError?.problems.slice(0, 1) ?? [],
    Date.now(),
  );
  const out = process.stdout;
  if (flags.json) out.write(`${mask(JSON.stringify(found))}\n`);
  else createScreen(out).block(statusPassages(found, root, out.columns || Infinity));
  return 0;
}
