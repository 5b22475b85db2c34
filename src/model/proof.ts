/** What came of running one unit's tests on the source as it was. */
export type Proof = { unit: string } & (
  | {
      outcome: 'proved';
      /** The tests that fail there and pass now, by `testId`. */
      tests: string[];
      /** Those of `tests` that fail there only because their file does not load or compile. */
      notLoaded: string[];
      /** Test commands with no results for single tests, whose exit code stands in. */
      commands: string[];
    }
  /** The tests pass there too. */
  | { outcome: 'unproved' }
  /** They could not be run there. */
  | { outcome: 'unknown'; why: string }
);

/** Which files a test command runs on: the work without its source changes, the base, or the whole work. */
export type ProofTree = 'old-source' | 'base' | 'work';

/** Whether no test of a proof ran on the old source. An empty test that imports a new module does as well. */
export function onlyDidNotLoad(proof: Proof): boolean {
  return proof.outcome === 'proved' && proof.commands.length === 0 && proof.notLoaded.length === proof.tests.length;
}

/** One line for each test or command that makes up a proof. Tests that only did not load come last. */
export function proofItems(proof: Proof): string[] {
  if (proof.outcome !== 'proved') return [];
  const notLoaded = new Set(proof.notLoaded);
  return [
    ...proof.tests.filter((id) => !notLoaded.has(id)),
    ...proof.commands.map((command) => `\`${command}\` (by its exit code; it names no single test)`),
    ...proof.notLoaded.map((id) => `${id} (does not load there)`),
  ];
}
