import * as z from 'zod';

// The fields of a CLI's events come and go between versions, so one of an unexpected type counts as absent.
export const text = z.string().optional().catch(undefined);
export const count = z.number().nonnegative().catch(0);
export const cost = z.number().nonnegative().nullable().catch(null);
export const fields = z.record(z.string(), z.unknown()).catch({});
export const lenient = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((value) => fields.parse(value), z.object(shape));
