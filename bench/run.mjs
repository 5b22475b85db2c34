// `npm run bench`: what phase-run adds to its agents' time, beside ralphy-cli, which verifies nothing.
// `npm run bench -- parallel large` measures only those rows. The rows in `ON_REQUEST` run only when they are named.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, CHAINS, peerTasks, randomGraph, simulate, timesOf } from './isolate.mjs';
import { journalOf, peerFiles, phaseFiles, repository, time, write } from './projects.mjs';
import { buildOn } from './workers.mjs';

const PEER = 'ralphy-cli@4.7.2';
/** With the start of its own process, a call of the agent takes about 15 ms. */
const QUICK = { BENCH_DELAY: '0.01' };

const root = fileURLToPath(new URL('..', import.meta.url));
const cache = join(root, 'node_modules', '.cache', 'bench');
const us = ['node', join(root, 'dist', 'phase-run.js')];
const peer = ['node', join(cache, 'node_modules', 'ralphy-cli', 'bin.js')];

const ROWS = {
  parallel() {
    const [ours, theirs] = medians(5, [
      () => phase(20, false).ms,
      () => peerRun(['--parallel', '--max-parallel', '3'], { BENCH_COMMIT: '1' }),
    ]);
    return [ratio('20 independent units, 3 at a time, against the peer', ours, theirs, 1)];
  },
  large() {
    const files = Array.from({ length: 50_000 }, (_, at) => [
      `lib/${at % 50}/${at % 1000}/file-${at}.js`,
      `// ${at}\n`,
    ]);
    const project = repository({ ...Object.fromEntries(files), ...phaseFiles(8, true) });
    // Git reads again every file that is as young as its index.
    time(['sleep', '1.1']);
    time(['git', 'status'], project);
    const [status] = medians(9, [() => time(['git', 'status'], project)]);
    time([...us, '1'], project, QUICK);
    const journal = journalOf(project);
    const ends = journal.flatMap(({ type }, at) => (type === 'wave.closed' ? at : []));
    const own = ends.slice(1).map((end, wave) => {
      const others = journal
        .slice(ends[wave], end)
        .map(({ type, ms, result }) => ({ 'call.finished': ms, 'check.finished': result?.ms })[type] ?? 0);
      return between(journal[ends[wave]], journal[end]) - sum(others);
    });
    return [ratio('Own time per wave on 50,000 files, against `git status`', median(own), status, 10)];
  },
  slow() {
    const { ms, journal } = phase(20, false, { BENCH_DELAY: '2' });
    const starts = journal.flatMap(({ type }, at) => (type === 'wave.opened' ? at : []));
    const needed = starts.map((start, wave) => {
      const of = (type) => journal.slice(start, starts[wave + 1]).filter((entry) => entry.type === type);
      const agents = of('call.finished').filter(({ call }) => call.endsWith('implement'));
      return Math.max(...agents.map((call) => call.ms)) + between(of('gate.started')[0], of('gate.finished').at(-1));
    });
    return [ratio("A phase with 2 s agents, against each wave's slowest agent and gates", ms, sum(needed), 1.05)];
  },
  scale() {
    const few = [phase(20, true), phase(20, true), phase(20, true)].sort((a, b) => a.ms - b.ms)[1];
    const many = phase(200, true);
    const largest = ({ journal }) =>
      Math.max(...calls(journal).map(({ dir }) => statSync(join(dir, 'prompt.md')).size));
    return [
      ratio('Time per sprint, 200 sprints against 20', many.ms / 200, few.ms / 20, 1.2),
      ratio('Largest prompt, 200 sprints against 20', largest(many), largest(few), 1.2, 'bytes'),
      ['Peak memory with 200 sprints', `${many.peakMb} MB`, '', '', 'under 150 MB', many.peakMb < 150],
    ];
  },
  chains() {
    const { ms, calls } = build(us, CHAINS, '--isolate');
    const flags = ['--yaml', 'tasks.yaml', '--parallel', '--max-parallel', '3'];
    const theirs = time([...peer, ...flags], repository(peerTasks(CHAINS)), { ...timesOf(CHAINS), BENCH_COMMIT: '1' });
    return [
      ratio('Three uneven chains with `--isolate`, against their critical path', ms, simulate(CHAINS), 1.2),
      ratio('The same, against the peer', ms, theirs, 0.5),
      ['Model calls for 9 isolated sprints', `${calls}`, '', '', '2 each', calls === 18],
    ];
  },
  graphs() {
    const graphs = [1, 2, 3].map(randomGraph);
    const [isolated, waves] = [['--isolate'], []].map((flags) =>
      sum(graphs.map((units) => build(us, units, ...flags).ms)),
    );
    return [
      ratio(
        'Three random graphs with `--isolate`, against the same schedule with no overhead',
        isolated,
        sum(graphs.map(simulate)),
        1.15,
      ),
      ratio('The same, against waves', isolated, waves, 1),
    ];
  },
  calls() {
    const { journal } = phase(20, false);
    const waves = journal.filter(({ type }) => type === 'wave.opened').length;
    const made = calls(journal).length;
    return [
      [`Model calls for 20 sprints in ${waves} waves`, `${made}`, '', '', `S + W = ${20 + waves}`, made === 20 + waves],
    ];
  },
  async workers() {
    const phase = { units: 24, seconds: 20 };
    const four = await buildOn(us, { ...phase, workers: 4 });
    const one = await buildOn(us, { ...phase, workers: 1 });
    const speedup = one.ms / four.ms;
    const shown = ({ ms, load }) => `${Math.round(ms)} ms, load ${load.toFixed(1)}`;
    return [
      [
        '24 units of 20 s on 4 workers, against 1',
        shown(four),
        shown(one),
        `${speedup.toFixed(2)} times as fast`,
        'at least 3',
        speedup >= 3,
      ],
    ];
  },
  async 'worker-overhead'() {
    const phase = { units: 12, seconds: 0, parallel: 1 };
    const both = [await buildOn(us, { ...phase, workers: 1 }), await buildOn(us, { ...phase, workers: 0 })];
    const perUnit = (name, measure) => [
      name,
      ...both.map((run) => `${Math.round(measure(run) / phase.units)} ms, load ${run.load.toFixed(1)}`),
      '',
      '',
      undefined,
    ];
    return [
      perUnit('Wall time per unit on a worker, against `--isolate`', ({ ms }) => ms),
      ...['coordinator', 'workers', 'server'].map((part) => perUnit(`CPU per unit: ${part}`, ({ cpu }) => cpu[part])),
    ];
  },
};
/** These take minutes, and need a Temporal server. */
const ON_REQUEST = ['workers', 'worker-overhead'];

