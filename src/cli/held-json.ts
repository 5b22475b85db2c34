let held: object | undefined;

/** Prints a run's JSON object. In a worktree run it is held until `releaseJson`, since a merge may add fields. */
export function printRunJson(json: object, flags: object): void {
  if ('worktree' in flags && flags.worktree) held = json;
  else process.stdout.write(`${JSON.stringify(json)}\n`);
}

/** Prints the held object, if any, with these fields added. */
export function releaseJson(fields: object = {}): void {
  if (held) process.stdout.write(`${JSON.stringify({ ...held, ...fields })}\n`);
  held = undefined;
}
