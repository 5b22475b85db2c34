/** The log, the agents, a unit's evidence, the tables, and the live page's own parts. */
export const PARTS = `
.feed, .running, .actions, .judged, .trees, .runs ol { margin: 0; padding: 0; list-style: none; }
.split .scroll { max-height: 520px; overflow-y: auto; scrollbar-width: thin; }
.feed li { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 8px; margin: 0; padding: 5px 0; font-size: .8rem; }
.feed time { color: var(--muted); font-size: .72rem; line-height: 1.7; }
.feed .lines { padding-left: 20px; color: var(--muted); }
.signed { display: grid; grid-template-columns: 20px minmax(0, 1fr); }
.signed > b { color: var(--muted); }
.signed.good > b { color: var(--good); } .signed.warn > b { color: var(--warn); } .signed.bad > b { color: var(--bad); }
.signed.heading { font-weight: 650; }
.signed.quiet { color: var(--muted); }
.running > li { margin: 0; }
.running > li + li { margin-top: 12px; padding-top: 12px; border-top: 1px solid var(--line); }
.who { display: flex; align-items: baseline; gap: 8px; margin: 0; }
.who a { color: inherit; text-decoration: none; }
.who > span { margin-left: auto; color: var(--muted); font-size: .8rem; white-space: nowrap; }
.pulse { flex: none; width: 9px; height: 9px; border-radius: 50%; background: var(--tone); }
.running .note, .running .task { margin: 0 0 0 17px; }
.running .task { margin-top: 4px; font-size: .82rem; }
.actions { margin: 8px 0 0 17px; padding: 6px 10px; border-radius: 8px; background: var(--inset); color: var(--muted); font-size: .74rem; }
.actions li { margin: 2px 0; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.actions li:last-child { color: var(--text); white-space: normal; }
.actions .tool { font-family: var(--mono); }
.actions .tool::before { content: "› "; }

.unit { scroll-margin-top: 16px; }
.unit:focus-visible { outline: none; }
.unit > header { margin-bottom: 6px; }
.unit h2 { font-size: 1.15rem; }
.judged > li { display: grid; grid-template-columns: 112px minmax(0, 1fr); gap: 10px; align-items: baseline; justify-items: start; margin: 0; padding: 6px 0; }
.judged > li > div { width: 100%; }
.evidence { margin: 2px 0 0; color: var(--muted); font-size: .8rem; white-space: pre-wrap; }
.judged pre { max-height: 300px; overflow: auto; font-size: .76rem; }
.history-item { border-top: 1px solid var(--line); }
.summary { display: flex; align-items: baseline; gap: 12px; padding: 8px 0; }
summary { cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
.summary > :first-child { flex: 1; min-width: 0; }
.summary::after { content: ""; flex: none; width: 10px; color: var(--muted); }
summary.summary::after { content: "▸"; }
[open] > summary.summary::after { content: "▾"; }
.when { color: var(--muted); font-size: .76rem; white-space: nowrap; }
.history-item .body { padding: 0 0 12px 20px; }
.shots { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 12px; }
.shots figure { margin: 0; }
.shots img { display: block; max-width: 100%; max-height: 420px; object-fit: cover; object-position: top; border: 1px solid var(--line); border-radius: 8px; }
.shots figcaption { margin-top: 4px; color: var(--muted); font-size: .76rem; }

.costs { font-size: .82rem; overflow-wrap: normal; }
.costs th, .costs td { padding: 5px 0 5px 10px; text-align: right; }
.costs th:first-child { padding-left: 0; text-align: left; overflow-wrap: anywhere; }
.costs th[scope="row"], .costs a { color: var(--text); font-weight: 400; text-decoration: none; }
.costs .heads th { font-size: .74rem; }
.costs tbody + tbody .heads th { padding-top: 18px; }
.costs tfoot th[scope="row"], .costs tfoot td { border: 0; font-weight: 650; }
.costs a:hover, .lane a:hover, .who a:hover { text-decoration: underline; }

.trees { display: grid; grid-template-columns: repeat(auto-fit, minmax(250px, 1fr)); gap: 12px; }
.trees li { margin: 0; }
.trees a { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 10px 14px; border: 1px solid var(--line); border-radius: 12px; color: inherit; text-decoration: none; }
.trees a:hover, .trees [aria-current="true"] { border-color: var(--muted); background: var(--card); }
.trees .row { display: flex; align-items: baseline; justify-content: space-between; gap: 10px; }
.trees .row > :last-child { flex: none; }
.runs { margin-left: auto; }
.runs summary { padding: 4px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); color: var(--text); font-size: .8rem; white-space: nowrap; }
.runs summary::after { content: " ▾"; }
.runs ol {
  position: absolute; z-index: 2; top: 48px; right: 0; width: min(480px, 100%); max-height: 70vh; overflow-y: auto; padding: 6px;
  border: 1px solid var(--line); border-radius: 12px; background: var(--card); box-shadow: 0 12px 32px #0003;
}
.runs li { margin: 0; }
.runs a { display: flex; align-items: baseline; gap: 10px; padding: 6px 8px; border-radius: 8px; color: var(--text); text-decoration: none; }
.runs a > :nth-child(2) { flex: 1; }
.runs .note { white-space: nowrap; }
.runs a:hover, .runs [aria-current="true"] { background: var(--inset); }
.notice { margin: 0; padding: 8px 14px; border: 1px solid var(--warn); border-radius: 10px; background: color-mix(in srgb, var(--warn) 10%, var(--card)); }
#gone { position: fixed; z-index: 3; inset: auto 12px 16px; width: fit-content; margin: auto; box-shadow: 0 8px 24px #0003; }
.offline .pulse, .offline .going { animation: none; }
.offline main { filter: grayscale(1); }
.empty { max-width: 560px; margin: 12vh auto 0; padding: 28px; }
.empty h1 { margin-top: 0; font-size: 1.5rem; }
`;
