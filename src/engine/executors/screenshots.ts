// Only the store comes back from a worker, so a wave test's screenshots travel in it.

import { cpSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Event } from '../../model/events.ts';
import type { GateSpec } from '../../model/job.ts';
import { isFile } from '../../project/folders.ts';
import { relativePath } from '../../system/files.ts';
import type { Run } from '../run.ts';

const IN_STORE = /^runs\/[^/]+\/[^/]+\/(screenshots\/.+\.png)$/;

/** On a worker: the gate, writing its screenshots to the task's store. */
export function withScreenshotsInStore(gate: GateSpec, { store, id, checkoutRoot = '' }: Run): GateSpec {
  if (gate.kind !== 'wave-test') return gate;
  const folder = join(store.dir, 'runs', id, 'screenshots', basename(gate.screenshots));
  return { ...gate, screenshots: relative(checkoutRoot, folder) };
}

/** Copies a verdict's screenshots to where a local run keeps them, and returns the event with their paths there. */
export function withScreenshotsInCheckout(event: Event, { store, tree, project, checkoutRoot }: Run): Event {
  if (event.type !== 'gate.finished' || !event.result.browser || !checkoutRoot) return event;
  const records = join(checkoutRoot, relativePath(tree.root, project.workspaceRoot), 'docs', 'phases', '.runs');
  const screenshots = event.result.browser.screenshots.map((path) => {
    const name = IN_STORE.exec(relativePath(store.dir, path))?.[1];
    if (!name || !isFile(path)) return path;
    cpSync(path, join(records, name));
    return join(records, name);
  });
  return { ...event, result: { ...event.result, browser: { ...event.result.browser, screenshots } } };
}
