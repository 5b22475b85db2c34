export const PLAN_CSS = `
.plan { max-width: 50rem; margin: 0 auto; padding: clamp(1.5rem, 5vw, 4rem) clamp(1rem, 4vw, 2rem); }
.kind, .facts dt, .notes dt, .group-label {
  color: var(--muted); font-size: .72rem; font-weight: 650; letter-spacing: .06em; text-transform: uppercase;
}
.kind { margin-right: .75rem; }
h1 { margin: .6rem 0 1.4rem; }
.tally { display: flex; justify-content: space-between; gap: 1rem; margin-bottom: .45rem; color: var(--muted); font-size: .9rem; }
.tally strong { color: var(--text); }
.facts { display: flex; flex-wrap: wrap; gap: .8rem 2.25rem; margin: 1.5rem 0 0; font-size: .9rem; }
.facts div { min-width: 0; max-width: 100%; }
dd { margin: 0; min-width: 0; }
main > section { margin-top: 2.25rem; padding-top: 2rem; border-top: 1px solid var(--line); }
main > section > :first-child { margin-top: 0; }
main > section > .table:last-child tr:last-child td { border: 0; }
main > section > :last-child, .step-card :is(.step-text, dd) > :last-child { margin-bottom: 0; }
.objective > p:first-of-type { font-size: 1.1rem; }
.decisions > ul { padding: 0; list-style: none; }
.decisions > ul > li { margin: .7rem 0; padding-left: 1rem; border-left: 3px solid color-mix(in srgb, var(--accent) 45%, transparent); }
.phase-group + .phase-group { margin-top: 2.75rem; }
.phase-group > header { display: flex; align-items: flex-end; justify-content: space-between; gap: 1rem; margin: 1.25rem 0 .75rem; break-after: avoid; }
.phase-group > header > div { min-width: 0; }
.phase-group > header h3 { margin: 0; font-size: 1.15rem; }
.phase-group + .group-lead { margin-top: 3rem; }
.group-lead h3 { padding-bottom: .5rem; border-bottom: 1px solid var(--line); color: var(--muted); }
.group-tally { flex: none; width: 5.5rem; color: var(--muted); font-size: .82rem; text-align: right; }
.group-tally progress { height: .3rem; margin: .15rem 0 .3rem; }
.group-rest { margin-top: 1.1rem; font-size: .93rem; }
.group-rest h4 { margin: 1.1rem 0 .3rem; color: var(--muted); font-size: .85rem; }
.group-rest li, .group-rest li p { margin-block: .15rem; }
.step-card {
  display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 0 .9rem; align-items: start;
  margin-top: .6rem; padding: .9rem 1.1rem; border: 1px solid var(--line); border-radius: var(--radius);
  background: var(--card); break-inside: avoid;
}
.step-card.busy, .step-card.bad { border-color: color-mix(in srgb, var(--tone) 50%, var(--line)); }
.step-number {
  min-width: 1.65rem; padding: 0 .2rem; border-radius: 1rem; font-size: .82rem; font-weight: 650; line-height: 1.65rem;
  text-align: center; color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent);
}
.step-card.good .step-number { color: var(--card); background: var(--good); }
.step-state { margin-top: .1rem; }
.step-card:is([data-state=cut], [data-state=deferred]) { border-style: dashed; background: none; color: var(--muted); }
.step-card[data-state=cut] .step-text { text-decoration: line-through; }
.notes { grid-column: 2 / -1; display: grid; grid-template-columns: fit-content(9rem) minmax(0, 1fr); gap: .35rem .9rem; align-items: baseline; margin: .6rem 0 0; font-size: .92rem; }
.notes dt { min-width: 3.25rem; }
.notes dd { color: var(--muted); }
main > .report { padding: 1.4rem; border: 1px solid var(--line); border-radius: var(--radius); background: var(--card); }
footer { margin-top: 3rem; color: var(--muted); font-size: .82rem; }
nav { display: none; }
@media screen and (min-width: 68rem) {
  .plan { display: grid; grid-template-columns: 13rem minmax(0, 46rem); gap: 0 3.5rem; max-width: 66.5rem; }
  nav { display: block; position: sticky; top: 2rem; align-self: start; max-height: calc(100vh - 4rem); overflow-y: auto; font-size: .88rem; line-height: 1.35; }
  nav a { display: flex; justify-content: space-between; gap: .6rem; padding: .35rem .6rem; border-radius: 6px; color: var(--muted); text-decoration: none; outline-offset: -2px; }
  nav a:hover { color: var(--text); background: var(--inset); }
  nav a.within { margin-left: .7rem; border-left: 1px solid var(--line); border-radius: 0 6px 6px 0; }
  nav span { min-width: 0; }
  nav small { flex: none; color: var(--tone); font-size: .78rem; line-height: 1.55; font-variant-numeric: tabular-nums; }
  footer { grid-column: 2; }
}
@media screen and (max-width: 36rem) {
  .step-card { padding: .8rem .9rem; }
  .step-state { grid-area: 1 / 3; }
  .step-text { grid-area: 2 / 1 / auto / -1; margin-top: .5rem; }
  .notes { grid-column: 1 / -1; grid-template-columns: minmax(0, 1fr); gap: 0; }
  .notes dd + dt { margin-top: .5rem; }
}
@media print { .plan { max-width: none; padding: 0; } footer { display: none; } }
`;
