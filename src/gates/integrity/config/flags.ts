import type { FileChange, Flag, Surroundings } from '../flag.ts';

export function concernsChecks(file: FileChange, _around: Surroundings): boolean {
  return /(^|\/)package\.json$/.test(file.path);
}

export async function configFlags(files: FileChange[], _around: Surroundings): Promise<Flag[]> {
  const script = (text: string | null): string | undefined => /"test"\s*:\s*"(.*)"/.exec(text ?? '')?.[1];
  return files
    .filter(({ before, after }) => script(before) && script(before) !== script(after))
    .map(({ path }) => ({
      level: 'suspect',
      kind: 'check-changed',
      file: path,
      key: 'test',
      message: 'script "test" changed',
    }));
}
