import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { UserError } from '../../system/errors.ts';
import { serve } from '../../views/web/server.ts';
import { createSite, type SiteOptions } from '../../views/web/site.ts';
import { type Origin, Source } from '../../views/web/source.ts';
import { mainCheckout, recordedTrees } from '../../workspace/recorded-trees.ts';
import type { Location } from '../location.ts';
import { locateForReading } from '../location.ts';
import { readPresent } from '../present.ts';

/** Serves the viewer until a signal ends it. It takes no lock, so it works beside a run. */
export async function watch(log: string | undefined, flags: { port?: number }): Promise<number> {
  const options = log === undefined ? ofProject(await locateForReading()) : ofFile(resolve(log));
  const site = createSite(options);
  const url = await serve(site, flags.port);
  // Nothing needs saving, and a browser's open connection must not hold it up.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => process.exit(0));
  process.stdout.write(`${url}\n`);
  process.stderr.write('Open that address in a browser on this machine. Ctrl-C stops only the viewer; runs go on.\n');
  // Read the journal ahead of the first request. Any error is shown when a page is requested.
  setImmediate(() => site('', new URLSearchParams()).catch(() => {}));
  return new Promise(() => {});
}

function ofProject(location: Location): SiteOptions {
  const { repo, project, treeRoot } = location;
  const mainRoot = repo ? mainCheckout(repo) : treeRoot;
  return {
    name: basename(treeRoot),
    origins() {
      const found = journals(location, mainRoot);
      return found.length > 0 ? found : runLogs(join(project.workspaceRoot, 'docs', 'phases', '.runs'));
    },
    present: () => readPresent(location),
    patch: repo
      ? async ({ root }, unit) => (await import('../../views/web/patches.ts')).patchOf(unit, root, { repo, project })
      : undefined,
  };
}

/** The tree that the command was given in comes first. */
function journals({ repo, store, treeRoot }: Location, mainRoot: string): Origin[] {
  const own = existsSync(store.journal) ? [{ name: basename(treeRoot), file: store.journal, root: treeRoot }] : [];
  if (!repo) return own;
  return recordedTrees(repo.commonDir, mainRoot)
    .map(({ name, root, store: { journal } }) => ({
      name,
      file: journal,
      root: journal === store.journal ? treeRoot : root,
      elsewhere: journal !== store.journal,
    }))
    .sort((a, b) => Number(b.file === store.journal) - Number(a.file === store.journal));
}

function runLogs(folder: string): Origin[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.jsonl'))
    .map(({ name }) => ({ name, file: join(folder, name), root: null }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}

function ofFile(file: string): SiteOptions {
  const hint = 'Name a run log, such as docs/phases/.runs/phase-4.jsonl, or run `phase-run watch` alone.';
  const stats = existsSync(file) ? statSync(file) : null;
  if (!stats?.isFile())
    throw new UserError('usage', { file, message: stats ? 'This is not a file.' : 'There is no such file.', hint });
  const origin = { name: basename(file), file, root: null };
  const source = new Source(origin);
  source.refresh();
  if (source.damaged > 0 && source.runs.length === 0 && !source.log?.runView.units.size)
    throw new UserError('usage', { file, message: 'No line of this file is from a run log or a journal.', hint });
  return { name: origin.name, origins: () => [origin], read: [source] };
}
