/** What the design checker says that it found. */
export interface DesignSync {
  status: 'unchanged' | 'skipped' | 'needs-user' | 'synced';
  changed: string[];
  added: string[];
  removed: string[];
  tokens: string[];
  notes: string;
}

/** A screen that moved in a way that the plan has not caught up with. */
export interface DesignConflict {
  screen: string;
  how: 'changed' | 'added' | 'removed';
  /** The open tasks that refer to it. */
  tasks: { unit: string; n: number }[];
}

/** `digests` are those of the plan's units at the time. */
export type DesignMove = Pick<DesignSync, 'changed' | 'added' | 'removed'> & { digests: Record<string, string> };
