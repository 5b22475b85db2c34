// The process behind the scripted agent. It hands its call to the test over a socket and does what it is told.
const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { connect } = require('node:net');

const chunks = [];
process.stdin.on('data', (chunk) => chunks.push(chunk));
process.stdin.on('end', () => {
  const socket = connect(process.argv[2]);
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  send({
    pid: process.pid,
    cwd: process.cwd(),
    env: process.env,
    prompt: Buffer.concat(chunks).toString(),
    request: JSON.parse(readFileSync(process.env.PHASE_RUN_REQUEST, 'utf8')),
  });

  let pending = '';
  process.exitCode = 70;
  socket.setEncoding('utf8').on('data', (text) => {
    pending += text;
    if (!pending.endsWith('\n')) return;
    const order = JSON.parse(pending);
    pending = '';
    if (order.sh !== undefined) {
      // The shell's output goes to stderr, since stdout is the final message.
      send({ status: spawnSync('sh', ['-c', order.sh], { stdio: ['ignore', 2, 2] }).status });
      return;
    }
    process.stderr.write(order.stderr);
    process.stdout.write(order.stdout);
    process.exitCode = order.exit;
    socket.end();
  });
});
