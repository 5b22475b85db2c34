import { UserError } from '../../system/errors.ts';

export async function render(file: string, flags: { output?: string; extract?: boolean }): Promise<number> {
  throw new UserError('usage', { file, message: `It cannot be ${flags.extract ? 'extracted' : 'rendered'} yet.` });
}
