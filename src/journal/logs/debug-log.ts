import { release } from 'node:os';
import pino from 'pino';
import manifest from '../../../package.json' with { type: 'json' };
import type { Entry } from '../../model/events.ts';
import { mask } from '../../system/mask.ts';
import { onProcessEnd } from '../../system/process/run.ts';

export interface DebugLog {
  event(entry: Entry): void;
  error(error: unknown): void;
}

/** The only fields of an event that are logged, at any depth. Prompts, diffs, output and agents' messages have other names. */
const FIELDS = [
  'run job workflow argv cwd root wave index unit units call role agent model attempt dir gate command ms until tree',
  'result status ok exitCode timedOut log outcome ending error notice question failure kind',
].flatMap((names) => names.split(' '));

/** What a bug report needs: versions, each event's key fields, how each supervised process ended, and errors with their stacks. */
export function openDebugLog(path: string): DebugLog {
  const destination = pino.destination({ dest: path, sync: true, mode: 0o600 });
  // A log that cannot be written is no reason to stop a run.
  destination.on('error', () => {});
  const logger = pino({ base: { format: 2 }, hooks: { streamWrite: mask } }, destination);
  const { version: node, platform, arch } = process;
  logger.info({ version: manifest.version, node, platform, release: release(), arch }, 'started');
  onProcessEnd((ended) => logger.info(ended, 'process'));
  return {
    event(entry) {
      const memory = entry.type === 'wave.closed' && { rssMb: Math.round(process.memoryUsage.rss() / 2 ** 20) };
      // Some events map each unit's id to a digest.
      const units = 'units' in entry && !Array.isArray(entry.units) && { units: Object.keys(entry.units) };
      logger.info({ ...JSON.parse(JSON.stringify(entry, FIELDS)), ...units, ...memory }, entry.type);
    },
    error: (err) => logger.error({ err }, 'failed'),
  };
}
