import type { Run } from './run.ts';

const known = new WeakMap<Run, { pauses: number; names: Promise<string[]> }>();

/** The implementer's connected MCP servers. They are looked up again after a pause, in which the user may have added one. */
export function connectedServers(run: Run): Promise<string[]> {
  const { pauses } = run.state;
  const before = known.get(run);
  if (before?.pauses === pauses) return before.names;
  const found = run.agentsFor('implement')[0].adapter.mcpServers(run.project.appRoot, run.signal);
  const names = found.then((servers) => servers.filter((server) => server.connected).map((server) => server.name));
  known.set(run, { pauses, names });
  return names;
}
