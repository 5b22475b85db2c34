import type { Adapter, AgentOptions } from '../../adapter.ts';
import { shellCommand } from '../process.ts';

/** Any agent that speaks the Agent Client Protocol, started by a shell line. The SDK is loaded on first use. */
export function acpAdapter(name: string, line: string, options: AgentOptions): Adapter {
  const command = shellCommand(line, options);
  return {
    name,
    continues: true,
    reportsCost: false,
    reportsTokens: false,
    call: async (call, hooks) => (await import('./call.ts')).callAgent(command, call, hooks),
    checkUp: async (cwd) => (await import('./connection.ts')).checkConnection(command, cwd),
    requireVersion: async (cwd, env) => (await import('./connection.ts')).requireConnection(name, command, cwd, env),
    mcpServers: async () => [],
  };
}
