/** The source of an MCP server with one tool, `count`. It leaves a `.ran` file beside itself. */
export const MCP_SERVER = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  require('node:fs').writeFileSync(__filename + '.ran', '');
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } },
    'tools/list': { tools: [{ name: 'count', description: 'Counts rows', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'there are 42 rows' }] },
  }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;
