# Every key is optional, and flags override this file. What is commented out is detected on each run.
# `phase-run doctor` shows what is in force.

# agent: {{agent}}
# roles:
#   review: { agent: {{reviewer}} }  # another agent or model can judge the work

# The folder where agents and checks run:
{{^pinned}}# {{/pinned}}app_root: {{appRoot}}

# What must pass before a task is ticked:
# check: {{check}}

# The subject of each commit that phase-run makes. {type} gives feat, fix, docs or chore, as fits the commit.
{{^conventional}}# {{/conventional}}commit: { subject: "feat({id}): {title}" }

# Build each sprint or task in a workspace of its own, so that you can keep working here. Needs git 2.38.
{{^isolate}}# {{/isolate}}isolate: true

# Run new and changed tests on the source as it was, to show that they test the change. Needs git.
{{^git}}# {{/git}}prove: true

# parallel: 3  # sprints at once
# max_attempts: 3
# budget: { time: 8h }  # for one invocation; also cost (US dollars) and tokens
