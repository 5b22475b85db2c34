import type { Change, Snapshot } from '../git/snapshots/work-tree.ts';
import type { Base } from '../model/records.ts';
import type { GateInput } from './gate.ts';
import type { Ownership } from './ownership.ts';

export interface MechanicalInput extends Pick<GateInput, 'project' | 'tree' | 'plan'> {
  base: Base;
  snapshot: Snapshot;
  changes: Change[];
  ownership: Ownership;
  /** The check commands of this verify. */
  commands: string[];
}
