import { parseEnvResult } from '../../agents/blocks/evaluate.ts';
import { keepEnvPrompt } from '../../agents/prompts/feature.ts';
import { Halt, request } from '../../engine/index.ts';
import type { KeptEnvironment } from '../../model/feature.ts';
import { unitJson } from '../../model/unit.ts';
import { type FeatureContext, wholeOf } from './context.ts';

/** Has the environment brought up once more, and left running. However that goes, the run's outcome stands. */
export async function keepEnvironment({ run, setting }: FeatureContext): Promise<void> {
  const scratch = run.store.folder('runs', run.id, 'environment');
  const none = (notes: string): KeptEnvironment => ({ urls: [], stop: '', notes });
  const environment = await request(run, {
    role: 'evaluate',
    key: 'keep',
    units: [unitJson(wholeOf(setting.feature))],
    prompt: () => keepEnvPrompt(run.skills, setting, { scratch }),
    extras: { outlived: true, scratch, details: { keepEnv: true, items: [] } },
    // A second call would start a second environment, so an answer with no block is passed on as it is.
    parse(text) {
      const parsed = parseEnvResult(text);
      return parsed.ok ? parsed : { ok: true, value: none(text.trim().slice(-1000)) };
    },
  }).then(
    (reply) => (reply.ok ? reply.value : none(reply.failure.detail)),
    (error: unknown) => {
      if (!(error instanceof Halt) || error.ending.kind === 'signal') throw error;
      return none(error.ending.kind === 'agent-paused' ? error.ending.failure.detail : error.ending.kind);
    },
  );
  run.emit({ type: 'feature.kept', environment });
}