const wanted =
  process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS).filter((name) => !ON_REQUEST.includes(name));
if (wanted.some((name) => !(name in ROWS))) throw new Error(`The rows are: ${Object.keys(ROWS).join(', ')}`);
execFileSync(process.execPath, [join(root, '.ci', 'build.mjs')], { stdio: 'inherit' });
if (!existsSync(peer[1]))
  execFileSync('npm', ['install', '--prefix', cache, '--ignore-scripts', '--silent', PEER], { stdio: 'inherit' });

console.log(`${cpus().length} cores (${cpus()[0]?.model}), Node ${process.versions.node}, ${PEER}\n`);
console.log('| Row | phase-run | Against | Ratio | Target | Holds |\n|---|---|---|---|---|---|');
for (const name of wanted)
  for (const row of await ROWS[name]())
    console.log(`| ${[...row.slice(0, -1), { true: 'yes', false: 'NO' }[row.at(-1)]].join(' | ')} |`);

/** Builds a phase with every gate on, and shows that it was built. */
function phase(count, chained, env = QUICK) {
  const project = repository(phaseFiles(count, chained));
  const [probe, peak] = ['probe.cjs', 'peak'].map((name) => join(project, '.git', name));
  write(project, {
    '.git/probe.cjs': `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  });
  const ms = time([us[0], '-r', probe, us[1], '1'], project, env);
  const journal = journalOf(project);
  const passed = journal.filter(
    ({ type, result }) => type === 'gate.finished' && result.status === 'PASS' && result.reviewed,
  );
  if (passed.flatMap(({ units }) => units).length !== count) throw new Error(`Not every sprint passed in ${project}.`);
  return { ms, journal, peakMb: Math.round(Number(readFileSync(peak, 'utf8')) / 1024) };
}

function peerRun(flags, env) {
  const project = repository(peerFiles(20));
  const ms = time([...peer, ...flags], project, { ...QUICK, ...env });
  if (readdirSync(join(project, 'src')).length !== 21)
    throw new Error(`The peer did not build every task in ${project}.`);
  return ms;
}

/** The measurements take turns, so that a busy moment falls on all of them. */
function medians(rounds, measurements) {
  const results = Array.from({ length: rounds }, () => measurements.map((measure) => measure()));
  return measurements.map((_, at) => median(results.map((round) => round[at])));
}

function ratio(name, ours, other, most, unit = 'ms') {
  return [
    name,
    `${Math.round(ours)} ${unit}`,
    `${Math.round(other)} ${unit}`,
    (ours / other).toFixed(2),
    `at most ${most}`,
    ours / other <= most,
  ];
}

function calls(journal) {
  return journal.filter(({ type }) => type === 'call.started');
}

function between(first, last) {
  return Date.parse(last.ts) - Date.parse(first.ts);
}

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
