import { isFolder } from '../../project/folders.ts';
import { decode, readPlanBytes } from '../document.ts';
import { checkUnitCount } from '../limits.ts';
import { unreadablePlan } from '../source.ts';
import type { Format, ListFile, Listing } from './entry.ts';
import { folder } from './folder.ts';
import { jsonOf } from './json.ts';
import { checklist, index, kiro, openSpec, specKit } from './markdown.ts';
import { ralph } from './ralph.ts';
import { backlog, bmad } from './stories.ts';
import { taskMaster } from './task-master.ts';

/** The first format that accepts a list reads it, so specific formats come before general ones. */
export const LIST_FORMATS = [bmad, backlog, folder, ralph, taskMaster, kiro, specKit, openSpec, checklist, index];

export type ListName = (typeof LIST_FORMATS)[number]['name'];

/** Where other tools keep their lists, the plainest first. */
export const LIST_PLACES: string[] = LIST_FORMATS.toReversed().flatMap(({ places }) => places);

export const LATER_PLACES: string[] = LIST_FORMATS.toReversed().flatMap(({ laterPlaces }) => laterPlaces ?? []);

export interface OpenList extends ListFile {
  format: Format<ListName>;
  listing: Listing;
}

export function openList(path: string, root: string, phase?: string): OpenList {
  const document = isFolder(path) ? null : decode(readPlanBytes(path), path);
  const list = { root, path, phase, document, json: jsonOf(document, path) };
  const isJson = list.json !== null;
  for (const format of LIST_FORMATS.filter(({ json }) => (json !== undefined) === isJson)) {
    const listing = format.read(list);
    if (!listing) continue;
    checkUnitCount(listing.entries.length, path);
    return { ...list, format, listing };
  }
  throw unreadablePlan(path, {
    file: path,
    message: 'This JSON is not a task list.',
    hint: `Give ${LIST_FORMATS.toReversed()
      .flatMap(({ json }) => json ?? [])
      .join(', or ')}.`,
  });
}
