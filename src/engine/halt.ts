import type { Ending } from '../model/endings.ts';

/** Ends the run, from any depth. */
export class Halt extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(ending.kind);
    this.ending = ending;
  }
}
