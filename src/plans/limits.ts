import { UserError } from '../system/errors.ts';

export const MAX_BYTES = 2 * 1024 * 1024;
export const MAX_UNITS = 2000;
export const MAX_DEPTH = 100;

export function checkSize(bytes: number, file: string): void {
  if (bytes <= MAX_BYTES) return;
  throw new UserError('plan', {
    file,
    message: `The plan is too large: ${bytes.toLocaleString('en-US')} bytes, and the limit is 2 MB.`,
    hint: 'Split it, or move reference material into files of its own.',
  });
}

export function checkUnitCount(count: number, file: string): void {
  if (count <= MAX_UNITS) return;
  throw new UserError('plan', {
    file,
    message: `The plan has ${count.toLocaleString('en-US')} units, and the limit is 2,000.`,
    hint: 'Split it into several plans.',
  });
}

export function checkDepth(depth: number, file: string, line: number): void {
  if (depth <= MAX_DEPTH) return;
  throw new UserError('plan', {
    file,
    line,
    column: 1,
    message: `The markdown is nested too deep: the limit is ${MAX_DEPTH} levels.`,
    hint: 'Flatten the list or quote.',
  });
}
