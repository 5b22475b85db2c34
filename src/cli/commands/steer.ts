import type { RecordedRun } from '../../commands/status/runs.ts';
import { type Survey, surveyTrees } from '../../commands/status/survey.ts';
import { findOpenUnit } from '../../commands/steer/find-unit.ts';
import { Inbox } from '../../journal/inbox.ts';
import type { Addressee, SteeringRequest } from '../../model/steering.ts';
import { UserError } from '../../system/errors.ts';
import { typedPath } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import { noteAnswer, skipAnswer, stopAnswer } from '../../views/wording/steering.ts';
import { locateForReading } from '../location.ts';

// These take no lock and write no journal. Each leaves a request in the inbox, and the run journals it.

export async function stop({ now = false }: { now?: boolean }): Promise<number> {
  const survey = await surveyAsUser('stop');
  const { live } = survey;
  const run = live.find(({ tree }) => tree.here) ?? (live.length === 1 ? live[0] : undefined);
  if (live.length === 0) throw noLiveRun('stop');
  if (!run) {
    const commands = live.map(({ tree }) => `  phase-run stop${now ? ' --now' : ''} -C ${typedPath(tree.root ?? '')}`);
    throw new UserError('usage', {
      message: 'Runs are live in several worktrees.',
      hint: `Name one:\n${commands.join('\n')}`,
    });
  }
  return send(survey, { kind: 'stop', to: addressOf(run), now }, stopAnswer(run.started.command, now));
}

export async function note(wanted: string, words: string[], flags: { plan?: string }): Promise<number> {
  const survey = await surveyAsUser('note');
  const text = words.join(' ').trim();
  if (!text) throw new UserError('usage', { message: 'The note is empty.', hint: 'Write it after the unit.' });
  const { plan, unit, run, job } = await findOpenUnit(survey, wanted, flags.plan);
  const stage = !run ? 'no-run' : job ? 'under-way' : 'ahead';
  return send(survey, { kind: 'note', plan, unit, text }, noteAnswer(unit, stage));
}

export async function skip(wanted: string, flags: { plan?: string }): Promise<number> {
  const survey = await surveyAsUser('skip');
  if (survey.live.length === 0) throw noLiveRun('skip');
  const { plan, unit, job, tree, path, ...found } = await findOpenUnit(survey, wanted, flags.plan);
  // A run of several phases may have yet to come to this one.
  const isPhase = /(^|\/)docs\/phases\//.test(plan);
  const run = found.run ?? survey.live.find((one) => isPhase && one.tree === tree && one.started.workflow === 'phase');
  if (!run)
    throw new UserError('usage', { file: path, message: `No live run builds ${oneLine(unit)}, so it is not skipped.` });
  if (run.started.workflow !== 'phase' && run.started.workflow !== 'queue')
    throw new UserError('usage', {
      message: `\`${oneLine(run.started.command)}\` takes its units strictly in order, so it cannot go on without ${oneLine(unit)}.`,
      hint: '`phase-run stop` pauses it, and `phase-run abandon` then parks any unfinished work.',
    });
  const begun = job && (survey.repo ? 'parked' : 'left');
  return send(survey, { kind: 'skip', to: addressOf(run), plan, unit }, skipAnswer(unit, begun));
}

async function surveyAsUser(command: string): Promise<Survey> {
  if (process.env.PHASE_RUN_ROLE)
    throw new UserError('usage', {
      message: `\`phase-run ${command}\` is for the user, and does not run inside an agent's call.`,
      hint: 'An agent that cannot go on says so in its result.',
    });
  return surveyTrees(await locateForReading());
}

function send({ repo, project }: Survey, request: SteeringRequest, answer: string): number {
  new Inbox(repo?.commonDir ?? null, project.workspaceRoot).post(request);
  process.stdout.write(`${answer}\n`);
  return 0;
}

function addressOf({ started, tree }: RecordedRun): Addressee {
  return { run: started.run, store: tree.store.dir };
}

function noLiveRun(command: string): UserError {
  return new UserError('usage', {
    message: `No run is live in this project, so there is nothing to ${command}.`,
    hint: '`phase-run status` shows where things stand.',
  });
}
