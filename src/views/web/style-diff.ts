/** A unit's diff, the citations that lead into it, and its lists of tests. */
export const DIFF_CSS = `
.unit h4 { margin: 16px 0 0; color: var(--muted); font-size: .78rem; }
.counts { font-family: var(--mono); white-space: nowrap; }
.counts .plus { color: var(--good); } .counts .minus { color: var(--bad); }
.diff { margin-top: 8px; border: 1px solid var(--line); border-radius: 8px; overflow: clip; }
.diff > summary { display: flex; align-items: baseline; gap: 8px; padding: 6px 12px; background: var(--inset); font-size: .8rem; outline-offset: -2px; }
.diff[open] > summary { position: sticky; top: 0; }
.diff > summary::before { content: "▸"; color: var(--muted); }
.diff[open] > summary::before { content: "▾"; }
.diff > summary > :first-child { flex: 1; min-width: 0; }
.diff .path { font-family: var(--mono); white-space: pre-wrap; }
.diff > div > .note { padding: 6px 12px; }
.diff [id] { scroll-margin-top: 30vh; }
.code { font: .76rem/1.55 var(--mono); tab-size: 4; }
.code > div { display: grid; grid-template-columns: 5.5ch 5.5ch minmax(0, 1fr); }
.code > div::before, .code > div::after { grid-row: 1; padding-right: .5ch; color: var(--muted); text-align: right; white-space: nowrap; }
.code > div::before { content: attr(data-old); grid-column: 1; }
.code > div::after { content: attr(data-new); grid-column: 2; }
.code > div > * { grid-area: 1 / 3; padding: 0 8px 0 3ch; white-space: pre-wrap; text-decoration: none; }
.code > div > ::before { content: " "; float: left; width: 2ch; margin-left: -2ch; }
.code > div > ins::before { content: "+"; color: var(--good); }
.code > div > del::before { content: "−"; color: var(--bad); }
.code > div > :empty { min-height: 1.55em; }
.code > [data-old=""] { background: color-mix(in srgb, var(--good) 14%, transparent); }
.code > [data-new=""] { background: color-mix(in srgb, var(--bad) 14%, transparent); }
.code > [id] { box-shadow: inset 3px 0 var(--accent); }
.code > :target { background: color-mix(in srgb, var(--warn) 28%, transparent); }
.code .gap { margin: 0; padding: 1px 12px; color: var(--muted); background: color-mix(in srgb, var(--accent) 7%, transparent); }
@media (max-width: 600px) {
  .code > div { grid-template-columns: 0 5ch minmax(0, 1fr); }
  .code > div::before { content: none; }
  .code > [data-new=""]::after { content: attr(data-old); }
}
`;
