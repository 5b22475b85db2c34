// Each command in dist/ is this file. It loads the bundle's chunks, and keeps V8's bytecode for them in dist/cache/,
// since compiling them costs more than all the rest of a short run. Node 20 offers that only for scripts.
import { existsSync, fstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** The command's first chunk, filled in by the build. */
declare const ENTRY: string;

interface Chunk {
  module: { exports: unknown };
  script: Script;
  /** The size of the bytecode that it started from; 0 with none. */
  cachedBytes: number;
}

// Left to itself, V8 grows the young heap of a long run by some 50 MB, for no gain in speed.
// Help would only pay for loading node:v8. Bytecode is valid for one set of flags.
const isHelp = process.argv.some((word) => /^(--help|-h|--version|-V)$/.test(word));
if (!isHelp) require('node:v8').setFlagsFromString('--semi-space-growth-factor=1');

// V8 checks only the length of a source against its bytecode. A chunk's name holds a hash of the rest.
const CACHE = join(__dirname, 'cache', `${process.versions.v8}-${process.arch}${isHelp ? '-help' : ''}`);
const chunks = new Map<string, Chunk>();

if (!printedStoredHelp()) {
  process.once('exit', (code) => {
    // Whoever sent a signal is waiting.
    if (code < 128) saveBytecode();
  });
  load(join(__dirname, ENTRY));
}

/** The build stores the command's own `--help`, wrapped at 80 columns. Declaring every command is most of its cost. */
function printedStoredHelp(): boolean {
  if (!/^(--help|-h)$/.test(process.argv.slice(2).join(' '))) return false;
  try {
    if (fstatSync(1).isCharacterDevice() && process.stdout.columns < 80) return false;
    writeFileSync(1, readFileSync(__filename.replace(/js$/, 'help.txt')));
    return true;
  } catch {
    return false;
  }
}

function load(file: string): unknown {
  const known = chunks.get(file);
  if (known) return known.module.exports;
  const cachedData = readBytecode(file);
  const source = `(function(module,exports,require,__filename){${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  const module = { exports: {} };
  chunks.set(file, { module, script, cachedBytes: cachedData && !script.cachedDataRejected ? cachedData.length : 0 });
  const requireChunk = (name: string): unknown =>
    name.startsWith('.') ? load(join(dirname(file), name)) : require(name);
  script.runInThisContext()(module, module.exports, requireChunk, file);
  return module.exports;
}

function bytecodeFile(chunk: string): string {
  return join(CACHE, `${basename(chunk, '.js')}.bin`);
}

function readBytecode(chunk: string): Buffer | undefined {
  try {
    return existsSync(CACHE) ? readFileSync(bytecodeFile(chunk)) : undefined;
  } catch {
    return undefined;
  }
}

/** Only functions that have run have bytecode. A run that reached a new chunk has some to add to the others too. */
function saveBytecode(): void {
  if ([...chunks.values()].every(({ cachedBytes }) => cachedBytes > 0)) return;
  const draft = join(CACHE, `${process.pid}-${Math.random().toString(36).slice(2)}.draft`);
  try {
    mkdirSync(CACHE, { recursive: true, mode: 0o755 });
    try {
      for (const [file, { script, cachedBytes }] of chunks) {
        const bytecode = script.createCachedData();
        if (bytecode.length <= cachedBytes * 1.02) continue;
        // V8 would run half a file, so it reaches the disk before it gets its name.
        writeFileSync(draft, bytecode, { flag: 'wx', flush: true, mode: 0o644 });
        renameSync(draft, bytecodeFile(file));
      }
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // An installation that cannot be written to compiles on each run.
  }
}
