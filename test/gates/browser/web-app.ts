import { readFileSync } from 'node:fs';
import { browser } from '../../support/browser.ts';
import { Rig, type RigOptions } from '../../support/rig.ts';
import { quote } from '../../support/scratch.ts';

export const PASS = 'WAVE TEST RESULT:\nSTATUS: PASS';

export function page(body: string) {
  return `<!doctype html><meta charset="utf-8"><title>Shelf</title><body style="font-family: sans-serif">${body}</body>\n`;
}

export const GOOD = page('<h1>Shelf</h1><p>Three books.</p><button>Add a book</button>');

/** It serves web/shelf.html, and takes that file's first word as an order to fail. Asking for /fall ends it. */
export const SERVER = `const { readFileSync } = require('node:fs');
const read = () => readFileSync('web/shelf.html', 'utf8');
if (read().startsWith('CRASH')) throw new Error('The shelf fell over');
require('node:http')
  .createServer((request, response) => {
    if (request.url === '/fall') throw new Error('A book fell off');
    const status = read().startsWith('BROKEN') ? 500 : 200;
    response.writeHead(status, { 'content-type': 'text/html', 'x-pid': process.pid }).end(read());
  })
  .listen(process.env.PORT, '127.0.0.1');
`;

export function uiSprint(id: string, route = '/shelf') {
  return { id, module: 'web/', extra: `### Verification\n- ui: ${route}` };
}

/** A project with a small web app, whose implementer builds a good page and whose tester passes it. */
export function webRig(options: RigOptions = {}) {
  const rig = new Rig({
    phases: { 4: [uiSprint('4.1')] },
    files: { 'server.cjs': SERVER, 'package.json': '{ "scripts": { "dev": "node server.cjs" } }\n' },
    config: 'ui:\n  browser: test-browser\n',
    ...options,
  });
  // A distribution's launcher needs more programs than the rig has. Each browser's pid is noted.
  const launch = `PATH=/usr/bin:/bin exec ${quote(browser ?? 'false')} "$@"`;
  rig.program('test-browser', `echo $$ >> ${quote(`${rig.dir}/browsers`)}\n${launch}`);
  rig.agent.on({ role: 'implement' }, { write: { 'web/shelf.html': GOOD } });
  rig.agent.on({ role: 'wave-test' }, { answer: PASS });
  return rig;
}

export function browserPids(rig: Rig) {
  return readFileSync(`${rig.dir}/browsers`, 'utf8').trim().split('\n').map(Number);
}
