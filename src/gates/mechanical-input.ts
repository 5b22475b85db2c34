import type { Change, Snapshot, WorkTree } from '../git/snapshots/work-tree.ts';
import type { Base } from '../model/records.ts';
import type { Project } from '../project/project.ts';
import type { Ownership } from './ownership.ts';

export interface MechanicalInput {
  project: Project;
  tree: WorkTree;
  base: Base;
  snapshot: Snapshot;
  changes: Change[];
  ownership: Ownership;
  /** The plan's format. */
  format: string;
  /** The check commands of this verify. */
  commands: string[];
}
