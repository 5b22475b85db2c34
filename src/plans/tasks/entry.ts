import type { Problem } from '../../model/problem.ts';
import type { LeftOut, TaskStatus } from '../../model/unit.ts';
import type { Document, Edit, Span } from '../document.ts';
import type { Json } from './json.ts';

/** One dependency, as it was written. */
export interface Need {
  text: string;
  file: string;
  line: number;
  /** `id`: exactly one id. `named`: it must name tasks. `prose`: it may name other things, such as packages. */
  kind: 'id' | 'named' | 'prose';
}

export type Subtask = Pick<Entry, 'id' | 'text' | 'status' | 'line'>;

/** What every format reads a task into. */
export interface Entry {
  /** The id that it gives itself. */
  id?: string;
  /** Its number in an ordered list. */
  number?: number;
  title: string;
  /** The same whatever its marks say. */
  text: string;
  status: TaskStatus;
  line: number;
  /** The lines of its own box or row, and of the boxes that are its parts and criteria. */
  lines: number[];
  /** The headings that it stands under, outermost first. */
  headings: Heading[];
  subtasks: Subtask[];
  criteria: string[];
  needs: Need[];
  /** The absolute path of the detail file that it links to. */
  link?: string;
  /** The edits to the list that mark it done. */
  tick: Edit[];
  /** It has a status column or field, so it is never archived. */
  hasStatus?: boolean;
  /** It has a box or a status of its own, so no other file says whether it is done. */
  marked?: boolean;
  /** Its tool builds one task after the other. */
  inOrder?: boolean;
  /** As written: a number or a word such as `high`. Only the lists that are sorted by it have one. */
  priority?: unknown;
  /** All of its lines. */
  span?: Span;
}

export interface Heading {
  text: string;
  level: number;
}

export interface Listing {
  title: string;
  context: string;
  entries: Entry[];
  headings: Heading[];
  warnings: Problem[];
  leftOut?: LeftOut[];
  /** The ids of finished tasks that its tool keeps elsewhere. */
  finished?: string[];
  /** Another file that records which tasks are done. */
  tracker?: Tracker;
}

export type TrackedTask = Pick<Entry, 'status' | 'line' | 'tick'>;

export interface Tracker {
  path: string;
  document: Document;
  recordOf(entry: Entry): TrackedTask | undefined;
}

export interface ListFile {
  root: string;
  path: string;
  phase?: string;
  /** Null for a folder. */
  document: Document | null;
  /** Null unless the file is JSON. */
  json: Json | null;
}

/** One kind of task list. lists.ts has the table of them. */
export interface Format<Name extends string> {
  name: Name;
  /** Where its tool keeps it, from the root, in any case. Names may hold `*`. */
  places: string[];
  /** The same, for lists that count only where `places` finds none. A folder's ends in `/`. */
  laterPlaces?: string[];
  /** Set for a format that reads JSON, and only JSON: how an error describes its file. */
  json?: string;
  /** Its entries may have detail files, and tasks/_done.md belongs to it. */
  archives: boolean;
  /** Null where the list is in another format. */
  read(list: ListFile): Listing | null;
}

export function newEntry(fields: Pick<Entry, 'title' | 'text' | 'line'> & Partial<Entry>): Entry {
  return {
    status: 'open',
    lines: [fields.line],
    headings: [],
    subtasks: [],
    criteria: [],
    needs: [],
    tick: [],
    ...fields,
  };
}

export function isPending(status: TaskStatus): boolean {
  return status === 'open' || status === 'active' || status === 'blocked';
}
