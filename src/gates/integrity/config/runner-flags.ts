import { basename } from 'node:path/posix';
import type { FileChange, Flag, Surroundings } from '../flag.ts';
import { compareFacts } from './compare.ts';
import { type Facts, noFacts } from './facts.ts';
import { addSettings, RUNNERS, type Runner, reads } from './runners.ts';
import { folderOf } from './scripts.ts';
import { readSettings } from './settings.ts';
import type { Settings } from './values.ts';

/** A runner's files in one folder are read together, so a setting may move from one to another. */
export async function runnerFlags(files: FileChange[], around: Surroundings): Promise<Flag[]> {
  const flags: Flag[] = [];
  const groups = new Map<
    string,
    { runner: Runner; dir: string; further: boolean; files: string[]; before: Facts; after: Facts }
  >();
  for (const file of files) {
    const name = basename(file.path);
    const runners = RUNNERS.filter((runner) => reads(runner, name));
    if (runners.length === 0) continue;
    const read = (text: string | null): Promise<Settings | null> | Settings =>
      text === null ? new Map() : readSettings(file.path, text);
    const [before, after] = [await read(file.before), await read(file.after)];
    if (before && before.size > 0 && !after) {
      flags.push({
        level: 'suspect',
        kind: 'check-changed',
        file: file.path,
        key: 'unreadable',
        message: 'it no longer parses',
      });
    }
    if (!before || !after) continue;
    for (const runner of runners) {
      const dir = folderOf(file.path.replace(/(^|\/)\.(mvn|config)\//, '$1'));
      const further = runner.own?.exec(name)?.slice(1).join('') ?? '';
      const id = `${runner.name}\0${dir}\0${further}`;
      const group = groups.get(id) ?? {
        runner,
        dir,
        further: further !== '',
        files: [],
        before: noFacts(),
        after: noFacts(),
      };
      groups.set(id, group);
      await addSettings(group.before, runner, name, before);
      const size = factCount(group.after);
      await addSettings(group.after, runner, name, after);
      if (factCount(group.after) > size) group.files.unshift(file.path);
      else group.files.push(file.path);
    }
  }
  for (const { runner, dir, further, files: paths, before, after } of groups.values()) {
    const added = files.every((file) => !paths.includes(file.path) || file.before === null);
    if (further && added) continue;
    const subject = {
      label: `the config of ${runner.name}`,
      runner: runner.name,
      // Ruby's helper files sit in the test folder, and their patterns start above it.
      dir: runner.name === 'rspec' ? dir.replace(/(spec|test)\/$/, '') : dir,
      tests: runner.tests,
      first: runner.looser ? added : factCount(before) === 0,
      onlyAdded: runner.looser !== undefined,
    };
    for (const verdict of await compareFacts(before, after, subject, around))
      flags.push({ ...verdict, file: paths[0] as string });
  }
  return flags;
}

function factCount({ off, bars, includes, excludes, filters, rest }: Facts): number {
  return off.length + bars.size + includes.size + excludes.length + filters.length + rest.length;
}
