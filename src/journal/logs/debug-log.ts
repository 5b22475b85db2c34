import pino from 'pino';
import type { Entry } from '../../model/events.ts';
import { mask } from '../../system/mask.ts';

export interface DebugLog {
  event(entry: Entry): void;
  error(error: unknown): void;
}

/** What a bug report needs: the order and timing of a run's steps, and the stack of anything unforeseen. */
export function openDebugLog(path: string): DebugLog {
  const destination = pino.destination({ dest: path, sync: true, mode: 0o600 });
  // A log that cannot be written is no reason to stop a run.
  destination.on('error', () => {});
  const logger = pino({ base: { format: 1 }, hooks: { streamWrite: mask } }, destination);
  logger.info({ node: process.version, platform: process.platform, argv: process.argv.slice(2) }, 'started');
  return {
    event: ({ type }) =>
      logger.info(type === 'wave.closed' ? { rssMb: Math.round(process.memoryUsage.rss() / 2 ** 20) } : {}, type),
    error: (err) => logger.error({ err }, 'failed'),
  };
}
