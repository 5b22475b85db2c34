import type { McpServer } from '../../agents/adapter.ts';
import type { Run } from '../run.ts';

export async function connectedServers(run: Run): Promise<string[]> {
  return (await knownServers(run)).filter((server) => server.connected).map((server) => server.name);
}

/** The implementer's MCP servers. They are looked up again after a pause, in which the user may have added one. */
export function knownServers(run: Run): Promise<McpServer[]> {
  const { pauses } = run.state;
  const before = run.cache.mcpServers;
  if (before?.pauses === pauses) return before.servers;
  const servers = run.agentsFor('implement')[0].adapter.mcpServers(run.project.appRoot, run.signal, run.env);
  run.cache.mcpServers = { pauses, servers };
  return servers;
}
