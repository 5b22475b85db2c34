/**
 * Puts a `claude` on the rig's PATH that hands each call to the scripted agent, and reports its answer in Claude Code's
 * events with this cost. Each call's arguments are appended to ../claude-args.
 */
export function fakeClaude(rig, costUsd: number) {
  rig.write({
    '../claude.cjs': `
const args = process.argv.slice(2);
if (args[0] === 'mcp' || args[0] === 'auth') process.exit(0);
require('fs').appendFileSync(${JSON.stringify(`${rig.dir}/claude-args`)}, args.join(' ') + '\\n');
const say = (event) => console.log(JSON.stringify({ session_id: 's-' + process.pid, ...event }));
say({ type: 'system', subtype: 'init' });
const input = JSON.parse(require('fs').readFileSync(0, 'utf8')).message.content;
const { stdout, status } = require('child_process').spawnSync('scripted-agent', { input, stdio: ['pipe', 'pipe', 'inherit'], encoding: 'utf8' });
const used = { m: { inputTokens: 900, cacheReadInputTokens: 50, outputTokens: 50, costUSD: ${costUsd} } };
const spent = { total_cost_usd: ${costUsd}, modelUsage: used, model_usage_since_last_result: used };
if (status === 0) say({ type: 'result', subtype: 'success', is_error: false, result: stdout, ...spent });
else say({ type: 'result', subtype: 'success', is_error: true, api_error_status: 429, result: 'API Error: Request rejected (429)' });
process.exitCode = status;
`,
  });
  rig.program('claude', `[ "$1" = --version ] && echo 9.0.0 && exit\nexec node ${rig.dir}/claude.cjs "$@"`);
}
