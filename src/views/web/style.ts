import { GRID } from './graph.ts';
import { DIFF_CSS } from './style-diff.ts';
import { PARTS } from './style-parts.ts';

/** Waves stand side by side once each has this many pixels. */
const COLUMN = 190;

const columns = [1, 2, 3, 4, 5].map(
  (n) => `
@container (min-width: ${n * COLUMN + 20}px) {
  .graph.fits-${n} { padding-left: 0; max-width: ${n * 380}px; }
  .fits-${n} .across { display: block; }
  .fits-${n} .down { display: none; }
  .fits-${n} > ol { display: flex; gap: ${((GRID.gutter / (n - GRID.gutter)) * 100).toFixed(3)}%; }
  .fits-${n} > ol > li { flex: 1; min-width: 0; }
  .fits-${n} .node {
    height: ${GRID.card}px; grid-template: "sign name cost" "title title title" "state state state" / auto 1fr auto; row-gap: 3px;
  }
  .fits-${n} .node:has(.name:empty) { grid-template: "sign title title" "state state cost" / auto 1fr auto; row-gap: 8px; }
  .fits-${n} .name:empty { display: none; }
  .fits-${n} .sign { width: 18px; height: 18px; font-size: 11px; }
}`,
);

/** The frame, the hero, the graph and the timeline. */
export const STYLE = `
:root { --judge: #7d55c7; --check: #2b8a8f; --merge: #b8568f; --edge: #b4b1a8; }
@media screen and (prefers-color-scheme: dark) { :root { --judge: #b79cf0; --check: #5fbfc4; --merge: #e595c3; --edge: #555c68; } }
.idle { --tone: var(--muted); }
body { font-size: .9rem; line-height: 1.5; overflow-wrap: anywhere; font-variant-numeric: tabular-nums; }
.frame { max-width: 1440px; margin: 0 auto; padding: 0 clamp(12px, 2.4vw, 32px) 48px; }
.report { max-width: 1040px; }
.stack { display: flex; flex-direction: column; gap: 16px; min-width: 0; }
.split { display: grid; grid-template-columns: minmax(0, 1fr) clamp(320px, 30%, 420px); gap: 16px; align-items: start; }
.bar { display: flex; align-items: center; gap: 12px; min-height: 56px; color: var(--muted); position: relative; }
.brand { color: var(--text); font-weight: 700; text-decoration: none; white-space: nowrap; }
.brand::before {
  content: ""; display: inline-block; width: 5px; height: 14px; margin: 0 22px -2px 0; border-radius: 2px;
  background: var(--good); box-shadow: 7px 0 var(--accent), 14px 0 var(--edge);
}
.panel { padding: 16px 18px; border: 1px solid var(--line); border-radius: 14px; background: var(--card); }
.panel > header { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: 4px 16px; margin-bottom: 12px; }
.panel h2 { margin: 0; font-size: .98rem; }
.panel h3 { margin: 20px 0 6px; font-size: .84rem; }
.panel > :last-child { margin-bottom: 0; }
.note, .key { margin: 0; color: var(--muted); font-size: .78rem; }
.key { display: flex; flex-wrap: wrap; gap: 2px 12px; }
.key i { display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 3px; background: var(--fill); }
.key b { margin-right: 4px; color: var(--warn); }
.key .bad { color: var(--bad); }
.key .edge { width: 18px; height: 4px; border-top: 2px solid var(--edge); border-radius: 0; }
.key .order { border-top-style: dashed; }
.needs { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.badge { white-space: nowrap; font-size: .74rem; }
.eyebrow { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; margin: 0; color: var(--muted); font-size: .8rem; }

.hero {
  display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 18px 32px; padding: 20px 22px;
  border: 1px solid color-mix(in srgb, var(--tone) 25%, var(--line)); border-radius: 14px;
  background: linear-gradient(100deg, color-mix(in srgb, var(--tone) 10%, var(--card)), var(--card) 60%);
}
.lead { flex: 1 1 340px; min-width: 0; }
.hero .badge { color: var(--card); background: var(--tone); font-size: .8rem; }
.hero h1 { margin: 10px 0 4px; font-size: clamp(1.3rem, 3vw, 1.7rem); }
.says { margin: 0; font-size: .98rem; }
.figures { display: flex; flex-wrap: wrap; gap: 14px 28px; margin: 0; }
.figures > div { min-width: 96px; }
.figures dt { color: var(--muted); font-size: .78rem; text-transform: capitalize; }
.figures dd { margin: 0; }
.value { font-size: 1.4rem; font-weight: 650; letter-spacing: -.02em; white-space: nowrap; }
.value small { color: var(--muted); font-size: .8rem; font-weight: 400; letter-spacing: 0; }
.under { display: flex; align-items: center; height: 20px; color: var(--muted); font-size: .78rem; }
.segments { display: flex; gap: 2px; width: 100%; }
.segments i { flex: 1; height: 6px; border-radius: 3px; background: var(--tone); }
.at-building, .at-built, .at-checking, .at-retrying { opacity: .45; }
.segments .idle { background: var(--line); }
progress { height: 6px; width: 100%; }
.gauge::-webkit-progress-value { background: var(--tone); }
.gauge::-moz-progress-bar { background: var(--tone); }
.next.warn { border-color: var(--warn); }
.next > header { margin-bottom: 6px; }
.next h3 { margin-top: 12px; }
.next ul { margin: 0; }
.lines { margin: 0; white-space: pre-wrap; }
.panel pre { margin: 6px 0 0; padding: 10px 12px; border-radius: 8px; white-space: pre-wrap; }
.command { user-select: all; font-weight: 600; }

#graph { container-type: inline-size; }
.graph { position: relative; margin-bottom: -${GRID.gap - 4}px; }
.graph ~ .note { margin-top: 12px; }
.panel .plan { font-size: .9rem; }
.panel header + .plan { margin-top: 0; }
.plan .note { margin-left: 6px; font-weight: 400; white-space: nowrap; }
.railed { padding-left: ${GRID.rail}px; }
.graph svg { position: absolute; top: 0; left: 0; overflow: visible; }
.across { display: none; }
.graph path { fill: none; stroke: var(--edge); stroke-width: 1.75; vector-effect: non-scaling-stroke; }
.graph .met { stroke: color-mix(in srgb, var(--good) 70%, var(--card)); }
.graph .order { stroke-dasharray: 4 4; }
.graph ol, .graph ul, .graph li { margin: 0; padding: 0; list-style: none; }
.graph ul li { padding-bottom: ${GRID.gap}px; }
.graph h3 { height: ${GRID.head}px; margin: 0; color: var(--muted); font-size: .76rem; line-height: 22px; font-weight: 600; }
.node {
  position: relative; display: grid; grid-template: "sign name title title" "sign state state cost" / auto minmax(0, auto) 1fr auto;
  align-content: center; align-items: center; column-gap: 8px; height: ${GRID.row}px; padding: 0 12px; color: var(--text);
  border: 1px solid color-mix(in srgb, var(--tone) 35%, var(--card)); border-radius: 10px; text-decoration: none;
  background: color-mix(in srgb, var(--tone) 6%, var(--card)); transition: background .3s, border-color .3s;
}
.node > span { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.node.idle { border-style: dashed; border-color: var(--edge); background: var(--card); }
.is-building, .is-checking, .is-retrying { border-color: var(--tone); box-shadow: 0 0 0 3px color-mix(in srgb, var(--tone) 14%, transparent); }
.node:hover { border-color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, var(--card)); }
.node[aria-current="true"] { border: 1px solid var(--text); box-shadow: 0 0 0 1px var(--text); }
.sign {
  grid-area: sign; display: grid; place-items: center; width: 24px; height: 24px; border-radius: 50%;
  color: var(--card); background: var(--tone); font-size: 13px; line-height: 1; font-weight: 700;
}
.idle > .sign { color: var(--muted); background: var(--inset); }
.node .name { grid-area: name; color: var(--muted); font-size: .78rem; }
.node .name:empty { margin-left: -8px; }
.node .title { grid-area: title; font-weight: 600; }
.node .raw { white-space: inherit; }
.node .state { grid-area: state; color: var(--muted); font-size: .76rem; }
.node .state b { color: var(--tone); font-weight: 600; }
.node .cost { grid-area: cost; color: var(--muted); font-size: .76rem; }
${columns.join('')}

.build { --fill: var(--accent); } .judge { --fill: var(--judge); } .check { --fill: var(--check); }
.merge { --fill: var(--merge); } .wait { --fill: var(--edge); } .failed { --fill: var(--bad); }
.lane { display: grid; grid-template-columns: 112px minmax(0, 1fr); align-items: center; gap: 10px; margin: 3px 0; font-size: .78rem; }
.lane > :first-child { line-height: 1.25; color: var(--muted); text-decoration: none; }
.lane > a:first-child { color: var(--text); }
.lane > svg { overflow: visible; background: linear-gradient(var(--line), var(--line)) center / 100% 1px no-repeat; }
.lane rect { fill: var(--fill); stroke: var(--card); }
.lane text { text-anchor: middle; font-size: 11px; font-weight: 700; fill: var(--card); pointer-events: none; }
.retry circle { fill: var(--warn); stroke: var(--card); stroke-width: 2; }
.cross circle { fill: var(--bad); }
.ticks { display: flex; justify-content: space-between; color: var(--muted); font-size: .72rem; }
@media (prefers-reduced-motion: no-preference) { .pulse, .going { animation: pulse 2s steps(12) infinite; } }
@keyframes pulse { 50% { opacity: .5; } }
${PARTS}${DIFF_CSS}
@media (max-width: 960px) {
  .split { display: flex; flex-direction: column; align-items: stretch; }
  .split > .stack { display: contents; }
  #now { order: -1; }
  #costs { order: 1; }
}
@media (max-width: 560px) {
  .panel, .hero { padding: 14px; }
  .figures { display: grid; grid-template-columns: 1fr 1fr; width: 100%; }
  /* Titles wrap, so the cards have no fixed height to draw edges by. Each card says what it needs instead. */
  #graph .graph { padding-left: 0; }
  #graph svg, .of-edge { display: none; }
  #graph .graph > ol { display: block; }
  #graph .graph .node {
    grid-template: "sign name cost" "sign title title" "sign state state" "sign needs needs" / auto minmax(0, 1fr) auto;
    height: auto; row-gap: 0; padding: 8px 12px;
  }
  #graph .sign { width: 24px; height: 24px; font-size: 13px; }
  .node > span { white-space: normal; }
  .needs { grid-area: needs; position: static; width: auto; height: auto; clip-path: none; color: var(--muted); font-size: .76rem; }
  .lane { grid-template-columns: 72px minmax(0, 1fr); }
  .wide, .when time { display: none; }
  .judged > li { grid-template-columns: minmax(0, 1fr); gap: 3px; }
}
@media print { .lane, .node, .judged > li { break-inside: avoid; } }
`;
