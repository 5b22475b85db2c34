# Made by test/released/freeze.mjs. Do not edit.
version: 1
calls: []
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
    0000000000000000000000000000000000000000 0b07afb14d7f356f6915543ca2aff5e77894539b Test User <test@example.invalid> 1705309200 +0000	commit (initial): Start
  project/.git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 0b07afb14d7f356f6915543ca2aff5e77894539b Test User <test@example.invalid> 1705309200 +0000	commit (initial): Start
  project/.git/refs/heads/main: |
    0b07afb14d7f356f6915543ca2aff5e77894539b
  project/README.md: |
    # A scratch project
  project/docs/plans/search.html: |
    <!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-XrCw4gIERFbgcH5dpNQhgOqbWVWR+RYPhgSPL8VPI0w='; base-uri 'none'; form-action 'none'">
    <meta http-equiv="x-dns-prefetch-control" content="off">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="referrer" content="no-referrer">
    <meta name="phase-run-plan" content="1">
    <title>Search</title>
    <style> :root { color-scheme: light dark; --page: #f8f7f4; --card: #ffffff; --inset: #efede8; --line: #e0ddd5; --text: #22252a; --muted: #62666e; --accent: #2f5bc4; --good: #1d7548; --warn: #8f5b00; --bad: #b5352c; --sans: system-ui, -apple-system, "Segoe UI", Roboto, "Noto Sans", "Helvetica Neue", Arial, sans-serif; --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace; --radius: 10px; --tone: var(--muted); } @media screen and (prefers-color-scheme: dark) { :root { --page: #14161a; --card: #1c1f25; --inset: #272b33; --line: #31363f; --text: #e3e5e9; --muted: #9ba2ae; --accent: #8fb0ff; --good: #63c794; --warn: #e3b25a; --bad: #f28b82; } } .good { --tone: var(--good); } .busy { --tone: var(--accent); } .warn { --tone: var(--warn); } .bad { --tone: var(--bad); } *, ::before, ::after { box-sizing: border-box; } body { margin: 0; background: var(--page); color: var(--text); font: 1rem/1.6 var(--sans); overflow-wrap: break-word; -webkit-text-size-adjust: 100%; } h1, h2, h3, h4, h5, h6 { margin: 1.5em 0 .5em; line-height: 1.25; font-weight: 650; break-after: avoid; } h1 { font-size: clamp(1.6rem, 4vw, 2.25rem); letter-spacing: -.02em; } h2 { font-size: 1.3rem; letter-spacing: -.01em; } h3 { font-size: 1.08rem; } h4, h5, h6 { font-size: .95rem; } p, ul, ol, pre, blockquote, .table { margin: 0 0 .85rem; } ul, ol { padding-left: 1.4rem; } li { margin: .35rem 0; } li::marker { color: var(--muted); } li p, li ul, li ol { margin-bottom: .35rem; } a { color: var(--accent); text-underline-offset: .15em; } :focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; } code, pre, .raw { font-family: var(--mono); font-size: .86em; } code { padding: .12em .35em; border-radius: 5px; background: var(--inset); } pre { padding: .85rem 1rem; border-radius: var(--radius); background: var(--inset); overflow-x: auto; line-height: 1.5; } pre code { padding: 0; background: none; font-size: 1em; } .raw { color: var(--muted); white-space: pre-wrap; } blockquote { padding-left: 1rem; border-left: 3px solid var(--line); color: var(--muted); } hr { margin: 1.5rem 0; border: 0; border-top: 1px solid var(--line); } .table { overflow-x: auto; } table { width: 100%; border-collapse: collapse; font-size: .92rem; } th, td { padding: .45rem 1rem .45rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; } th { color: var(--muted); font-weight: 600; } progress { appearance: none; display: block; width: 100%; height: .5rem; border: 0; border-radius: 1rem; background: var(--line); overflow: hidden; } progress::-webkit-progress-bar { background: var(--line); } progress::-webkit-progress-value { background: var(--good); border-radius: 1rem; } progress::-moz-progress-bar { background: var(--good); border-radius: 1rem; } .badge { display: inline-block; padding: .1rem .6rem; border-radius: 1rem; font-size: .78rem; font-weight: 600; color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); } li.task { display: flex; gap: .65rem; } li.task > div { min-width: 0; } ul > li.task { margin-left: -1.4rem; } .tick { flex: none; position: relative; width: 1.1rem; height: 1.1rem; margin-top: .25rem; border: 1.5px solid var(--muted); border-radius: 5px; } .ticked { border-color: var(--good); background: var(--good); } .ticked::after { content: ""; position: absolute; left: 32%; top: 10%; width: 36%; height: 64%; border: solid var(--card); border-width: 0 2px 2px 0; transform: rotate(45deg); } @media print { :root { --page: #ffffff; font-size: 10.5pt; print-color-adjust: exact; -webkit-print-color-adjust: exact; } pre { white-space: pre-wrap; } tr { break-inside: avoid; } } .plan { max-width: 50rem; margin: 0 auto; padding: clamp(1.5rem, 5vw, 4rem) clamp(1rem, 4vw, 2rem); } .kind, .facts dt, .notes dt, .group-label { color: var(--muted); font-size: .72rem; font-weight: 650; letter-spacing: .06em; text-transform: uppercase; } .kind { margin-right: .75rem; } h1 { margin: .6rem 0 1.4rem; } .tally { display: flex; justify-content: space-between; gap: 1rem; margin-bottom: .45rem; color: var(--muted); font-size: .9rem; } .tally strong { color: var(--text); } .facts { display: flex; flex-wrap: wrap; gap: .8rem 2.25rem; margin: 1.5rem 0 0; font-size: .9rem; } .facts div { min-width: 0; max-width: 100%; } dd { margin: 0; min-width: 0; } main > section { margin-top: 2.25rem; padding-top: 2rem; border-top: 1px solid var(--line); } main > section > :first-child { margin-top: 0; } main > section > .table:last-child tr:last-child td { border: 0; } main > section > :last-child, .step-card :is(.step-text, dd) > :last-child { margin-bottom: 0; } .objective > p:first-of-type { font-size: 1.1rem; } .decisions > ul { padding: 0; list-style: none; } .decisions > ul > li { margin: .7rem 0; padding-left: 1rem; border-left: 3px solid color-mix(in srgb, var(--accent) 45%, transparent); } .phase-group + .phase-group { margin-top: 2.75rem; } .phase-group > header { display: flex; align-items: flex-end; justify-content: space-between; gap: 1rem; margin: 1.25rem 0 .75rem; break-after: avoid; } .phase-group > header > div { min-width: 0; } .phase-group > header h3 { margin: 0; font-size: 1.15rem; } .phase-group + .group-lead { margin-top: 3rem; } .group-lead h3 { padding-bottom: .5rem; border-bottom: 1px solid var(--line); color: var(--muted); } .group-tally { flex: none; width: 5.5rem; color: var(--muted); font-size: .82rem; text-align: right; } .group-tally progress { height: .3rem; margin: .15rem 0 .3rem; } .group-rest { margin-top: 1.1rem; font-size: .93rem; } .group-rest h4 { margin: 1.1rem 0 .3rem; color: var(--muted); font-size: .85rem; } .group-rest li, .group-rest li p { margin-block: .15rem; } .step-card { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 0 .9rem; align-items: start; margin-top: .6rem; padding: .9rem 1.1rem; border: 1px solid var(--line); border-radius: var(--radius); background: var(--card); break-inside: avoid; } .step-card.busy, .step-card.bad { border-color: color-mix(in srgb, var(--tone) 50%, var(--line)); } .step-number { min-width: 1.65rem; padding: 0 .2rem; border-radius: 1rem; font-size: .82rem; font-weight: 650; line-height: 1.65rem; text-align: center; color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); } .step-card.good .step-number { color: var(--card); background: var(--good); } .step-state { margin-top: .1rem; } .step-card:is([data-state=cut], [data-state=deferred]) { border-style: dashed; background: none; color: var(--muted); } .step-card[data-state=cut] .step-text { text-decoration: line-through; } .notes { grid-column: 2 / -1; display: grid; grid-template-columns: fit-content(9rem) minmax(0, 1fr); gap: .35rem .9rem; align-items: baseline; margin: .6rem 0 0; font-size: .92rem; } .notes dt { min-width: 3.25rem; } .notes dd { color: var(--muted); } main > .report { padding: 1.4rem; border: 1px solid var(--line); border-radius: var(--radius); background: var(--card); } footer { margin-top: 3rem; color: var(--muted); font-size: .82rem; } nav { display: none; } @media screen and (min-width: 68rem) { .plan { display: grid; grid-template-columns: 13rem minmax(0, 46rem); gap: 0 3.5rem; max-width: 66.5rem; } nav { display: block; position: sticky; top: 2rem; align-self: start; max-height: calc(100vh - 4rem); overflow-y: auto; font-size: .88rem; line-height: 1.35; } nav a { display: flex; justify-content: space-between; gap: .6rem; padding: .35rem .6rem; border-radius: 6px; color: var(--muted); text-decoration: none; outline-offset: -2px; } nav a:hover { color: var(--text); background: var(--inset); } nav a.within { margin-left: .7rem; border-left: 1px solid var(--line); border-radius: 0 6px 6px 0; } nav span { min-width: 0; } nav small { flex: none; color: var(--tone); font-size: .78rem; line-height: 1.55; font-variant-numeric: tabular-nums; } footer { grid-column: 2; } } @media screen and (max-width: 36rem) { .step-card { padding: .8rem .9rem; } .step-state { grid-area: 1 / 3; } .step-text { grid-area: 2 / 1 / auto / -1; margin-top: .5rem; } .notes { grid-column: 1 / -1; grid-template-columns: minmax(0, 1fr); gap: 0; } .notes dd + dt { margin-top: .5rem; } } @media print { .plan { max-width: none; padding: 0; } footer { display: none; } } </style>
    </head>
    <body>
    <div class="plan">
    <nav aria-label="Contents">
    <a href="#steps">Steps</a>
    <a class="within" href="#group-1"><span>Index</span><small>0/1</small></a>
    <a class="within" href="#group-2"><span>Query</span><small>0/1</small></a>
    <a href="#criteria"><span>Acceptance Criteria</span></a>
    </nav>
    <main>
    <header>
    <div><span class="kind">Step plan</span><span class="badge status ">To do</span></div>
    <h1>Search</h1>
    <div class="tally"><span><strong>0 of 2 steps</strong> done</span><span>0%</span></div>
    <progress value="0" max="2" aria-label="Progress"></progress>

    </header>
    <section id="steps">
    <h2>Steps</h2>
    <section class="phase-group" id="group-1" data-phase="Index">
    <header><div><div class="group-label">Phase 1</div><h3>Index</h3></div>
    <div class="group-tally">0 of 1<progress value="0" max="1" aria-label="Phase 1"></progress></div></header>
    <article class="step-card" data-step="1" data-state="open">
    <span class="step-number">1</span>
    <div class="step-text"><p>Add the table.</p>
    </div>
    <span class="badge step-state">To do</span>
    <dl class="notes"><dt>Verify</dt><dd><p>it exists.</p>
    </dd></dl>
    </article>
    </section>
    <section class="phase-group" id="group-2" data-phase="Query">
    <header><div><div class="group-label">Phase 2</div><h3>Query</h3></div>
    <div class="group-tally">0 of 1<progress value="0" max="1" aria-label="Phase 2"></progress></div></header>
    <article class="step-card" data-step="2" data-state="open">
    <span class="step-number">2</span>
    <div class="step-text"><p>Add the route.</p>
    </div>
    <span class="badge step-state">To do</span>
    <dl class="notes"><dt>Verify</dt><dd><p>it answers <span class="raw">&lt;b&gt;</span>&quot;naïve&quot;<span class="raw">&lt;/b&gt;</span> &amp; more.</p>
    </dd></dl>
    </article>
    </section>
    </section>
    <section id="criteria" class="criteria">
    <h2>Acceptance Criteria</h2>
    <ul><li class="task"><span class="tick" role="img" aria-label="Open"></span><div><p>A note is found.</p>
    </div></li>
    </ul></section>
    </main>
    <footer>This page carries its plan: <code>phase-run render --extract</code> prints the markdown.</footer>
    </div>
    <template id="plan-source" data-digest="3a0222bd0d89471584e9">
    LS0tCnN0YXR1czogdG9kbwotLS0KIyBQbGFuOiBTZWFyY2gKCiMjIFN0ZXBzCgojIyMgUGhhc2U6IEluZGV4CgoxLiBBZGQgdGhlIHRhYmxlLiBWZXJpZnk6
    IGl0IGV4aXN0cy4KCiMjIyBQaGFzZTogUXVlcnkKCjIuIEFkZCB0aGUgcm91dGUuIFZlcmlmeTogaXQgYW5zd2VycyA8Yj4ibmHDr3ZlIjwvYj4gJiBtb3Jl
    LgoKIyMgQWNjZXB0YW5jZSBDcml0ZXJpYQoKLSBbIF0gQSBub3RlIGlzIGZvdW5kLgo=
    </template>
    </body>
    </html>
  project/docs/plans/search.md: |
    ---
    status: todo
    ---
    # Plan: Search

    ## Steps

    ### Phase: Index

    1. Add the table. Verify: it exists.

    ### Phase: Query

    2. Add the route. Verify: it answers <b>"naïve"</b> & more.

    ## Acceptance Criteria

    - [ ] A note is found.
  project/phase-run.yaml: |
    check: test -e README.md
emptyFolders:
  - project/.git/objects/info
  - project/.git/objects/pack
  - project/.git/refs/tags
indexes:
  project/.git/index: |
    100644 638d6c9dd233828afce7fce885a83d93a51884c3 0	README.md
    100644 eb34a445cad8fbe45ad599832fe14d4434f10c17 0	docs/plans/search.md
    100644 7500142a14e39613b90b2d5fa93966c7927bd4b0 0	phase-run.yaml
objects:
  project/.git/objects/0b/07afb14d7f356f6915543ca2aff5e77894539b: |
    commit
    tree c24f5b42cc5c8155c356cd7a2ec9a9b29522cc25
    author Test User <test@example.invalid> 1705309200 +0000
    committer Test User <test@example.invalid> 1705309200 +0000

    Start
  project/.git/objects/63/8d6c9dd233828afce7fce885a83d93a51884c3: |
    blob
    # A scratch project
  project/.git/objects/75/00142a14e39613b90b2d5fa93966c7927bd4b0: |
    blob
    check: test -e README.md
  project/.git/objects/b6/5e04e6239a81bc831cfdd57014a398a2548682: |
    tree
    100644 eb34a445cad8fbe45ad599832fe14d4434f10c17 search.md
  project/.git/objects/c2/4f5b42cc5c8155c356cd7a2ec9a9b29522cc25: |
    tree
    100644 638d6c9dd233828afce7fce885a83d93a51884c3 README.md
    40000 e266b2e74da09e717cd71725d5d806a2856d41f1 docs
    100644 7500142a14e39613b90b2d5fa93966c7927bd4b0 phase-run.yaml
  project/.git/objects/e2/66b2e74da09e717cd71725d5d806a2856d41f1: |
    tree
    40000 b65e04e6239a81bc831cfdd57014a398a2548682 plans
  project/.git/objects/eb/34a445cad8fbe45ad599832fe14d4434f10c17: |
    blob
    ---
    status: todo
    ---
    # Plan: Search

    ## Steps

    ### Phase: Index

    1. Add the table. Verify: it exists.

    ### Phase: Query

    2. Add the route. Verify: it answers <b>"naïve"</b> & more.

    ## Acceptance Criteria

    - [ ] A note is found.
