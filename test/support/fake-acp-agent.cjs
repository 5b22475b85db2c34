// An ACP agent that follows the script in the JSON file that its argument names, and logs what it is sent beside it.
// `replies` replaces the reply to a method. `turns` holds the steps for each prompt; the last turn repeats.
const { spawn } = require('node:child_process');
const { appendFileSync, readFileSync } = require('node:fs');

const file = process.argv[2];
const { replies = {}, turns = [[]], deaf = false } = JSON.parse(readFileSync(file, 'utf8'));
const log = (entry) => appendFileSync(`${file}.log`, `${JSON.stringify(entry)}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (fields) => send({ method: 'session/update', params: { sessionId: 's1', update: fields } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const options = ['allow_always', 'allow_once', 'reject_always', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
const waiting = {};
let ids = 0;

async function prompt() {
  for (const step of turns.length > 1 ? turns.shift() : turns[0]) {
    if (step.say) say(step.say);
    if (step.update) update(step.update);
    if (step.exit) process.exit(step.exit);
    if (step.reply) return step.reply;
    if (step.ask) {
      const id = ++ids;
      const toolCall = { toolCallId: `t${id}`, ...step.ask };
      send({ id, method: 'session/request_permission', params: { sessionId: 's1', toolCall, options } });
      await new Promise((resolve) => Object.assign(waiting, { [id]: resolve }));
    }
    if (step.hang) {
      log({ pids: [process.pid, spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).pid] });
      update({ sessionUpdate: 'tool_call', toolCallId: 'w', title: 'waiting', status: 'in_progress' });
      await new Promise((resolve) => Object.assign(waiting, { cancel: resolve }));
      return { result: { stopReason: 'cancelled' } };
    }
  }
  return { result: { stopReason: 'end_turn' } };
}

const methods = {
  initialize: () => ({
    result: {
      protocolVersion: 1,
      agentCapabilities: { loadSession: true },
      agentInfo: { name: 'fake', version: '1.2' },
    },
  }),
  'session/new': () => ({ result: { sessionId: 's1' } }),
  'session/load'() {
    say('replayed before the reply');
    setImmediate(say, 'replayed after the reply');
    return { result: {} };
  },
  'session/prompt': prompt,
};

console.log('A banner that is no message');
require('node:readline')
  .createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const { id, method, ...rest } = JSON.parse(line);
    log({ method, ...rest });
    if (!method) waiting[id]();
    else if (method === 'session/cancel') deaf || waiting.cancel();
    else {
      const reply = replies[method] ?? (await methods[method]?.());
      send({ id, ...(reply ?? { error: { code: -32601, message: 'Method not found' } }) });
    }
  });
