// What the user asks of a run from another terminal.

/** A unit of a plan. `plan` is relative to the tree's root, so it names the same plan in every worktree. */
export interface UnitRef {
  plan: string;
  unit: string;
}

/** The one run that a request is for, and the folder of that run's store. */
export interface Addressee {
  run: string;
  store: string;
}

export type SteeringRequest =
  | { kind: 'stop'; to: Addressee; now: boolean }
  | ({ kind: 'skip'; to: Addressee } & UnitRef)
  /** For whichever run builds the unit. */
  | ({ kind: 'note'; text: string } & UnitRef);

export interface Note extends UnitRef {
  /** That of its request. */
  id: string;
  text: string;
}
