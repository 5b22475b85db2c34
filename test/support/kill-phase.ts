import type { Scenario } from './kill.ts';
import { phaseFile } from './phase-file.ts';

/** Two sprints at once, of which the reviewer sends one back, and then a third. Every call leaves a child behind. */
export const PHASE_WITH_RETRY: Scenario = {
  args: ['4', '--check', 'true'],
  files: {
    'README.md': '# A scratch project\n',
    'docs/phases/Phase-4-Work.md': phaseFile(4, ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.1' }]),
  },
  agent: String.raw`sleep 600 > /dev/null 2>&1 &
unit=$PHASE_RUN_UNITS
if [ "$PHASE_RUN_ROLE" = implement ]; then
  mkdir -p "src/$unit"
  if [ "$unit $PHASE_RUN_ATTEMPT" = '4.2 1' ]; then echo draft; else echo final; fi > "src/$unit/work.txt"
  printf 'SPRINT RESULT:\nCOMPLETED: 1\n'
  exit
fi
printf 'VERIFY RESULT:\nCRITERIA:\n'
IFS=,
for unit in $PHASE_RUN_UNITS; do
  read -r state < "src/$unit/work.txt"
  if [ "$state" = final ]; then verdict=MET; else verdict=NOT_MET; fi
  for subject in 1 'task 1'; do echo "- $unit | $subject | $verdict | src/$unit/work.txt:1 is $state"; done
done`,
};

/** Two sprints in workspaces of their own. The second to land is merged with the first, and checked again. */
export const TWO_ISOLATED: Scenario = {
  args: ['4', '--isolate', '--commit'],
  files: {
    'README.md': '# A scratch project\n',
    'docs/phases/Phase-4-Work.md': phaseFile(
      4,
      ['4.1', '4.3'].map((id) => ({ id, checks: ['true'] })),
    ),
  },
  agent: PHASE_WITH_RETRY.agent,
  anyOrder: true,
};
