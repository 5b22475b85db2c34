import { gitLine } from './run.ts';

/** Such as `2.43.0`. */
export async function gitVersion(cwd: string): Promise<string> {
  return (await gitLine(cwd, ['version'])).replace('git version ', '');
}
