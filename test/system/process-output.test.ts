import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Lines, Tail } from '../../src/system/process/buffers.ts';
import { runProcess } from '../../src/system/process/run.ts';
import { bundle, folderWith, isRunning, pidsIn } from './support.ts';

test('a failing command is a result, with its folder, environment and input', async () => {
  const cwd = folderWith();
  const command = 'echo "$PWD $GREETING [$HOME]"; cat; echo oops >&2; exit 7';
  const result = await runProcess({ command, cwd, env: { GREETING: 'hi', HOME: undefined }, input: 'héllo' });
  expect(result).toMatchObject({ end: 'exit', exitCode: 7, stdout: `${cwd} hi []\nhéllo`, stderr: 'oops\n' });
});

test('arguments reach a program as they are, and stdin is closed', async () => {
  const result = await runProcess({ command: ['sh', '-c', 'cat; printf %s "$0"', '$(id) a;b'], cwd: folderWith() });
  expect(result.stdout).toBe('$(id) a;b');
});

test('a large input may go unread', async () => {
  const result = await runProcess({ command: 'exit 0', cwd: folderWith(), input: 'x'.repeat(5_000_000) });
  expect(result).toMatchObject({ end: 'exit', exitCode: 0 });
});

test.each([
  [{ command: ['./no-such-program'] }, 'ENOENT'],
  [{ command: 'true', cwd: '/no/such/folder' }, '/no/such/folder'],
  [{ command: ['echo', 'a\0b'] }, 'null bytes'],
  [{ command: ['echo', 'x'.repeat(3_000_000)] }, 'E2BIG'],
])('a command that cannot start says why (%#)', async (spec, why) => {
  const result = await runProcess({ cwd: folderWith(), ...spec });
  expect(result).toMatchObject({ end: 'not-started', exitCode: null, stderr: expect.stringContaining(why) });
});

test('lines come whole, the last unfinished one too, and an overlong one is dropped', async () => {
  const lines = [];
  const command = `printf 'a\\r\\n\\n'; head -c 9000000 /dev/zero; printf '\\nb\\nlast'; echo err >&2`;
  const add = (line) => lines.push(line);
  await runProcess({ command, cwd: folderWith(), onLine: add, onStderrLine: () => {} });
  expect(lines).toEqual(['a', '', 'b', 'last']);
});

test('lines and the tail do not depend on how the bytes are cut', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\n'), maxLength: 60, size: 'max' });
  const property = fc.property(text, fc.integer({ min: 1, max: 40 }), (whole, size) => {
    const bytes = Buffer.from(whole);
    const seen = [];
    const lines = new Lines((line) => seen.push(line));
    const tail = new Tail(16);
    for (let at = 0; at < bytes.length; at += size) {
      for (const reader of [lines, tail]) reader.add(bytes.subarray(at, at + size));
    }
    lines.flush();
    expect(seen).toEqual(whole ? whole.replace(/\n$/, '').split('\n') : []);
    expect(tail.text()).toBe(bytes.subarray(-16).toString().replaceAll('\ufffd', ''));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('both streams can share one private file, with secrets masked across writes', async () => {
  const cwd = folderWith();
  const log = join(cwd, 'log');
  writeFileSync(log, 'from an earlier call', { mode: 0o644 });
  const command = 'printf "key sk-abc"; sleep 0.1; echo def123; sleep 0.1; printf "err sk-a" >&2';
  await runProcess({ command, cwd, env: { MY_API_KEY: 'sk-abcdef123' }, stdoutFile: log, stderrFile: log });
  expect(readFileSync(log, 'utf8')).toBe('key [masked]\nerr sk-a');
  expect(statSync(log).mode & 0o777).toBe(0o600);
});

test('an output file that cannot be opened is a disk error, and nothing runs', async () => {
  const cwd = folderWith({ file: '' });
  const run = runProcess({ command: 'touch ran', cwd, stdoutFile: join(cwd, 'file/log') });
  await expect(run).rejects.toMatchObject({ kind: 'disk' });
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test('a write that fails ends the command and is a disk error', async () => {
  const cwd = folderWith();
  // A fifo whose reader has left refuses writes, as a full disk does.
  await runProcess({ command: 'mkfifo log', cwd });
  const reader = runProcess({ command: 'head -c 1 log', cwd });
  const run = runProcess({ command: 'echo $$ > pids; exec yes', cwd, stdoutFile: join(cwd, 'log') });
  await expect(run).rejects.toMatchObject({ kind: 'disk' });
  await reader;
  expect((await pidsIn(join(cwd, 'pids'), 1)).filter(isRunning)).toEqual([]);
});

test('a line handler that throws ends the command first', async () => {
  const onLine = (line) => {
    throw new Error(line);
  };
  const error = await runProcess({ command: 'echo $$; exec sleep 120', cwd: folderWith(), onLine }).catch((e) => e);
  expect(error.message).toMatch(/^\d+$/);
  expect(isRunning(error.message)).toBe(false);
});

test('output far larger than memory allows streams to disk', async () => {
  const start = await bundle(`import { runProcess } from 'src/system/process/run.ts';
    const env = { MY_TOKEN: 'abcdefgh1234' };
    const result = await runProcess({ command: 'head -c 300000000 /dev/zero', cwd: '.', env, stdoutFile: 'log', onLine() {} });
    console.log(JSON.stringify([result.stdout.length, process.resourceUsage().maxRSS]));`);
  const cwd = folderWith();
  const [kept, peakKb] = JSON.parse(await start(cwd).nextLine());
  expect([kept, statSync(join(cwd, 'log')).size]).toEqual([1024 * 1024, 300_000_000]);
  expect(peakKb).toBeLessThan(200 * 1024);
});
