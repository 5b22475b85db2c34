# Made by test/released/freeze.mjs. Do not edit.
version: 1
calls:
  - implement 4.2
  - implement 4.1
files:
  project/.git/COMMIT_EDITMSG: |
    Start
  project/.git/HEAD: |
    ref: refs/heads/main
  project/.git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  project/.git/logs/HEAD: |
    0000000000000000000000000000000000000000 c986001c15917439f02c5272ddb7adee492a9d2f Test User <test@example.invalid> 1705309200 +0000	commit (initial): Start
  project/.git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 c986001c15917439f02c5272ddb7adee492a9d2f Test User <test@example.invalid> 1705309200 +0000	commit (initial): Start
  project/.git/phase-run/copies/0a49c2f6a8b68df2bafe: |
    # Phase 4 — Work

    What phase 4 is for.

    # Sprint 4.1 — Part 4.1

    ### Goal
    The goal of 4.1.

    ### Tasks
    | Status | # | Task | Module |
    |--------|---|------|--------|
    | — | 1 | Build piece 1 of 4.1 | src/4.1/ |

    ### Acceptance Criteria
    - Part 4.1 works

    ### Dependencies
    - None

    # Sprint 4.2 — Part 4.2

    ### Goal
    The goal of 4.2.

    ### Tasks
    | Status | # | Task | Module |
    |--------|---|------|--------|
    | — | 1 | Build piece 1 of 4.2 | src/4.2/ |

    ### Acceptance Criteria
    - Part 4.2 works

    ### Dependencies
    - None
  project/.git/phase-run/copies/6bc3e0b8ec230736e7d4: |
    check: test -e README.md
  project/.git/phase-run/journal.jsonl: |
    {"v":1,"ts":"2024-01-15T09:00:00.318Z","run":"2024-01-15T09-00-00Z-8dd0","type":"run.started","workflow":"phase","command":"phase-run 4 --agent-command agent","flags":"--agent-command agent","root":"<scratch>/project","treeRoot":"<scratch>/project","pid":4999999,"maxAttempts":3,"budget":{},"casting":{"byCommand":true,"pinned":[]}}
    {"v":1,"ts":"2024-01-15T09:00:00.324Z","run":"2024-01-15T09-00-00Z-8dd0","type":"plan.scheduled","schedule":{"plan":{"format":"phase","path":"<scratch>/project/docs/phases/Phase-4-Work.md","title":"Work","phase":4},"units":[{"id":"4.1","title":"Part 4.1","state":"open","ui":false,"dependsOn":[],"tasks":[{"n":1,"text":"Build piece 1 of 4.1","status":"open","modules":["src/4.1/"]}],"criteria":["Part 4.1 works"],"checks":[]},{"id":"4.2","title":"Part 4.2","state":"open","ui":false,"dependsOn":[],"tasks":[{"n":1,"text":"Build piece 1 of 4.2","status":"open","modules":["src/4.2/"]}],"criteria":["Part 4.2 works"],"checks":[]}],"waves":[["4.1","4.2"]],"waits":{},"skipped":[],"checks":[{"command":"test -e README.md","why":"\"check\" in phase-run.yaml"}],"steps":[{"role":"implement","agent":"command","skills":["<scratch>/release/skills/implement/SKILL.md"]},{"role":"review","agent":"command","skills":["<scratch>/release/skills/review/SKILL.md"]}],"routing":{"4.1":{"kind":"general","design":null,"implement":[],"test":[],"missing":[]},"4.2":{"kind":"general","design":null,"implement":[],"test":[],"missing":[]}},"warnings":[]}}
    {"v":1,"ts":"2024-01-15T09:00:00.351Z","run":"2024-01-15T09-00-00Z-8dd0","type":"baseline.started","commands":["test -e README.md"]}
    {"v":1,"ts":"2024-01-15T09:00:00.352Z","run":"2024-01-15T09-00-00Z-8dd0","type":"check.started","command":"test -e README.md"}
    {"v":1,"ts":"2024-01-15T09:00:00.374Z","run":"2024-01-15T09-00-00Z-8dd0","type":"check.finished","result":{"command":"test -e README.md","optional":false,"ok":true,"exitCode":0,"timedOut":false,"ms":18,"log":"<scratch>/project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/baseline-0/check-1.log","excerpt":""}}
    {"v":1,"ts":"2024-01-15T09:00:00.379Z","run":"2024-01-15T09-00-00Z-8dd0","type":"baseline.finished","checks":[{"command":"test -e README.md","optional":false,"ok":true,"exitCode":0,"timedOut":false,"ms":18,"log":"<scratch>/project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/baseline-0/check-1.log","excerpt":""}],"leftovers":[]}
    {"v":1,"ts":"2024-01-15T09:00:00.398Z","run":"2024-01-15T09-00-00Z-8dd0","type":"wave.opened","wave":"2024-01-15T09-00-00Z-8dd0/wave-1","index":1,"workflow":"phase","plan":{"format":"phase","path":"<scratch>/project/docs/phases/Phase-4-Work.md","title":"Work","phase":4},"units":{"4.1":"76d228ca9b3f184ab4d7","4.2":"3fbc3e87c2a27cf9dd74"},"base":{"tree":"1ce3a32d3b42a787c5a8ae13a67242e144d47c35","start":"1ce3a32d3b42a787c5a8ae13a67242e144d47c35","head":"c986001c15917439f02c5272ddb7adee492a9d2f","branch":"main","operation":null,"confidence":"high","ignoreRules":"node_modules/\nbower_components/\n.pnpm-store/\n.next/\n.nuxt/\n.svelte-kit/\n.turbo/\n.parcel-cache/\n.nyc_output/\n.venv/\n__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n.tox/\n.gradle/\n.dart_tool/\n.terraform/\n*.phase-run-draft\n**/docs/phases/.runs/","nested":[]},"guarded":{"<scratch>/project/docs/phases/Phase-4-Work.md":"0a49c2f6a8b68df2bafe","<scratch>/project/phase-run.yaml":"6bc3e0b8ec230736e7d4"}}
    {"v":1,"ts":"2024-01-15T09:00:00.399Z","run":"2024-01-15T09-00-00Z-8dd0","type":"wave.checks","commands":["test -e README.md"]}
    {"v":1,"ts":"2024-01-15T09:00:00.400Z","run":"2024-01-15T09-00-00Z-8dd0","type":"unit.started","unit":"4.1","title":"Part 4.1","tasks":[1],"attempt":1}
    {"v":1,"ts":"2024-01-15T09:00:00.401Z","run":"2024-01-15T09-00-00Z-8dd0","type":"unit.started","unit":"4.2","title":"Part 4.2","tasks":[1],"attempt":1}
    {"v":1,"ts":"2024-01-15T09:00:00.404Z","run":"2024-01-15T09-00-00Z-8dd0","type":"call.started","call":"2024-01-15T09-00-00Z-8dd0/001-implement","key":"implement 4.1 76d228ca9b3f184ab4d7 0 0","role":"implement","units":["4.1"],"agent":"command","attempt":1,"dir":"<scratch>/project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/001-implement"}
    {"v":1,"ts":"2024-01-15T09:00:00.416Z","run":"2024-01-15T09-00-00Z-8dd0","type":"call.started","call":"2024-01-15T09-00-00Z-8dd0/002-implement","key":"implement 4.2 3fbc3e87c2a27cf9dd74 0 0","role":"implement","units":["4.2"],"agent":"command","attempt":1,"dir":"<scratch>/project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/002-implement"}
    {"v":1,"ts":"2024-01-15T09:00:00.529Z","run":"2024-01-15T09-00-00Z-8dd0","type":"call.finished","call":"2024-01-15T09-00-00Z-8dd0/001-implement","ms":124,"usage":null}
    {"v":1,"ts":"2024-01-15T09:00:00.539Z","run":"2024-01-15T09-00-00Z-8dd0","type":"unit.implemented","unit":"4.1","claim":{"completed":[1],"blocked":[],"manual":[],"reasons":{},"checks":"","notes":"notes on 4.1","decisions":[],"followUps":[]},"agent":"command","continued":false}
  project/.git/phase-run/lock/4999999-e60e8ecd0987.json: '{"version":1,"pid":4999999,"start":59058,"boot":"an-earlier-boot","command":"phase-run 4 --agent-command agent","since":1705309200310}'
  project/.git/phase-run/processes/processes-12412.json: '{"version":1,"owner":{"pid":4999999,"start":59058,"boot":"an-earlier-boot"},"families":[{"marker":"PHASERUN_CALL_60A53D8B92FF40C3","members":[{"pid":4999999,"start":59097}],"group":12434,"since":59097}]}'
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/001-implement/activity.jsonl: |
    {"v":1,"ts":"2024-01-15T09:00:00.518Z","kind":"text","text":"SPRINT RESULT:"}
    {"v":1,"ts":"2024-01-15T09:00:00.519Z","kind":"text","text":"COMPLETED: 1"}
    {"v":1,"ts":"2024-01-15T09:00:00.519Z","kind":"text","text":"NOTES: notes on 4.1"}
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/001-implement/prompt.md: |
    # Implement one unit of a plan

    You work unattended: nobody will answer a question. When you finish, the project's checks run, and a separate reviewer judges your diff against each task and acceptance criterion. Only what is in the files counts.

    ## Work

    1. Read the convention files, what the tasks refer to, and the code you will change. Follow its patterns and reuse its helpers. Part of a task may exist already.
    2. Do your tasks in order, each in full, with tests for new behaviour where the project has tests. No stubs, hard-coded results or unasked extras. Validate outside input.
    3. Write `TASK <n> START` on a line of its own as you begin a task, and `TASK <n> DONE` when it is finished.
    4. Run a quick check (types or lint) and only the tests for what you changed. Make two rounds of fixes at most, then report what still fails. Do no browser QA, and leave nothing running.
    5. Hold your work against every acceptance criterion before you report.

    To reach an outside service, prefer a connected tool, then its CLI.

    ## Limits

    - Never make a check pass by weakening it: do not delete, skip or loosen a test, change an expected value, or edit check scripts or runner config, unless a task asks for that. Fix the code.
    - Stay within your paths; their tests, and the manifest for a new dependency, are yours too. Name any other file you had to touch in NOTES. Never delete files, or edit CI, deploy, env or security config, outside them.
    - Use git only to read: no add, commit, push, checkout, restore, reset, stash or clean. Uncommitted changes that you find are someone's work; keep them.
    - Never edit the plan, not even to tick a task, nor `phase-run.yaml` or `.phase-run/`.
    - Write no credential into any file.

    ## Account for every task

    - COMPLETED: all of it is in the files and, as far as you could check, works.
    - BLOCKED: it needs a credential or tool that you lack, an irreversible action outside this tree, a decision that changes the project's direction, or a MANUAL task done first. Do not guess or fake it: say exactly what is needed (for a tool or key, begin with "No tool available:"), and go on to the next task. Small choices are yours to make, and hard is not blocked.
    - MANUAL: only the user can do it, such as publishing or a phone call. Do what part you can, and say in NOTES what is left. Calling a task MANUAL that you could have done fails the review.

    If a task is unfinished for any other reason, list it nowhere and say why in NOTES.

    # Project

    - Workspace root: <scratch>/project
    - App root (commands run here; task paths start here): <scratch>/project
    - Plan: Work (<scratch>/project/docs/phases/Phase-4-Work.md)

    What the plan says for all of its units:

    ```
    # Phase 4 — Work

    What phase 4 is for.
    ```

    # Your unit: 4.1 Part 4.1

    ```
    # Sprint 4.1 — Part 4.1

    ### Goal
    The goal of 4.1.

    ### Tasks
    | Status | # | Task | Module |
    |--------|---|------|--------|
    | — | 1 | Build piece 1 of 4.1 | src/4.1/ |

    ### Acceptance Criteria
    - Part 4.1 works

    ### Dependencies
    - None
    ```

    Your tasks:
    - Task 1: Build piece 1 of 4.1

    Your paths: src/4.1/
    Another agent is building 4.2 in this tree now. Leave its files (src/4.2/), and failures in them, alone.

    These checks run after you finish:

    ```
    test -e README.md
    ```

    # Your result

    End your final message with this block, each <placeholder> replaced, by NONE where there is nothing to say. A program reads it.

    SPRINT RESULT:
    COMPLETED: <task numbers, comma-separated>
    BLOCKED: <task numbers>
    BLOCKED_REASONS:
    Task <n>: <what is needed>
    MANUAL: <task numbers>
    CHECKS: <what you ran, and how it ended>
    NOTES: <first what later units need to know, briefly; then what is left>
    DECISIONS:

    - <a choice that later work must not reopen>
    FOLLOW_UPS:

    - <something you noticed and left alone>
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/001-implement/request.json: |-
    {
      "version": 1,
      "role": "implement",
      "attempt": 1,
      "units": [
        {
          "id": "4.1",
          "title": "Part 4.1",
          "state": "open",
          "ui": false,
          "dependsOn": [],
          "tasks": [
            {
              "n": 1,
              "text": "Build piece 1 of 4.1",
              "status": "open",
              "modules": [
                "src/4.1/"
              ]
            }
          ],
          "criteria": [
            "Part 4.1 works"
          ],
          "checks": []
        }
      ]
    }
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/001-implement/result.md: |
    SPRINT RESULT:
    COMPLETED: 1
    NOTES: notes on 4.1
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/001-implement/stderr.log: ""
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/001-implement/stdout.log: |
    SPRINT RESULT:
    COMPLETED: 1
    NOTES: notes on 4.1
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/002-implement/prompt.md: |
    # Implement one unit of a plan

    You work unattended: nobody will answer a question. When you finish, the project's checks run, and a separate reviewer judges your diff against each task and acceptance criterion. Only what is in the files counts.

    ## Work

    1. Read the convention files, what the tasks refer to, and the code you will change. Follow its patterns and reuse its helpers. Part of a task may exist already.
    2. Do your tasks in order, each in full, with tests for new behaviour where the project has tests. No stubs, hard-coded results or unasked extras. Validate outside input.
    3. Write `TASK <n> START` on a line of its own as you begin a task, and `TASK <n> DONE` when it is finished.
    4. Run a quick check (types or lint) and only the tests for what you changed. Make two rounds of fixes at most, then report what still fails. Do no browser QA, and leave nothing running.
    5. Hold your work against every acceptance criterion before you report.

    To reach an outside service, prefer a connected tool, then its CLI.

    ## Limits

    - Never make a check pass by weakening it: do not delete, skip or loosen a test, change an expected value, or edit check scripts or runner config, unless a task asks for that. Fix the code.
    - Stay within your paths; their tests, and the manifest for a new dependency, are yours too. Name any other file you had to touch in NOTES. Never delete files, or edit CI, deploy, env or security config, outside them.
    - Use git only to read: no add, commit, push, checkout, restore, reset, stash or clean. Uncommitted changes that you find are someone's work; keep them.
    - Never edit the plan, not even to tick a task, nor `phase-run.yaml` or `.phase-run/`.
    - Write no credential into any file.

    ## Account for every task

    - COMPLETED: all of it is in the files and, as far as you could check, works.
    - BLOCKED: it needs a credential or tool that you lack, an irreversible action outside this tree, a decision that changes the project's direction, or a MANUAL task done first. Do not guess or fake it: say exactly what is needed (for a tool or key, begin with "No tool available:"), and go on to the next task. Small choices are yours to make, and hard is not blocked.
    - MANUAL: only the user can do it, such as publishing or a phone call. Do what part you can, and say in NOTES what is left. Calling a task MANUAL that you could have done fails the review.

    If a task is unfinished for any other reason, list it nowhere and say why in NOTES.

    # Project

    - Workspace root: <scratch>/project
    - App root (commands run here; task paths start here): <scratch>/project
    - Plan: Work (<scratch>/project/docs/phases/Phase-4-Work.md)

    What the plan says for all of its units:

    ```
    # Phase 4 — Work

    What phase 4 is for.
    ```

    # Your unit: 4.2 Part 4.2

    ```
    # Sprint 4.2 — Part 4.2

    ### Goal
    The goal of 4.2.

    ### Tasks
    | Status | # | Task | Module |
    |--------|---|------|--------|
    | — | 1 | Build piece 1 of 4.2 | src/4.2/ |

    ### Acceptance Criteria
    - Part 4.2 works

    ### Dependencies
    - None
    ```

    Your tasks:
    - Task 1: Build piece 1 of 4.2

    Your paths: src/4.2/
    Another agent is building 4.1 in this tree now. Leave its files (src/4.1/), and failures in them, alone.

    These checks run after you finish:

    ```
    test -e README.md
    ```

    # Your result

    End your final message with this block, each <placeholder> replaced, by NONE where there is nothing to say. A program reads it.

    SPRINT RESULT:
    COMPLETED: <task numbers, comma-separated>
    BLOCKED: <task numbers>
    BLOCKED_REASONS:
    Task <n>: <what is needed>
    MANUAL: <task numbers>
    CHECKS: <what you ran, and how it ended>
    NOTES: <first what later units need to know, briefly; then what is left>
    DECISIONS:

    - <a choice that later work must not reopen>
    FOLLOW_UPS:

    - <something you noticed and left alone>
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/002-implement/request.json: |-
    {
      "version": 1,
      "role": "implement",
      "attempt": 1,
      "units": [
        {
          "id": "4.2",
          "title": "Part 4.2",
          "state": "open",
          "ui": false,
          "dependsOn": [],
          "tasks": [
            {
              "n": 1,
              "text": "Build piece 1 of 4.2",
              "status": "open",
              "modules": [
                "src/4.2/"
              ]
            }
          ],
          "criteria": [
            "Part 4.2 works"
          ],
          "checks": []
        }
      ]
    }
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/002-implement/stderr.log: ""
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/002-implement/stdout.log: ""
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/baseline-0/check-1.log: ""
  project/.git/phase-run/runs/2024-01-15T09-00-00Z-8dd0/debug.log: |
    {"level":30,"time":1705309200316,"format":1,"node":"v20.20.2","platform":"linux","argv":["4","--agent-command","agent"],"msg":"started"}
    {"level":30,"time":1705309200319,"format":1,"msg":"run.started"}
    {"level":30,"time":1705309200324,"format":1,"msg":"plan.scheduled"}
    {"level":30,"time":1705309200351,"format":1,"msg":"baseline.started"}
    {"level":30,"time":1705309200352,"format":1,"msg":"check.started"}
    {"level":30,"time":1705309200374,"format":1,"msg":"check.finished"}
    {"level":30,"time":1705309200379,"format":1,"msg":"baseline.finished"}
    {"level":30,"time":1705309200399,"format":1,"msg":"wave.opened"}
    {"level":30,"time":1705309200399,"format":1,"msg":"wave.checks"}
    {"level":30,"time":1705309200400,"format":1,"msg":"unit.started"}
    {"level":30,"time":1705309200402,"format":1,"msg":"unit.started"}
    {"level":30,"time":1705309200404,"format":1,"msg":"call.started"}
    {"level":30,"time":1705309200416,"format":1,"msg":"call.started"}
    {"level":30,"time":1705309200530,"format":1,"msg":"call.finished"}
  project/.git/phase-run/scratch/2024-01-15T09-00-00Z-8dd0/exclude: |
    node_modules/
    bower_components/
    .pnpm-store/
    .next/
    .nuxt/
    .svelte-kit/
    .turbo/
    .parcel-cache/
    .nyc_output/
    .venv/
    __pycache__/
    .pytest_cache/
    .mypy_cache/
    .ruff_cache/
    .tox/
    .gradle/
    .dart_tool/
    .terraform/
    *.phase-run-draft
    **/docs/phases/.runs/
  project/.git/refs/heads/main: |
    c986001c15917439f02c5272ddb7adee492a9d2f
  project/.git/refs/phase-run/2024-01-15T09-00-00Z-8dd0/wave-1/base: |
    1ce3a32d3b42a787c5a8ae13a67242e144d47c35
  project/.git/refs/phase-run/2024-01-15T09-00-00Z-8dd0/wave-1/start: |
    1ce3a32d3b42a787c5a8ae13a67242e144d47c35
  project/README.md: |
    # A scratch project
  project/docs/phases/.runs/.gitignore: |
    *
  project/docs/phases/.runs/phase-4.jsonl: |
    {"v":1,"ts":"2024-01-15T09:00:00Z","phase":4,"wave":1,"sprint":"4.1","gate":"implement","result":"start","attempt":1,"max":3,"summary":""}
    {"v":1,"ts":"2024-01-15T09:00:00Z","phase":4,"wave":1,"sprint":"4.2","gate":"implement","result":"start","attempt":1,"max":3,"summary":""}
  project/docs/phases/Phase-4-Work.md: |
    # Phase 4 — Work

    What phase 4 is for.

    # Sprint 4.1 — Part 4.1

    ### Goal
    The goal of 4.1.

    ### Tasks
    | Status | # | Task | Module |
    |--------|---|------|--------|
    | — | 1 | Build piece 1 of 4.1 | src/4.1/ |

    ### Acceptance Criteria
    - Part 4.1 works

    ### Dependencies
    - None

    # Sprint 4.2 — Part 4.2

    ### Goal
    The goal of 4.2.

    ### Tasks
    | Status | # | Task | Module |
    |--------|---|------|--------|
    | — | 1 | Build piece 1 of 4.2 | src/4.2/ |

    ### Acceptance Criteria
    - Part 4.2 works

    ### Dependencies
    - None
  project/phase-run.yaml: |
    check: test -e README.md
  project/src/4.1/work.txt: |
    work of 4.1
  project/src/4.2/half.txt: |
    half of 4.2
