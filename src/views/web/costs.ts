import { capital, compact, count, duration } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { spendingOf, usedBy } from '../run-view/run-view.ts';
import type { Amount, Tally } from '../usage.ts';
import { ROLE_NAMES } from '../wording/names.ts';
import { costText } from '../wording/usage.ts';
import { wordsOf } from '../wording/workflows.ts';
import { leftOut, panel, type Scene } from './scene.ts';

const MAX_ROWS = 20;

/** Time, tokens and cost by unit and by role. */
export function costs(scene: Scene): Content {
  const { calls, workflow } = scene.runView.summary;
  if (calls.length === 0) return null;
  const spending = spendingOf(scene.runView);
  const all = [...scene.runView.units.values()].filter((unit) => unit.calls.length > 0);
  const units = (scene.whole ? all : all.slice(-MAX_ROWS)).map((unit) => {
    const used = usedBy(unit);
    return used && row(html`<a href="${scene.unitLink(unit.id)}">${unit.name}</a>`, used);
  });
  const roles = spending.roles.map(([role, used]) => row(capital(ROLE_NAMES[role]), used));
  const noun = wordsOf(workflow).unit;
  return panel(
    'costs',
    'Cost',
    html`<div class="table"><table class="costs"><tbody>${heading(`By ${noun}`)}${units}</tbody><tbody>${heading('By role')}${roles}</tbody><tfoot>${row('Total', spending.total)}</tfoot></table></div>
${all.length > units.length && leftOut(count(all.length - units.length, `earlier ${noun}`), scene)}`,
    html`<p class="key">A shared call is split evenly</p>`,
  );
}

/** A call that still runs has reported nothing yet, which is not the same as never. */
export function spent(cost: Amount): string {
  return cost.reported === null ? '—' : costText({ ...cost, exact: cost.total !== null });
}

function heading(name: string): Html {
  return html`<tr class="heads"><th scope="col">${name}</th><th scope="col">Calls</th><th scope="col">Time</th><th scope="col" class="wide">Tokens in</th><th scope="col" class="wide">Cached</th><th scope="col">Tokens out</th><th scope="col">Cost</th></tr>`;
}

function row(name: Content, used: Tally): Html {
  const tokens = ({ reported }: Amount): string => (reported === null ? '—' : compact(Math.round(reported)));
  return html`<tr><th scope="row">${name}</th><td>${used.calls}</td><td>${used.ms ? duration(used.ms) : '—'}</td><td class="wide">${tokens(used.inputTokens)}</td><td class="wide">${tokens(used.cachedTokens)}</td><td>${tokens(used.outputTokens)}</td><td>${spent(used.costUsd)}</td></tr>`;
}
