let held: object | undefined;

/** Prints a run's JSON object. That of a worktree run waits for `releaseJson`, as a merge may add to it. */
export function printRunJson(json: object, flags: object): void {
  if ('worktree' in flags && flags.worktree) held = json;
  else process.stdout.write(`${JSON.stringify(json)}\n`);
}

/** Prints the object that waits, if one does, with these fields laid over it. */
export function releaseJson(fields: object = {}): void {
  if (held) process.stdout.write(`${JSON.stringify({ ...held, ...fields })}\n`);
  held = undefined;
}
