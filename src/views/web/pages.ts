import { commandText } from '../../state/resume-command.ts';
import { oneLine } from '../../system/text.ts';
import { count } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { page } from '../html/page.ts';
import { spendingOf } from '../run-view/run-view.ts';
import { LOOKS, type Look, progressOf, runStatusOf, titleOf } from '../run-view/status.ts';
import type { Present } from '../status/present.ts';
import { costs, spent } from './costs.ts';
import { contract } from './feature.ts';
import { graph } from './graph.ts';
import { atWork, feed } from './happening.ts';
import { hero, progressBar } from './hero.ts';
import { badge, dayAndTime, prose, type Scene, tabTitle } from './scene.ts';
import type { Source, ViewedRun } from './source.ts';
import { STYLE } from './style.ts';
import { timeline } from './timeline.ts';
import { unitPanel } from './unit.ts';

/** client.js, which the build puts here. */
declare const VIEWER_SCRIPT: string;

/** What a page shows. With no `run` it follows the latest. */
export type Where = Partial<Record<'tree' | 'run' | 'unit' | 'all', string>>;

interface View {
  name: string;
  sources: Source[];
  source: Source;
  run: ViewedRun | undefined;
  scene: Scene;
  here: Where;
  present?: Present;
}

const MAX_RUNS = 30;
const COLOURS: Record<Look['tone'], string> = {
  idle: '#6b7280',
  busy: '#3b6fe0',
  good: '#1f9558',
  warn: '#c27c00',
  bad: '#d13b30',
};

/** A relative address, so that it keeps the token without the page holding it. */
export function href(where: Where): string {
  return `?${new URLSearchParams(Object.entries(where).filter(([, value]) => value))}`;
}

export function viewerPage(view: View): string {
  const { scene, here } = view;
  const { runView } = scene;
  const runStatus = runStatusOf(runView, scene.live);
  const unit = runView.units.get(here.unit ?? '');
  const back = html`<a href="${href({ ...here, unit: '' })}">Back to the run</a>`;
  const detail = unit ? unitPanel(unit, scene, 'unit', back) : [contract(scene), timeline(scene), costs(scene)];
  const { done, total } = progressOf(runView);
  const title = `${runStatus.sign} ${runStatus.word}${total ? ` ${done}/${total}` : ''} · ${tabTitle(titleOf(runView))}`;
  const split = html`<div class="split" id="split" data-stay="${scene.live && here.tree}"><div class="stack">${graph(scene)}${detail}</div><div class="stack">${atWork(scene)}${feed(scene, 'newest')}</div></div>`;
  return shell(view.name, title, runStatus, [trees(view), notices(view), hero(scene, runStatus), split], runs(view));
}

export function emptyPage(name: string): string {
  const body = html`<section class="panel empty"><h1>Nothing has run here yet</h1>
<p>Leave this page open. It fills in as soon as a run starts.</p>
<h3>Build a phase of your plan</h3><pre class="command">phase-run 1</pre>
<h3>No plan yet? Start one</h3><pre class="command">phase-run init</pre>
<h3>Or try a free demo run in your terminal</h3><pre class="command">phase-run demo</pre></section>`;
  return shell(name, 'No runs yet', LOOKS.waiting, body);
}

export function missingPage(name: string): string {
  const body = html`<section class="panel empty"><h1>That run is not in the records</h1>
<p>Its worktree may have been removed. <a href="./">See the latest run</a>.</p></section>`;
  return shell(name, 'No such run', LOOKS.waiting, body);
}

function shell(name: string, title: string, { tone, sign }: Look, main: Content, picker?: Content): string {
  const icon = html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="${COLOURS[tone]}"/><text x="16" y="24" font-size="22" font-family="sans-serif" font-weight="700" text-anchor="middle" fill="#fff">${sign}</text></svg>`;
  return page({
    title: `${title} · ${name}`,
    head: html`<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(icon.markup)}">`,
    css: STYLE,
    allow: "img-src 'self' data:; connect-src 'self'",
    script: VIEWER_SCRIPT,
    body: html`<div class="frame" id="app"><header class="bar"><a class="brand" href="./">phase-run</a><span>${name}</span>${picker}</header>
<main class="stack">${main}</main></div>
<p class="notice" id="gone" role="alert" hidden><b>The viewer has stopped,</b> so this page is out of date. Runs go on without it. Start it again with <code>phase-run watch</code>.</p>`,
  });
}

function trees({ sources, source: shown, present }: View): Content {
  if (sources.length < 2) return null;
  const cards = sources.map((source) => {
    const run = source.latest;
    const runView = run ? source.viewOf(run, present) : source.log?.runView;
    if (!runView) return null;
    const { name } = source.origin;
    const live = run?.live ?? false;
    const { done, total } = progressOf(runView);
    const cost = spendingOf(runView).total.costUsd;
    return html`<li id="tree-${encodeURIComponent(name)}"><a href="${href({ tree: name })}" aria-current="${String(source === shown)}">
<span class="row"><b>${prose(titleOf(runView))}</b>${badge(runStatusOf(runView, live))}</span>${progressBar(runView, live)}
<span class="row note"><span>${name}</span><span>${done} of ${total}${cost.reported ? ` · ${spent(cost)}` : null}</span></span></a></li>`;
  });
  return html`<nav id="trees" aria-label="Working trees"><ul class="trees">${cards}</ul></nav>`;
}

function runs({ source, run: shown, here, scene, present }: View): Content {
  const all = source.runs;
  if (all.length < 2 || !shown) return null;
  const listed = (here.all ? all : all.slice(-MAX_RUNS)).toReversed();
  const items = listed.map((run) => {
    const runView = run === shown ? scene.runView : source.viewOf(run, present, run.outline());
    const address = href({ tree: here.tree, run: run === source.latest ? '' : run.id });
    const { plans, command } = runView.summary;
    // An undo, or a command that was refused, has no plan to be named after.
    const name =
      plans.length === 0 && command ? html`<code>${oneLine(commandText(command), 60)}</code>` : prose(titleOf(runView));
    return html`<li><a href="${address}" aria-current="${String(run === shown)}">${badge(runStatusOf(runView, run.live))}<span>${name}</span><span class="note">${dayAndTime(runView.from)}</span></a></li>`;
  });
  const more = all.length > listed.length && html`<li><a href="${href({ ...here, all: '1' })}">List all</a></li>`;
  return html`<details class="runs" id="runs"><summary>Run ${all.indexOf(shown) + 1} of ${all.length}</summary><ol>${items}${more}</ol></details>`;
}

function notices({ source, run, here }: View): Content {
  const notice = (id: string, text: Content): Html => html`<p class="notice" id="${id}">${text}</p>`;
  const later = run ? source.runs.slice(source.runs.indexOf(run) + 1) : [];
  const damaged = source.damaged + (run?.damaged ?? 0);
  return [
    run !== source.latest &&
      notice(
        'earlier',
        html`This is ${later.some((one) => one === source.latest) ? 'an earlier run' : 'not the last run that built anything'}. <a href="${href({ tree: here.tree })}">Follow the latest</a>`,
      ),
    damaged > 0 &&
      notice('damaged', `Skipped ${count(damaged, 'line')} of ${source.origin.file} that could not be read.`),
    source.newer &&
      notice('newer', 'A newer phase-run wrote this journal, so some of it may be missing. Upgrade to see all.'),
  ];
}
