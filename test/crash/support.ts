import { outliving } from '../support/kill.ts';
import { Rig, type RigOptions } from '../support/rig.ts';

export const WORK = 'mkdir -p src/4.1; echo work > src/4.1/work.txt';
export const ANSWER = String.raw`printf 'SPRINT RESULT:\nCOMPLETED: 1\n'`;
export const ARGS = ['4', '--no-review', '--agent-command', 'plain'];

/** A project of one sprint, whose agent is a shell script. */
export function plainRig(script = `${WORK}; ${ANSWER}`, options: RigOptions = {}) {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['true'] }] }, ...options });
  rig.program('plain', script);
  return rig;
}

/** Whatever was started in this rig and is still alive within five seconds. */
export function survivorsOf(rig: Rig) {
  return outliving(({ environment }) => environment().includes(`HOME=${rig.env.HOME}`));
}
