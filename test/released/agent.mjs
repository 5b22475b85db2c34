// The agent of both a release and today's build. It logs each call, and does good work unless a variable says otherwise:
//   AGENT_HANGS=4.2       that sprint's implementer stops halfway, and the others answer only once it has
//   AGENT_LIMITED=review  that role is at its usage limit
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const { PHASE_RUN_ROLE: role, PHASE_RUN_UNITS: ids, AGENT_CALLS, AGENT_HANGS, AGENT_LIMITED } = process.env;
const request = JSON.parse(readFileSync(process.env.PHASE_RUN_REQUEST, 'utf8'));
const workFile = (id) => `src/${id}/work.txt`;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function implement() {
  const [{ id, tasks }] = request.units;
  if (id === AGENT_HANGS) {
    write(`src/${id}/half.txt`, `half of ${id}\n`);
    await sleep(60_000);
  }
  while (AGENT_HANGS && !existsSync(`src/${AGENT_HANGS}/half.txt`)) await sleep(20);
  write(workFile(id), `work of ${id}\n`);
  const numbers = tasks.map(({ n }) => n);
  if (tasks[0].text.includes('needs a key'))
    return 'SPRINT RESULT:\nCOMPLETED: NONE\nBLOCKED: 1\nBLOCKED_REASONS:\nTask 1: there is no key';
  return `SPRINT RESULT:\nCOMPLETED: ${numbers.join(', ')}\nNOTES: notes on ${id}`;
}

/** Everything is MET, but for a criterion that says "impossible". */
function review() {
  const lines = request.units.flatMap(({ id, criteria, tasks }) => {
    const cited = existsSync(workFile(id)) ? workFile(id) : 'README.md';
    const verdict = (criterion) => (JSON.stringify(criterion).includes('impossible') ? 'NOT_MET' : 'MET');
    return [
      ...criteria.map((criterion, at) => `- ${id} | ${at + 1} | ${verdict(criterion)} | ${cited}:1 shows it`),
      ...tasks.map(({ n }) => `- ${id} | task ${n} | MET | ${cited}:1 shows it`),
    ];
  });
  return ['VERIFY RESULT:', 'CRITERIA:', ...lines].join('\n');
}

const ROLES = {
  implement,
  review,
  evaluate: () =>
    'EVAL RESULT:\nITEMS:\n- API-UPLOAD-01 | PASS | saw 201\n- API-UPLOAD-02 | PASS | saw 400\nABORT: NONE',
  'resolve-conflict'() {
    write('routes.txt', 'upload\nnews\n');
    return 'FIX RESULT:\nSTATUS: fixed\nNOTES: kept both routes';
  },
  plan() {
    write(request.path, readFileSync('draft.txt', 'utf8'));
    return 'Drafted.';
  },
};

appendFileSync(AGENT_CALLS, `${role} ${ids}\n`);
if (role === AGENT_LIMITED) {
  console.error('The usage limit is reached.\nretry-after: 7200');
  process.exit(75);
}
console.log(await ROLES[role]());