emptyFolders:
  - project/.git/objects/info
  - project/.git/objects/pack
  - project/.git/refs/tags
indexes:
  project/.git/index: |
    100644 638d6c9dd233828afce7fce885a83d93a51884c3 0	README.md
    100644 f40c8386c13810a4227843eb41e187ebf2b9439d 0	docs/phases/Phase-4-Work.md
    100644 7500142a14e39613b90b2d5fa93966c7927bd4b0 0	phase-run.yaml
  project/.git/phase-run/scratch/2024-01-15T09-00-00Z-8dd0/index: |
    100644 638d6c9dd233828afce7fce885a83d93a51884c3 0	README.md
    100644 f40c8386c13810a4227843eb41e187ebf2b9439d 0	docs/phases/Phase-4-Work.md
    100644 7500142a14e39613b90b2d5fa93966c7927bd4b0 0	phase-run.yaml
objects:
  project/.git/objects/1c/e3a32d3b42a787c5a8ae13a67242e144d47c35: |
    tree
    100644 638d6c9dd233828afce7fce885a83d93a51884c3 README.md
    40000 84cb17ab9d5dd4d13945ca310b80c246a65ba73d docs
    100644 7500142a14e39613b90b2d5fa93966c7927bd4b0 phase-run.yaml
  project/.git/objects/63/8d6c9dd233828afce7fce885a83d93a51884c3: |
    blob
    # A scratch project
  project/.git/objects/75/00142a14e39613b90b2d5fa93966c7927bd4b0: |
    blob
    check: test -e README.md
  project/.git/objects/84/cb17ab9d5dd4d13945ca310b80c246a65ba73d: |
    tree
    40000 99332ab6098c210ac58d39db998298f954ee52b7 phases
  project/.git/objects/99/332ab6098c210ac58d39db998298f954ee52b7: |
    tree
    100644 f40c8386c13810a4227843eb41e187ebf2b9439d Phase-4-Work.md
  project/.git/objects/c9/86001c15917439f02c5272ddb7adee492a9d2f: |
    commit
    tree 1ce3a32d3b42a787c5a8ae13a67242e144d47c35
    author Test User <test@example.invalid> 1705309200 +0000
    committer Test User <test@example.invalid> 1705309200 +0000

    Start
  project/.git/objects/f4/0c8386c13810a4227843eb41e187ebf2b9439d: |
    blob
    # Phase 4 — Work

    What phase 4 is for.

    # Sprint 4.1 — Part 4.1

    ### Goal
    The goal of 4.1.

    ### Tasks
    | Status | # | Task | Module |
    |--------|---|------|--------|
    | — | 1 | Build piece 1 of 4.1 | src/4.1/ |

    ### Acceptance Criteria
    - Part 4.1 works

    ### Dependencies
    - None

    # Sprint 4.2 — Part 4.2

    ### Goal
    The goal of 4.2.

    ### Tasks
    | Status | # | Task | Module |
    |--------|---|------|--------|
    | — | 1 | Build piece 1 of 4.2 | src/4.2/ |

    ### Acceptance Criteria
    - Part 4.2 works

    ### Dependencies
    - None
