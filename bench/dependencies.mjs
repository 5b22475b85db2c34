// What watching 50,000 dependency files adds to a wave: node bench/dependencies.mjs
import { loadavg } from 'node:os';
import { fileURLToPath } from 'node:url';
import { journalOf, phaseFiles, repository, time, write } from './projects.mjs';

const cli = ['node', fileURLToPath(new URL('../dist/phase-run.js', import.meta.url))];
const source = 'module.exports = 1;\n'.repeat(200);

for (const count of [0, 50_000]) {
  const project = repository({ '.gitignore': 'node_modules\n', ...phaseFiles(6, true) });
  const paths = Array.from({ length: count }, (_, n) => `node_modules/p${n % 1000}/lib${n % 7}/file-${n}.js`);
  write(project, Object.fromEntries(paths.map((path) => [path, source])));
  time([...cli, '1'], project, { BENCH_DELAY: '0.01' });
  const times = (wanted) => journalOf(project).flatMap(({ type, ts }) => (type === wanted ? Date.parse(ts) : []));
  const opened = times('wave.opened');
  const [first, ...later] = times('wave.closed').map((at, wave) => at - opened[wave]);
  const median = later.sort((a, b) => a - b)[later.length >> 1];
  console.log(`${count} files: first wave ${first} ms, later waves ${median} ms, load ${loadavg()[0].toFixed(1)}`);
}
