import { isFolder } from '../../project/folders.ts';
import { UserError } from '../../system/errors.ts';
import { decode, readPlanBytes } from '../document.ts';
import { checkUnitCount } from '../limits.ts';
import type { Format, ListFile, Listing } from './entry.ts';
import { folder } from './folder.ts';
import { jsonOf } from './json.ts';
import { checklist, index, kiro, specKit } from './markdown.ts';
import { ralph } from './ralph.ts';
import { taskMaster } from './task-master.ts';

/** The first that takes a list reads it. */
const FORMATS: Record<'json' | 'other', Format[]> = {
  json: [ralph, taskMaster],
  other: [folder, kiro, specKit, checklist, index],
};

export interface OpenList extends ListFile {
  format: Format;
  listing: Listing;
}

export function openList(path: string, root: string, phase?: string): OpenList {
  const list = { root, path, phase, document: isFolder(path) ? null : decode(readPlanBytes(path), path) };
  for (const format of FORMATS[jsonOf(list) ? 'json' : 'other']) {
    const listing = format.read(list);
    if (!listing) continue;
    checkUnitCount(listing.entries.length, path);
    return { ...list, format, listing };
  }
  throw new UserError('plan', {
    file: path,
    message: 'This JSON is not a task list.',
    hint: `Give Task Master's file, with "tasks", or Ralph's, with "userStories".`,
  });
}
