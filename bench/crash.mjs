// Kills phase-run at random instants of a phase, and checks that the same command then ends as an unbroken run does.
//   node bench/crash.mjs [KILLS=500] [--seed N]
//   node bench/crash.mjs --git     kills before each git command instead
//   node bench/crash.mjs --lines   kills after each journal line instead
//   --isolate                      the phase is two isolated sprints and their landings
import { copyFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { bundle } from './support.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    git: { type: 'boolean' },
    lines: { type: 'boolean' },
    isolate: { type: 'boolean' },
  },
});
const [count, seed] = [positionals[0] ?? 500, values.seed].map(Number);
if (![count, seed].every((number) => Number.isInteger(number) && number > 0)) {
  console.error('The number of kills and the seed must be whole numbers above 0.');
  process.exit(2);
}

const url = await bundle(['test/support/kill.ts', 'test/support/kill-phase.ts']);
copyFileSync(new URL('../test/support/kill-preload.cjs', import.meta.url), new URL('kill-preload.cjs', url));
const { KillTrials, PHASE_WITH_RETRY, TWO_ISOLATED } = await import(url);
const trials = await KillTrials.prepare(
  values.isolate ? TWO_ISOLATED : PHASE_WITH_RETRY,
  fileURLToPath(new URL('.', url)),
);
process.on('exit', () => trials.close());

const { lines, gits, ms } = trials.unbroken;
console.log(`Unbroken: ${lines} journal lines, ${gits} git commands, ${Math.round(ms)} ms. Seed ${seed}.`);
const totals = { tried: 0, landed: 0, mismatches: 0, repeated: 0, survivors: 0 };
const points = values.git ? trials.everyGit() : values.lines ? trials.everyLine() : undefined;
const wanted = points?.length ?? count;
let state = seed;
let span = ms;

for (let done = 1; done <= wanted; done++) {
  if (points) await attempt(points[done - 1]);
  else await killAt(random());
  if (done % 25 === 0 || done === wanted) {
    const { tried, landed, mismatches, repeated, survivors } = totals;
    console.log(
      `${landed} of ${tried} kills landed: ${mismatches} mismatches, ${repeated} repeated calls, ${survivors} survivors`,
    );
  }
}
// Isolated jobs that wait together share one check, so a run may be a few lines shorter than the unbroken one.
const mayMiss = values.lines && values.isolate ? 4 : 0;
process.exitCode =
  totals.mismatches + totals.repeated + totals.survivors > 0 || totals.landed < wanted - mayMiss ? 1 : 0;

/** A run's length follows the machine's load, so the span grows until a kill comes too late, which is tried again. */
async function killAt(share) {
  while (!(await attempt({ afterMs: Math.round(share * span) }))) span *= share * 0.95;
  span *= 1.03;
}

async function attempt(kill) {
  const trial = await trials.try(kill);
  const faults = ['mismatches', 'repeated', 'survivors'].filter((name) => trial[name].length > 0);
  totals.tried++;
  if (trial.landed) totals.landed++;
  for (const name of faults) totals[name] += trial[name].length;
  if (faults.length > 0) console.log(JSON.stringify(trial));
  return trial.landed;
}

function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}
