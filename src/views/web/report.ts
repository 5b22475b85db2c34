import type { Entry } from '../../model/events.ts';
import type { CommandLine } from '../../state/resume-command.ts';
import { html } from '../html/html.ts';
import { page } from '../html/page.ts';
import { createRunView } from '../run-view/run-view.ts';
import { runStatusOf, titleOf, viewUpToDate } from '../run-view/status.ts';
import type { Present } from '../status/present.ts';
import { costs } from './costs.ts';
import { contract } from './feature.ts';
import { graph } from './graph.ts';
import { feed } from './happening.ts';
import { hero } from './hero.ts';
import { readScreenshot } from './records.ts';
import { type Scene, tabTitle } from './scene.ts';
import { STYLE } from './style.ts';
import { timeline } from './timeline.ts';
import { unitPanel } from './unit.ts';

interface Options {
  resume?: CommandLine;
  live?: boolean;
  /** The entries of its tree's earlier runs. */
  earlier?: Entry[];
  /** The later runs of its tree. */
  later?: { entries: Entry[] }[];
  present?: Present;
  patches?: Scene['patches'];
}

/** One run as a page that needs no other file and runs no script. */
export function htmlReport(entries: Entry[], options: Options = {}): string {
  const { resume, live = false, earlier = [], later = [], present, patches } = options;
  const fold = createRunView(() => earlier);
  fold.add(entries);
  if (resume) fold.runView.summary.command = resume;
  const runView = live ? fold.runView : viewUpToDate(fold.runView, later, present);
  const { root, treeRoot } = runView.summary;
  const anchor = (id: string): string => `unit-${id.replace(/[^\w.]/g, (mark) => `-${mark.charCodeAt(0)}-`)}`;
  const scene: Scene = {
    runView,
    live,
    now: runView.to,
    whole: true,
    patches,
    unitLink: (id) => `#${anchor(id)}`,
    activity: () => [],
    screenshot(path) {
      const bytes = readScreenshot(path, treeRoot ?? root);
      return bytes && `data:image/png;base64,${bytes.toString('base64')}`;
    },
  };
  const runStatus = runStatusOf(runView, live);
  if (live)
    runStatus.next = { lead: 'This page does not update. To follow the run:', command: 'phase-run log --follow' };
  const units = [...runView.units.values()].map((unit) => unitPanel(unit, scene, anchor(unit.id)));
  return page({
    title: `${tabTitle(titleOf(runView))} · phase-run report`,
    css: STYLE,
    allow: 'img-src data:',
    body: html`<div class="frame report"><header class="bar"><span class="brand">phase-run</span><span>Report of run ${runView.summary.run}</span></header>
<main class="stack">${hero(scene, runStatus)}${graph(scene)}${contract(scene)}${timeline(scene)}${costs(scene)}${units}${feed(scene, 'oldest')}</main></div>`,
  });
}
