/** For each command's `--help`, and for the reference. */
export const EXAMPLES: Record<string, [line: string, effect: string][]> = {
  'phase-run': [
    ['phase-run demo', 'see a whole run, with no key and no cost'],
    ['phase-run init', 'set up this project'],
    ['phase-run 4', 'build phase 4, or resume it'],
  ],
  'phase-run run': [
    ['phase-run 4 --dry-run', 'see the waves, checks and agents'],
    ['phase-run 4.2', 'build one sprint'],
    ['phase-run 4 --worktree --merge', 'build beside another phase, and merge it back'],
    ['phase-run 4 5 --keep-going --commit --max-cost 20', 'build two phases unattended'],
  ],
  'phase-run verify': [
    ['phase-run verify 4.2 --sync', 'judge your own work, and tick it if it passes'],
    ['phase-run verify 4.2 --base main --no-review --json', 'in CI, with no model'],
  ],
  'phase-run finish': [['phase-run finish 4 --cleanup', 'merge phase 4 back, and remove its worktree']],
  'phase-run work': [
    ['work-phase --keep-going', 'work through tasks.md overnight'],
    ['work-phase 3 --require-approval', 'do three tasks, and judge each yourself'],
  ],
  'phase-run worker': [
    ['phase-run worker --temporal HOST:7233 --repo GIT_URL --slots 4', 'build up to four units at once'],
  ],
  'phase-run feature': [
    ['phase-run feature F03', 'from its contract to a pull request'],
    ['phase-run feature video upload --only-phases 1 --no-pr', 'build only its first group'],
  ],
  'phase-run steps': [
    ['phase-run steps docs/plans/search.md', 'build up to the next checkpoint'],
    ['phase-run steps docs/plans/search.md --continue --commit', 'build to the end, a commit for each phase'],
  ],
  'phase-run stop': [
    ['phase-run stop', 'pause once the work under way has landed'],
    ['phase-run stop --now', 'interrupt it, as Ctrl-C does'],
  ],
  'phase-run note': [['phase-run note 4.2 "use hearts, not stars"', 'before sprint 4.2 is ticked']],
  'phase-run skip': [['phase-run skip 4.3', 'go on without sprint 4.3 and what depends on it']],
  'phase-run status': [['phase-run status', 'what is done, what runs and what waits for you']],
  'phase-run watch': [
    ['phase-run watch', 'follow every worktree of this project'],
    ['phase-run watch docs/phases/.runs/phase-4.jsonl --port 4100', 'open a bare run log'],
  ],
  'phase-run log': [
    ['phase-run log --follow', 'follow a run from another terminal'],
    ['phase-run log 4.2 --prompt', 'what the agents of sprint 4.2 were told and did'],
  ],
  'phase-run pr': [['phase-run pr 4', 'commit what phase 4 built, push it, and open a pull request']],
  'phase-run report': [
    ['phase-run report --markdown', 'for a pull request or a message'],
    ['phase-run report --html report.html', 'one page to keep or send'],
  ],
  'phase-run diff': [
    ['phase-run diff 4.2 --stat', 'the files that sprint 4.2 changed'],
    ['phase-run diff 4', 'all the work of phase 4'],
  ],
  'phase-run undo': [
    ['phase-run undo', 'take back the last wave; your later edits stay'],
    ['phase-run undo 4.2', 'take back sprint 4.2 alone'],
  ],
  'phase-run redo': [['phase-run redo 4.2 --note "use hearts, not stars"', 'amend a finished sprint']],
  'phase-run abandon': [
    ['phase-run abandon', 'park the unfinished work on a branch'],
    ['phase-run abandon --keep', 'finish it by hand instead'],
  ],
  'phase-run clean': [['phase-run clean', 'free the disk space of idle workspaces']],
  'phase-run demo': [
    ['phase-run demo', 'with a scripted agent'],
    ['phase-run demo --agent claude', 'the same plan, with a real one'],
  ],
  'phase-run init': [['phase-run init', 'run it in your project']],
  'phase-run doctor': [['phase-run doctor', 'before a first run, or a long one']],
  'phase-run new': [
    ['phase-run new "CSV export of invoices"', 'draft the next phase from a sentence'],
    ['phase-run new --from docs/idea.md', 'or from a document'],
  ],
  'phase-run check': [
    ['phase-run check', 'the config and every plan'],
    ['phase-run check tasks.md --json', 'one file, for a script'],
  ],
  'phase-run render': [
    ['phase-run render docs/plans/search.md -o plan.html', 'draw a plan'],
    ['phase-run render --extract plan.html', 'get its markdown back'],
  ],
  'phase-run skills': [
    ['phase-run skills install', 'then ask your agent to write a phase'],
    ['phase-run skills eject review', "edit the reviewer's instructions"],
  ],
  'phase-run skills install': [['phase-run skills install', 'then ask your agent to write a phase']],
  'phase-run skills eject': [['phase-run skills eject review', "edit the reviewer's instructions"]],
};
