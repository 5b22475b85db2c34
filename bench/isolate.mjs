// What --isolate gains over waves, beside ralphy-cli. `npm run bench` runs these as its `chains` and `graphs` rows.
import { journalOf, phaseFiles, repository, time } from './projects.mjs';

/** Three chains of three units. Each has one 9 s unit, at a different depth, and two of 1 s. */
export const CHAINS = Array.from({ length: 9 }, (_, at) => ({
  needs: at < 3 ? [] : [at - 3],
  seconds: at % 3 === Math.floor(at / 3) ? 9 : 1,
}));

/** Ten units, each with up to two dependencies, that take 1 to 9 s. */
export function randomGraph(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return Array.from({ length: 10 }, (_, at) => ({
    needs: at < 3 ? [] : [...new Set(Array.from({ length: below(3) }, () => below(at)))],
    seconds: 1 + below(9),
  }));
}

export function timesOf(units) {
  return { BENCH_TIMES: units.map(({ seconds }, at) => `1.${at + 1}=${seconds}`).join(' ') };
}

/** Builds the units with every gate on. Gives the wall time, and the number of model calls. */
export function build(command, units, ...flags) {
  const project = repository(
    phaseFiles(
      units.length,
      false,
      units.map(({ needs }) => needs),
    ),
  );
  const ms = time([...command, '1', ...flags], project, timesOf(units));
  return { ms, calls: journalOf(project).filter(({ type }) => type === 'call.started').length };
}

/** The peer knows no dependencies, only groups that run one after the other. Each depth is a group. */
export function peerTasks(units) {
  const depth = (at) => 1 + Math.max(0, ...units[at].needs.map(depth));
  const tasks = units.map((_, at) => `  - title: Export part ${at + 1}.\n    parallel_group: ${depth(at)}\n`);
  return { 'tasks.yaml': `tasks:\n${tasks.join('')}` };
}

/** The milliseconds that the same schedule takes with no overhead: three slots, the longest remaining chain first. */
export function simulate(units) {
  const chain = (at) =>
    1 + Math.max(0, ...units.flatMap(({ needs }, other) => (needs.includes(at) ? chain(other) : [])));
  const ends = new Map();
  let now = 0;
  for (;;) {
    const isDone = (at) => ends.get(at) <= now;
    const ready = [...units.keys()].filter((at) => !ends.has(at) && units[at].needs.every(isDone));
    const busy = [...ends.keys()].filter((at) => !isDone(at)).length;
    for (const at of ready.sort((a, b) => chain(b) - chain(a)).slice(0, 3 - busy))
      ends.set(at, now + units[at].seconds);
    const later = [...ends.values()].filter((end) => end > now);
    if (later.length === 0) return now * 1000;
    now = Math.min(...later);
  }
}
