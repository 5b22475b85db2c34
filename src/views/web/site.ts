import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import type { RunView, UnitView } from '../run-view/types.ts';
import type { Present } from '../status/present.ts';
import { emptyPage, href, missingPage, viewerPage, type Where } from './pages.ts';
import { readActivity, readScreenshot } from './records.ts';
import type { Scene } from './scene.ts';
import type { Patch } from './shown-files.ts';
import { type Origin, Source, type ViewedRun } from './source.ts';

export interface SiteOptions {
  /** The project's name, or the file's. */
  name: string;
  /** Asked on each request, since worktrees come and go. */
  origins(): Origin[];
  /** Files that have been read already. */
  read?: Source[];
  /** Where the project stands. Absent when a single file is viewed. */
  present?(): Promise<Present>;
  /** Absent where there is no repository to ask. */
  patch?(origin: Origin, unit: UnitView): Promise<Patch>;
}

export interface Reply {
  status: number;
  type?: string;
  body?: string | Buffer;
  tag?: string;
}

/** `path` is what follows the token, and `known` the tag of the page that the browser has. */
export type Site = (path: string, query: URLSearchParams, known?: string) => Promise<Reply>;

const HTML = 'text/html; charset=utf-8';
const NOT_FOUND: Reply = { status: 404, body: 'There is no such record.\n' };

/** The viewer's two addresses: the page, and a screenshot by its id. No part of a request is ever used as a path. */
export function createSite(options: SiteOptions): Site {
  const key = ({ name, file }: Origin): string => `${name}\n${file}`;
  let known = new Map(options.read?.map((source) => [key(source.origin), source]));
  const refreshed = (): Source[] => {
    known = new Map(options.origins().map((origin) => [key(origin), known.get(key(origin)) ?? new Source(origin)]));
    for (const source of known.values()) source.refresh();
    return [...known.values()].filter(({ runs, log }) => log || runs.length > 0);
  };
  const presentAt = cached(options.present);

  return async (path, query, knownTag) => {
    if (path !== '' && path !== 'screenshot') return NOT_FOUND;
    const sources = refreshed();
    const where: Where = Object.fromEntries(['tree', 'run', 'unit', 'all'].map((key) => [key, query.get(key) ?? '']));
    const source = where.tree ? sources.find(({ origin }) => origin.name === where.tree) : liveliest(sources);
    const run = where.run ? source?.runs.find(({ id }) => id === where.run) : source?.latest;
    // What a live run adds to its journal changes nothing for the runs that are over.
    const over = sources.filter(({ latest }) => latest && !latest.live);
    const present = path === '' && over.length > 0 ? await presentAt(versionsOf(over), !knownTag) : undefined;
    const runView = run ? source?.viewOf(run, present) : source?.log?.runView;

    if (path === 'screenshot') {
      const file = /^\d+$/.test(query.get('id') ?? '') && runView?.screenshots[Number(query.get('id'))];
      const body = source && runView && file && readScreenshot(file, rootOf(source, runView));
      return body ? { status: 200, type: 'image/png', body } : NOT_FOUND;
    }
    // A live page changes with the clock, and with its agents' activity.
    const ticking = sources.some(({ runs }) => runs.at(-1)?.live) && Date.now();
    const state = JSON.stringify([ticking, versionsOf(sources), present?.status]);
    const tag = `"${createHash('sha256').update(state).digest('base64url')}"`;
    if (tag === knownTag) return { status: 304, tag };
    if (sources.length === 0) return { status: 200, type: HTML, tag, body: emptyPage(options.name) };
    if (!source || !runView) return { status: 404, type: HTML, tag, body: missingPage(options.name) };

    const unit = runView.units.get(where.unit ?? '');
    const patch = unit?.job && (await options.patch?.(source.origin, unit));
    const here = { ...where, tree: source.origin.name };
    const scene = sceneOf(runView, source, run, here);
    if (patch) scene.patches = new Map([[unit.id, patch]]);
    return {
      status: 200,
      type: HTML,
      tag,
      body: viewerPage({ name: options.name, sources, source, run, scene, here, present }),
    };
  };
}

function versionsOf(sources: Source[]): string {
  return JSON.stringify(sources.map(({ origin, version }) => [origin.name, version]));
}

/**
 * Reading every plan and journal can be slow, and an open page asks twice a second. So an answer is used again until a
 * journal changes, a page is loaded anew, or twenty times as long as it took has passed.
 */
function cached(read: SiteOptions['present']): (versions: string, isLoad: boolean) => Promise<Present | undefined> {
  let last: { versions: string; until: number; present?: Present } | undefined;
  return async (versions, isLoad) => {
    const from = Date.now();
    if (isLoad || last?.versions !== versions || from > last.until) {
      const present = await read?.();
      last = { versions, present, until: from + 20 * (Date.now() - from) };
    }
    return last.present;
  };
}

/** The first that runs, or else the one that began a run last. It does not change with each event. */
function liveliest(sources: Source[]): Source | undefined {
  const began = ({ latest, log }: Source): number => log?.runView.from ?? Date.parse(latest?.entries[0]?.ts ?? '');
  return sources.find(({ runs }) => runs.at(-1)?.live) ?? sources.toSorted((a, b) => began(b) - began(a))[0];
}

function rootOf({ origin }: Source, { summary }: RunView): string {
  return origin.root ?? summary.treeRoot ?? summary.root;
}

function sceneOf(runView: RunView, source: Source, run: ViewedRun | undefined, here: Where): Scene {
  const live = run?.live ?? false;
  return {
    runView,
    live,
    now: live ? Math.max(Date.now(), runView.to) : runView.to,
    whole: Boolean(here.all),
    wholeLink: href({ ...here, all: '1' }),
    selected: here.unit || undefined,
    unitLink: (unit) => `${href({ ...here, unit })}#unit`,
    builtLink(unit) {
      const plans = runView.summary.plans.map(({ plan }) => plan.title);
      const earlier = source.runs
        .slice(0, run ? source.runs.indexOf(run) : 0)
        .findLast(({ entries }) =>
          entries.some(
            (entry) =>
              (entry.type === 'wave.opened' || entry.type === 'wave.resumed') &&
              Object.hasOwn(entry.units ?? {}, unit) &&
              plans.includes(entry.plan?.title),
          ),
        );
      return earlier && `${href({ tree: here.tree, run: earlier.id, unit })}#unit`;
    },
    activity: ({ call }) => (call ? readActivity(call.dir, dirname(source.origin.file)) : []),
    screenshot(path) {
      if (!readScreenshot(path, rootOf(source, runView), 8)) return null;
      // A retry writes the same file anew, and the count makes the browser ask again.
      const id = `id=${runView.screenshots.indexOf(path)}&retries=${runView.retries}`;
      return `screenshot${href({ tree: here.tree, run: run?.id })}&${id}`;
    },
  };
}
